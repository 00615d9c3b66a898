package export

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// A step is what went into the Go code and what came out.
type step struct {
	reading safety.Reading
	obs     sim.Observation
	decided safety.Decision
	row     sim.Row
	sent    float64
}

// A column is one number of each step, in a file of test vectors.
type column struct {
	name string
	of   func(*step) float64
}

func bit(b bool) float64 { return truth(b).number }

var resetColumn = column{"reset", func(s *step) float64 { return bit(s.obs.Time == 0) }}

// cColumns are the fields of headway_input and headway_output.
var cColumns = []column{
	resetColumn,
	{"speed", func(s *step) float64 { return s.reading.Speed }},
	{"accel", func(s *step) float64 { return s.reading.Accel }},
	{"set_speed", func(s *step) float64 { return s.reading.SetSpeed }},
	{"has_lead", func(s *step) float64 { return bit(s.reading.HasLead) }},
	{"new_lead", func(s *step) float64 { return bit(s.reading.NewLead) }},
	{"gap", func(s *step) float64 { return s.reading.Gap }},
	{"lead_speed", func(s *step) float64 { return s.reading.LeadSpeed }},
	{"lead_accel", func(s *step) float64 { return s.reading.LeadAccel }},
	{"time_gap", func(s *step) float64 { return s.obs.TimeGap }},
	{"odometer", func(s *step) float64 { return s.row.Ego.Position }},
	{"blind", func(s *step) float64 { return bit(s.reading.Blind) }},

	{"low", func(s *step) float64 { return s.row.Low }},
	{"high", func(s *step) float64 { return s.row.High }},
	{"command", func(s *step) float64 { return s.row.Command }},
	{"send", func(s *step) float64 { return s.sent }},
	{"mode", func(s *step) float64 { return float64(s.decided.Mode) }},
	{"guaranteed", func(s *step) float64 { return bit(s.decided.Guaranteed) }},
	{"reason", func(s *step) float64 { return float64(s.decided.Reason) }},
}

// onnxColumns are the graph's inputs, but for the hold, and its command.
var onnxColumns = []column{
	resetColumn,
	{"ego_speed_mps", func(s *step) float64 { return s.obs.Speed }},
	{"ego_accel_mps2", func(s *step) float64 { return s.obs.Accel }},
	{"gap_m", func(s *step) float64 {
		if !s.obs.HasLead {
			return math.Inf(1)
		}
		return s.obs.Gap
	}},
	{"lead_speed_mps", func(s *step) float64 { return s.obs.LeadSpeed }},
	{"lead_accel_mps2", func(s *step) float64 { return s.obs.LeadAccel }},
	{"set_speed_mps", func(s *step) float64 { return s.obs.SetSpeed }},
	{"time_gap_s", func(s *step) float64 { return s.obs.TimeGap }},
	{"low_mps2", func(s *step) float64 { return s.obs.Low }},
	{"high_mps2", func(s *step) float64 { return s.obs.High }},
	{"command_mps2", func(s *step) float64 { return s.row.Command }},
}

// WriteCVectors drives the cases, and writes each step as CSV for the C test program.
func (d *Driver) WriteCVectors(w io.Writer, cases scenarios.Set) error {
	return d.writeVectors(w, cases, cColumns)
}

// WriteONNXVectors drives the cases, and writes the graph's inputs and command as CSV.
func (d *Driver) WriteONNXVectors(w io.Writer, cases scenarios.Set) error {
	return d.writeVectors(w, cases, onnxColumns)
}

func (d *Driver) writeVectors(w io.Writer, cases scenarios.Set, columns []column) error {
	out := csv.NewWriter(w)
	_ = out.Write(names(columns)) // the writer keeps its first error
	if err := d.drive(cases, func(s *step) { _ = out.Write(cells(columns, s)) }); err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

func names(columns []column) (list []string) {
	for _, c := range columns {
		list = append(list, c.name)
	}
	return list
}

func cells(columns []column, s *step) []string {
	list := make([]string, len(columns))
	for i, c := range columns {
		list[i] = strconv.FormatFloat(c.of(s), 'g', -1, 64)
	}
	return list
}

// drive shows visit each step of each case. A case's own settings are left out,
// since the export has only the driver's.
func (d *Driver) drive(cases scenarios.Set, visit func(*step)) error {
	episode, err := sim.NewEpisode(d.cfg)
	if err != nil {
		return err
	}
	controller := d.policy.Controller()
	for i := range cases.Len {
		c, err := cases.Case(i)
		if err != nil {
			return err
		}
		episode.Reset(c.Traffic(), uint64(i))
		s := step{reading: *episode.Reading(), obs: *episode.Observation(), decided: episode.Shield().Decision()}
		err = episode.Drive(controller, func(row *sim.Row) {
			s.row, s.sent = *row, episode.Sent()
			visit(&s)
			s.reading, s.obs, s.decided = *episode.Reading(), *episode.Observation(), episode.Shield().Decision()
		})
		if err != nil {
			return err
		}
	}
	return nil
}
