package fit

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/headway/headway/internal/series"
	"github.com/headway/headway/internal/table"
)

// maxRows, a day at 50 Hz, keeps a fit within about 2 GB.
const maxRows = 5_000_000

// A Log is the signals of one drive, each at its own times.
type Log struct {
	Command, Accel   Series // m/s²
	Speed, LeadSpeed Series // m/s
	Gap              Series // m
	// Notes say what was assumed or left out. Each begins with the file's name.
	Notes []string
}

// The roles of a log's columns. The first three are needed.
const (
	timeRole = iota
	speedRole
	commandRole
	accelRole
	gapRole
	leadSpeedRole
	rangeRateRole
)

var roles = []series.Role{
	timeRole:  {Name: "time", Quantity: series.Time, Stems: series.TimeStems},
	speedRole: {Name: "speed", Aliases: "ego_speed follower", Quantity: series.Speed, Stems: series.EgoSpeedStems + " " + series.OwnSpeedStems},
	commandRole: {Name: "command", Quantity: series.Acceleration,
		Stems: "command accelcommand accelerationcommand commandedaccel accelcmd cmdaccel acmd cmd accelrequest accelreq areq request u"},
	accelRole: {Name: "accel", Aliases: "ego_accel", Quantity: series.Acceleration,
		Stems: "egoaccel egoacceleration accel acceleration longaccel accelx aego acc ax a"},
	gapRole:       {Name: "gap", Quantity: series.Gap, Stems: series.GapStems},
	leadSpeedRole: {Name: "lead_speed", Aliases: "leader lead", Quantity: series.Speed, Stems: series.LeadSpeedStems},
	rangeRateRole: {Name: "range_rate", Aliases: "relative_speed", Quantity: series.Velocity, Stems: series.RangeRateStems},
}

// Columns say which columns to read, where their names do not.
type Columns struct{ series.Mapping }

// UnmarshalText reads a list of ROLE=NAME or ROLE=NAME:UNIT.
func (c *Columns) UnmarshalText(text []byte) (err error) {
	c.Mapping, err = series.ParseMapping(string(text), roles)
	return err
}

// Open reads the log at a path.
func Open(path string, mapping Columns) (*Log, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file, mapping)
}

// Read reads a log, which then has a speed and a command. The file's name is for errors.
func Read(file string, source io.Reader, mapping Columns) (*Log, error) {
	var columns []*series.Column
	lacking := []string{"time", "speed", "command"} // in the likeliest header
	rows, err := series.NewReader(file, source, mapping.Mapping, func(h *series.Header) []*series.Column {
		var absent []string
		columns = h.Find(roles)
		for role, c := range columns[:commandRole+1] {
			if c == nil {
				absent = append(absent, roles[role].Name)
			}
		}
		if len(absent) < len(lacking) {
			lacking = absent
		}
		if absent != nil {
			return nil
		}
		return columns
	})
	if _, ok := errors.AsType[*table.HeaderError](err); ok {
		return nil, fmt.Errorf("%w; a log needs time_s, ego_speed_mps and command_mps2, or --columns %s=NAME", err, strings.Join(lacking, "=NAME,"))
	} else if err != nil {
		return nil, err
	}
	defer rows.Stop()

	var log Log
	var rangeRate Series
	signals := [...]*Series{speedRole: &log.Speed, commandRole: &log.Command, accelRole: &log.Accel,
		gapRole: &log.Gap, leadSpeedRole: &log.LeadSpeed, rangeRateRole: &rangeRate}
	origin, last := math.NaN(), math.Inf(-1)
	for count := 1; rows.Next(); count++ {
		now := columns[timeRole].Value()
		switch {
		case count > maxRows:
			return nil, rows.Errorf("a log may hold %d rows; a few minutes of it are enough", maxRows)
		case math.IsNaN(now):
			continue
		case now < last:
			return nil, rows.Errorf("time runs backwards, by %.6g s; a log holds one drive, in order", last-now)
		case math.IsNaN(origin):
			origin = timeOrigin(now)
		}
		last = now
		for role := speedRole; role < len(signals); role++ {
			// Rows of one time each carry their own signals, or else repeat them.
			if s, v := signals[role], columns[role].Value(); !math.IsNaN(v) && (s.len() == 0 || now-origin > s.span().To) {
				s.add(now-origin, v)
			}
		}
	}
	if log.Notes, err = rows.Finish(); err != nil {
		return nil, err
	}
	for _, role := range []int{speedRole, commandRole} {
		if signals[role].len() == 0 {
			return nil, fmt.Errorf("%s: the column %q holds no values", file, columns[role].Name)
		}
	}
	if log.LeadSpeed = log.withGap(log.LeadSpeed); log.LeadSpeed.len() == 0 {
		log.deriveLeadSpeed(log.withGap(rangeRate))
	}
	log.Notes = append(log.Notes, series.Describe(columns))
	for i, note := range log.Notes {
		log.Notes[i] = file + ": " + note
	}
	return &log, nil
}

// withGap returns the samples of a signal of the lead that fall where the gap is read.
// Elsewhere there is no target, and a logger may write 0.
func (l *Log) withGap(s Series) (kept Series) {
	if s.len() == 0 {
		return kept
	}
	var spans []Span
	usual := silentAfter * l.Gap.interval()
	for _, t := range l.Gap.Times {
		spans = extend(spans, t, usual)
	}
	for _, span := range spans {
		part := s.within(span)
		kept = Series{append(kept.Times, part.Times...), append(kept.Values, part.Values...)}
	}
	return kept
}

// deriveLeadSpeed adds the range rate to the car's own speed.
func (l *Log) deriveLeadSpeed(rangeRate Series) {
	if rangeRate.len() == 0 {
		return
	}
	var rate series.RateSign
	integrals := steps(rangeRate.integral().at(l.Gap.Times))
	for i, growth := range steps(l.Gap.Values) {
		rate.Add(growth, integrals[i])
	}
	if rate.Sign() < 0 {
		l.Notes = append(l.Notes, series.ClosingNote)
	}
	l.LeadSpeed = Series{rangeRate.Times, l.Speed.at(rangeRate.Times)}.plus(rate.Sign(), rangeRate.Values)
}

// timeOrigin keeps the file's own times, so that a user can find them there, unless they are dates.
func timeOrigin(first float64) float64 {
	const date = 1e6 // s
	if math.Abs(first) < date {
		return 0
	}
	return first
}
