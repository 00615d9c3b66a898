package scenarios

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/sim"
)

// A Scenario is scripted traffic, and what is expected of a car that drives in it.
type Scenario struct {
	// Name says in a few words what happens. Left out, it is the file's name.
	Name string `yaml:"name,omitempty"`
	// Description says what the scenario is for.
	Description string `yaml:"description,omitempty"`
	// Duration is the length of the episode, in s.
	Duration Seconds `yaml:"duration" jsonschema:"required"`
	// Ego is the controlled car at the start.
	Ego Ego `yaml:"ego,flow" jsonschema:"required"`
	// Lead is the car ahead at the start. Left out, the road is empty.
	Lead *Car `yaml:"lead,flow,omitempty"`
	// Events apply in the order of their times, and then in that of the list.
	Events []Event `yaml:"events,omitempty"`
	// Expect holds the limits by which a test judges the episode.
	Expect Expect `yaml:"expect,omitempty"`
}

// Ego is the controlled car's speed, and its driver's settings.
type Ego struct {
	// Speed is in m/s.
	Speed    Speed `yaml:"speed" jsonschema:"required"`
	Controls `yaml:",inline"`
}

// Controls are the driver's settings.
type Controls struct {
	// SetSpeed is the speed to cruise at, in m/s. It starts as 130 km/h, or as the
	// car's speed if that is higher.
	SetSpeed *Speed `yaml:"set_speed,omitempty"`
	// TimeGap is the time gap to keep, from 0.8 to 3 s. It starts as 1.5 s.
	TimeGap *Seconds `yaml:"time_gap,omitempty"`
}

// A Car is one that becomes the lead.
type Car struct {
	// Gap is the distance from the ego, bumper to bumper, in m.
	Gap Metres `yaml:"gap" jsonschema:"required"`
	// Speed is in m/s.
	Speed Speed `yaml:"speed" jsonschema:"required"`
}

// Revealed is what a cut-out reveals: a car or, with neither key, an empty road.
type Revealed struct {
	// Gap is the distance from the ego, bumper to bumper, in m.
	Gap *Metres `yaml:"gap,omitempty"`
	// Speed is in m/s.
	Speed *Speed `yaml:"speed,omitempty"`
}

// An Event changes the lead, its motion or the driver's settings. It ends any
// accel or swing that began before it.
type Event struct {
	// At is the time of the event, in s.
	At Seconds `yaml:"at" jsonschema:"required"`
	// CutIn is a car that takes the lead's place, and holds its speed.
	CutIn *Car `yaml:"cut_in,omitempty"`
	// CutOut takes the lead away, and says what that reveals.
	CutOut *Revealed `yaml:"cut_out,omitempty"`
	// Accel is held by the lead, in m/s², until until_speed, rest or the next event.
	Accel *Accel `yaml:"accel,omitempty"`
	// UntilSpeed is the speed at which accel ends, in m/s.
	UntilSpeed *Speed `yaml:"until_speed,omitempty"`
	// Swing makes the lead's speed a sine wave about its present value.
	Swing    *Swing `yaml:"swing,omitempty"`
	Controls `yaml:",inline"`
}

// A Swing is a sine wave in the lead's speed, which rises first.
type Swing struct {
	// Amplitude is the greatest departure from the mean speed, in m/s.
	Amplitude Speed `yaml:"amplitude" jsonschema:"required"`
	// Period is in s.
	Period Seconds `yaml:"period" jsonschema:"required"`
}

// Validate reports the first fault in the scenario.
func (s Scenario) Validate() error {
	if err := cmp.Or(
		check.Range("duration", s.Duration, 0.01, maxDuration),
		check.In("ego", cmp.Or(checkSpeed("speed", s.Ego.Speed), s.Ego.validate())),
		check.In("lead", s.Lead.validate()),
	); err != nil {
		return err
	}
	var lead leader
	lead.replace(0, 0, s.Lead)
	for _, i := range s.eventOrder() {
		e := &s.Events[i]
		if err := cmp.Or(e.validate(s.Duration), lead.apply(e, 0)); err != nil {
			return check.In(fmt.Sprint("events.", i), err)
		}
	}
	return check.In("expect", s.Expect.validate(s.Duration))
}

// eventOrder returns the indices of the events in the order in which they apply.
func (s *Scenario) eventOrder() []int {
	order := make([]int, len(s.Events))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(s.Events[i].At, s.Events[j].At) })
	return order
}

// apply overwrites the settings for which the controls have a value.
func (c Controls) apply(setSpeed, timeGap *float64) {
	if c.SetSpeed != nil {
		*setSpeed = float64(*c.SetSpeed)
	}
	if c.TimeGap != nil {
		*timeGap = float64(*c.TimeGap)
	}
}

func (c Controls) validate() error {
	return cmp.Or(speedIfSet("set_speed", c.SetSpeed), ifSet("time_gap", c.TimeGap, sim.MinTimeGap, sim.MaxTimeGap))
}

func (c *Car) validate() error {
	switch {
	case c == nil:
		return nil
	case !(c.Gap > 0):
		return &check.Error{Key: "gap", Cause: fmt.Sprintf("must be positive, not %v", c.Gap)}
	}
	return cmp.Or(check.Range("gap", c.Gap, 0, maxGap), checkSpeed("speed", c.Speed))
}

// car returns the revealed car, if there is one.
func (r *Revealed) car() *Car {
	if r == nil || r.Gap == nil || r.Speed == nil {
		return nil
	}
	return &Car{Gap: *r.Gap, Speed: *r.Speed}
}

func (e *Event) validate(duration Seconds) error {
	err := cmp.Or(
		check.That(!(e.At > duration), "at", "is past the scenario's duration, so the event would never happen"),
		check.Range("at", e.At, 0, duration),
		check.That(*e != Event{At: e.At}, "at", "is all that the event has; add accel, swing, cut_in, cut_out, set_speed or time_gap"),
		check.That(e.CutIn == nil || e.CutOut == nil, "cut_out", "cannot share an event with cut_in"),
		check.That(e.Accel == nil || e.Swing == nil, "swing", "cannot share an event with accel"),
		check.That(e.Accel != nil || e.UntilSpeed == nil, "until_speed", "needs an accel"),
		check.That(e.CutOut == nil || (e.CutOut.Gap == nil) == (e.CutOut.Speed == nil),
			"cut_out", "needs both gap and speed, or neither for an empty road"),
		check.In("cut_in", e.CutIn.validate()),
		check.In("cut_out", e.CutOut.car().validate()),
		ifSet("accel", e.Accel, -maxAccel, maxAccel),
		speedIfSet("until_speed", e.UntilSpeed),
		e.Controls.validate(),
	)
	if e.Swing != nil {
		err = cmp.Or(err, checkSpeed("swing.amplitude", e.Swing.Amplitude), check.Range("swing.period", e.Swing.Period, 1, maxDuration))
	}
	return err
}

// Case returns the case of a valid scenario.
func (s Scenario) Case() Case {
	return Case{
		Name:        s.Name,
		Description: s.Description,
		Expect:      s.Expect,
		Traffic:     func() sim.Traffic { return &script{Scenario: &s, order: s.eventOrder()} },
	}
}

// WriteYAML writes the scenario as a file that reads back exactly.
func (s Scenario) WriteYAML(w io.Writer) error {
	var root yaml.Node
	if err := root.Encode(s); err != nil {
		return err
	}
	for pair := range slices.Chunk(root.Content, 2) {
		if pair[0].Value == "events" {
			for _, event := range pair[1].Content {
				event.Style = yaml.FlowStyle
			}
		}
	}
	text, err := yaml.Dump(&root, yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	if err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}
