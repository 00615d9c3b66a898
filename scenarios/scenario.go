package scenarios

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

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
	// AnyCar fits the scenario to the car. The lead starts farther off where the shield
	// widens the gap to keep, and the limits allow for the car's declared flaws.
	AnyCar bool `yaml:"any_car,omitempty"`
	// Duration is the length of the episode, in s.
	Duration Seconds `yaml:"duration" jsonschema:"required"`
	// Ego is the controlled car at the start.
	Ego Ego `yaml:"ego,flow" jsonschema:"required"`
	// Lead is the car ahead at the start. Left out, the road is empty.
	Lead *Car `yaml:"lead,flow,omitempty" synonyms:"leader,target"`
	// Cars are the other cars at the start, in any lane.
	Cars []Neighbour `yaml:"cars,omitempty" synonyms:"vehicles"`
	// Events apply in the order of their times, and then in that of the list.
	Events []Event `yaml:"events,omitempty"`
	// Expect holds the limits by which a test judges the episode.
	Expect Expect `yaml:"expect,omitempty"`
}

// Ego is the controlled car's speed and size, and its driver's settings.
type Ego struct {
	// Speed is in m/s.
	Speed    Speed `yaml:"speed" jsonschema:"required" synonyms:"velocity,v"`
	Controls `yaml:",inline"`
	Size     `yaml:",inline"`
}

// Size is that of a car.
type Size struct {
	// Length is in m. Left out, it is 4.5.
	Length *Metres `yaml:"length,omitempty"`
	// Width is in m. Left out, it is 1.8.
	Width *Metres `yaml:"width,omitempty"`
}

// Controls are the driver's settings.
type Controls struct {
	// SetSpeed is the speed to cruise at, in m/s. It starts as 130 km/h, or as the
	// car's speed if that is higher.
	SetSpeed *Speed `yaml:"set_speed,omitempty"`
	// TimeGap is the time gap to keep, from 0.8 to 3 s. It starts as 1.5 s.
	TimeGap *Seconds `yaml:"time_gap,omitempty" synonyms:"headway,time_headway"`
}

// A Car is another car, as it enters the scenario.
type Car struct {
	// Gap is the distance from the ego's front to the car's rear, in m.
	Gap Metres `yaml:"gap" jsonschema:"required" synonyms:"distance,position,x"`
	// Speed is in m/s.
	Speed Speed `yaml:"speed" jsonschema:"required" synonyms:"velocity,v"`
	Size  `yaml:",inline"`
}

// A Neighbour is a car anywhere on the road. Its gap is negative alongside or behind.
type Neighbour struct {
	// Name is what events call the car.
	Name string `yaml:"name,omitempty"`
	Car  `yaml:",inline"`
	// Lateral is the distance from the ego, centre to centre and left positive, in m. Lanes are 3.5 m wide.
	Lateral Metres `yaml:"lateral,omitempty" synonyms:"lane,to_lane,offset,y: It is in metres to the left, and a lane is 3.5 wide."`
}

// leadName is the name of the scenario's lead.
const leadName = "lead"

// Validate reports the first fault in the scenario.
func (s Scenario) Validate() error {
	if err := cmp.Or(
		check.Range("duration", s.Duration, 0.01, maxDuration),
		check.In("ego", cmp.Or(checkSpeed("speed", s.Ego.Speed), s.Ego.Controls.validate(), s.Ego.Size.validate())),
		check.In("lead", s.Lead.validate()),
		s.validateCars(),
	); err != nil {
		return err
	}
	return cmp.Or(s.validateEvents(), check.In("expect", s.Expect.validate(s.Duration)))
}

func (s *Scenario) validateCars() error {
	if len(s.Cars) > maxCars {
		return &check.Error{Key: "cars", Cause: fmt.Sprintf("may list at most %d cars, not %d", maxCars, len(s.Cars))}
	}
	scene := sim.Scene{EgoSize: s.Ego.orDefault()}
	taken := map[string]bool{leadName: s.Lead != nil}
	for i, n := range s.Cars {
		name, car := strings.ToLower(n.Name), sim.Car{Lateral: float64(n.Lateral), Size: n.orDefault()}
		apart := !scene.InPath(&car) || n.Gap > 0 || float64(-n.Gap) > scene.EgoSize.Length+car.Length
		if err := cmp.Or(
			check.That(!taken[name], "name", "is that of another car"),
			check.Range("gap", n.Gap, -maxGap, maxGap),
			checkSpeed("speed", n.Speed),
			check.Range("lateral", n.Lateral, -maxLateral, maxLateral),
			n.Size.validate(),
			check.That(apart, "gap", "puts the car inside the ego; give it a lateral position, such as 3.5 for the lane to the left"),
		); err != nil {
			return check.In(fmt.Sprint("cars.", i), err)
		}
		taken[name] = name != ""
	}
	return nil
}

// validateEvents checks each event, and plays those that do not depend on how the
// ego drives. Which of several cars leads does, so such faults show only in play.
func (s *Scenario) validateEvents() error {
	play := newScript(s)
	play.Start(nil)
	names := []string{leadName}
	for _, n := range s.Cars {
		names = append(names, strings.ToLower(n.Name))
	}
	oneLead, known := len(s.Cars) == 0, true
	for _, i := range play.order {
		e := &s.Events[i]
		err := e.validate(s.Duration, names)
		if known = known && (oneLead || !e.actsOnLead()); known && err == nil {
			err = play.apply(e, 0)
		}
		if err != nil {
			return check.In(fmt.Sprint("events.", i), err)
		}
		oneLead = oneLead && e.MoveTo == nil
	}
	return nil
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
	return cmp.Or(check.Range("gap", c.Gap, 0, maxGap), checkSpeed("speed", c.Speed), c.Size.validate())
}

func (s Size) validate() error {
	return cmp.Or(ifSet("length", s.Length, 0.1, 100), ifSet("width", s.Width, 0.1, 10))
}

func (s Size) orDefault() sim.Size {
	return sim.Size{Length: valueOr(s.Length, sim.DefaultLength), Width: valueOr(s.Width, sim.DefaultWidth)}
}

// Case returns the case of a valid scenario.
func (s Scenario) Case() Case {
	return Case{
		Name:        s.Name,
		Description: s.Description,
		Expect:      s.Expect,
		AnyCar:      s.AnyCar,
		Duration:    float64(s.Duration),
		PlaysOn:     true,
		Traffic:     func() sim.Traffic { return newScript(&s) },
	}
}

// WriteYAML writes the scenario as a file that reads back exactly.
func (s Scenario) WriteYAML(w io.Writer) error {
	var root yaml.Node
	if err := root.Encode(s); err != nil {
		return err
	}
	for pair := range slices.Chunk(root.Content, 2) {
		if key := pair[0].Value; key == "cars" || key == "events" {
			for _, item := range pair[1].Content {
				item.Style = yaml.FlowStyle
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
