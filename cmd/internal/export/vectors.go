package export

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/headway/headway/cmd/internal/translate"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// A step is what went into the Go code and what came out.
type step struct {
	first   bool // of its drive
	reading safety.Reading
	obs     safety.Observation
	request float64
	command safety.Command
}

// A column is one number of each step, in a file of test vectors.
type column struct {
	Name string
	of   func(*step) float64
}

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

var resetColumn = column{"reset", func(s *step) float64 { return bit(s.first) }}

func (d *Driver) cColumns() []column {
	columns := []column{resetColumn}
	for _, s := range signals(d.policy == nil) {
		columns = append(columns, s.column)
	}
	return columns
}

// WriteCVectors drives the cases, and writes each step as CSV for the C test program.
func (d *Driver) WriteCVectors(w io.Writer, cases scenarios.Set) error {
	return d.writeVectors(w, cases, d.cColumns())
}

// WriteFMUVectors is [Driver.WriteCVectors] with the names of the FMU's variables.
func (d *Driver) WriteFMUVectors(w io.Writer, cases scenarios.Set) error {
	columns := []column{resetColumn}
	for _, s := range signals(d.policy == nil) {
		columns = append(columns, column{s.Variable, s.of})
	}
	return d.writeVectors(w, cases, columns)
}

// WriteONNXVectors drives the cases, and writes the graph's inputs and command as CSV.
func (d *Driver) WriteONNXVectors(w io.Writer, cases scenarios.Set) error {
	g, err := d.trace()
	if err != nil {
		return err
	}
	command := column{commandName, func(s *step) float64 { return s.command.Accel }}
	return d.writeVectors(w, cases, slices.Concat([]column{resetColumn}, g.inputs, []column{command}))
}

func (d *Driver) writeVectors(w io.Writer, cases scenarios.Set, columns []column) error {
	out, cells := csv.NewWriter(w), make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.Name
	}
	_ = out.Write(cells) // the writer keeps its first error
	err := d.drive(cases, func(s *step) {
		for i, c := range columns {
			cells[i] = strconv.FormatFloat(c.of(s), 'g', -1, 64)
		}
		_ = out.Write(cells)
	})
	out.Flush()
	return cmp.Or(err, out.Error())
}

// notFinite is traffic whose set speed is NaN at one step.
type notFinite struct{ sim.Traffic }

func (t notFinite) Scene(time float64, ego sim.Ego) sim.Scene {
	scene := t.Traffic.Scene(time, ego)
	if time >= 1 {
		scene.SetSpeed, scene.Last = math.NaN(), true
	}
	return scene
}

// builtInVectors returns the rows that the test program carries, as C. Between them they
// reach every mode, an empty road, the standstill hold and a reading that is not finite.
func (d *Driver) builtInVectors() (rows []string, _ error) {
	cases, err := scenarios.BuiltIn("everyday/brake-and-cut-in", "everyday/hard-braking", "ncap/cut-in", "ncap/cut-out")
	if err != nil {
		return nil, err
	}
	broken := scenarios.Case{Traffic: func() sim.Traffic { return notFinite{sim.Paper.Traffic(1)} }}
	cases = scenarios.Join(cases, scenarios.SetOf(broken))
	columns := d.cColumns()
	err = d.drive(cases, func(s *step) {
		var cells []string
		for _, c := range columns {
			cells = append(cells, strings.TrimSuffix(translate.Float(c.of(s), 64), ".0"))
		}
		for len(cells) > 1 && cells[len(cells)-1] == "0" {
			cells = cells[:len(cells)-1]
		}
		rows = append(rows, strings.Join(cells, ","))
	})
	return rows, err
}

// drive shows visit each step of each case. A case's own settings are left out, since the
// export has only the driver's. The shield alone is asked for full throttle. Every other
// case has a sensor that chooses the lead itself, so that both kinds of input are checked.
func (d *Driver) drive(cases scenarios.Set, visit func(*step)) error {
	episode, err := sim.NewEpisode(d.cfg)
	if err != nil {
		return err
	}
	shield, s := *episode.Shield(), new(step)
	for i := range cases.Len {
		c, err := cases.Case(i)
		if err != nil {
			return err
		}
		request := func(*safety.Observation) float64 { return d.cfg.Vehicle.MaxAccel }
		if d.policy != nil {
			request = d.policy.NewFollower().Request
		}
		episode.Reset(c.Traffic(), uint64(i))
		shield.Reset()
		for lead, last := noLead, false; !last; last = episode.Step(s.command.Accel).Last {
			if s.first, s.reading = episode.Now().Time == 0, *episode.Reading(); i%2 == 1 && !s.reading.Blind {
				lead = chooseLead(&s.reading, lead)
			}
			s.obs = *shield.Observe(&s.reading)
			s.request = request(&s.obs)
			s.command = shield.Admit(s.request)
			visit(s)
		}
	}
	return nil
}

const noLead = math.MinInt

// chooseLead replaces a reading's objects by the lead among them, and returns its ID.
func chooseLead(r *safety.Reading, before int) int {
	scene := sim.Scene{EgoSize: sim.Size{Length: r.Length, Width: r.Width}}
	for _, o := range r.Objects() {
		if !o.Left {
			scene.Cars = append(scene.Cars, sim.Car{
				ID: o.ID, Gap: o.Gap, Lateral: o.Lateral, Speed: o.Speed, Accel: o.Accel, Size: sim.Size{Length: o.Length, Width: o.Width},
			})
		}
	}
	r.Clear()
	if scene.FindLead(); !scene.HasLead {
		return noLead
	}
	lead := scene.Lead
	r.HasLead, r.NewLead, r.Gap, r.LeadSpeed, r.LeadAccel = true, lead.ID != before, lead.Gap, lead.Speed, lead.Accel
	return lead.ID
}
