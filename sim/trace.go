package sim

import (
	"io"
	"slices"
	"strconv"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// A Row is the true state at one time, and the command applied from then on.
type Row struct {
	Time float64 // s
	Ego  vehicle.State
	Scene
	GapToKeep float64 // m
	safety.Decision
	Request float64 // m/s², from the controller
	Command float64 // m/s², to the car
	// Contact is set if the ego has touched a car since the row before. That ends the episode.
	Contact *Contact
}

// Collision says whether the ego has run into its lead.
func (r *Row) Collision() bool { return r.HasLead && r.Lead.Gap <= 0 }

// LeadChanged says whether the lead is another car than in the row before, or has
// appeared or gone.
func (r *Row) LeadChanged(before *Row) bool {
	return r.HasLead != before.HasLead || r.HasLead && r.Lead.ID != before.Lead.ID
}

// CutIn says whether a car has come between the ego and its lead of the row
// before. Any other change of lead is a cut-out.
func (r *Row) CutIn(before *Row) bool {
	return r.HasLead && r.LeadChanged(before) && (!before.HasLead || r.Lead.Gap < before.Lead.Gap)
}

// A Trace is an episode's rows, from time 0 to its end.
type Trace []Row

// Add appends a copy of the row, with cars of its own: those of an episode's row
// are overwritten as it moves on.
func (t *Trace) Add(row *Row) {
	*t = append(*t, *row)
	(*t)[len(*t)-1].Cars = slices.Clone(row.Cars)
}

// Shielded says whether the trace shows any sign of a shield.
func (t Trace) Shielded() bool {
	return slices.ContainsFunc(t, func(r Row) bool {
		return r.Guaranteed || r.Mode == safety.Recover || r.Mode == safety.Normal && r.Low < r.High && r.Interval != t[len(t)-1].Interval
	})
}

// traceHeader names the columns of a trace file. Those after "guaranteed" are
// optional for a reader.
const traceHeader = "time_s,ego_position_m,ego_speed_mps,ego_accel_mps2,gap_m,lead_speed_mps,lead_accel_mps2," +
	"request_mps2,low_mps2,high_mps2,command_mps2,mode,guaranteed," +
	"set_speed_mps,time_gap_s,gap_to_keep_m,lead_id,reason\n"

// WriteCSV writes the trace at full precision, one row per step.
func (t Trace) WriteCSV(w io.Writer) error {
	const flushAt = 1 << 15
	buf := append(make([]byte, 0, 2*flushAt), traceHeader...)
	for i := range t {
		if buf = t[i].appendCSV(buf); len(buf) >= flushAt {
			if _, err := w.Write(buf); err != nil {
				return err
			}
			buf = buf[:0]
		}
	}
	_, err := w.Write(buf)
	return err
}

func (r *Row) appendCSV(b []byte) []byte {
	b = appendCells(b, r.Time, r.Ego.Position, r.Ego.Speed, r.Ego.Accel)
	if r.HasLead {
		b = appendCells(b, r.Lead.Gap, r.Lead.Speed, r.Lead.Accel)
	} else {
		b = append(b, ",,,"...)
	}
	b = appendCells(b, r.Request, r.Low, r.High, r.Command)
	b = append(b, r.Mode.String()...)
	if r.Guaranteed {
		b = append(b, ",1,"...)
	} else {
		b = append(b, ",0,"...)
	}
	b = appendCells(b, r.SetSpeed, r.TimeGap, r.GapToKeep)
	if r.HasLead {
		b = strconv.AppendInt(b, int64(r.Lead.ID), 10)
	}
	b = append(append(b, ','), r.Reason.String()...)
	return append(b, '\n')
}

func appendCells(b []byte, values ...float64) []byte {
	for _, v := range values {
		b = append(strconv.AppendFloat(b, v, 'g', -1, 64), ',')
	}
	return b
}
