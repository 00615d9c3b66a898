package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/spelling"
)

// An Event changes a car's motion, the lead, the sensor, the road or what the
// driver does. One with car, ghost, lose, grade or pedal changes only what it
// names. Any other also ends the accel or swing of the present lead.
type Event struct {
	// At is the time of the event, in s.
	At Seconds `yaml:"at" jsonschema:"required" synonyms:"time,t"`
	// Car names the car that accel, swing, move_to and lose act on. Left out, it is the present lead.
	Car string `yaml:"car,omitempty"`
	// CutIn is a car that takes the lead's place and name, and holds its speed.
	CutIn *Car `yaml:"cut_in,omitempty"`
	// CutOut takes the lead away, and says what that reveals.
	CutOut *Revealed `yaml:"cut_out,omitempty"`
	// Accel is held by the car, in m/s², until until_speed, rest or an event that ends it.
	Accel *Accel `yaml:"accel,omitempty" synonyms:"acceleration,decel,deceleration,brake,braking: Braking is negative."`
	// UntilSpeed is the speed at which accel ends, in m/s.
	UntilSpeed *Speed `yaml:"until_speed,omitempty" synonyms:"speed,to_speed,target_speed: It needs an accel."`
	// Swing makes the car's speed a sine wave about its present value.
	Swing *Swing `yaml:"swing,omitempty"`
	// MoveTo moves the car sideways.
	MoveTo *Move `yaml:"move_to,omitempty" synonyms:"lane,lane_change,change_lane,lateral"`
	// Lose hides the car from the sensor for so long, in s.
	Lose *Seconds `yaml:"lose,omitempty"`
	// Ghost is a target that only the sensor sees.
	Ghost *Ghost `yaml:"ghost,omitempty"`
	// Grade is the road's rise over run from then on, in place of random hills. The shield is not told.
	Grade *Share `yaml:"grade,omitempty"`
	// Pedal is the driver, overriding controller and shield.
	Pedal    *Pedal `yaml:"pedal,omitempty"`
	Controls `yaml:",inline"`
}

// Revealed is what a cut-out reveals: a car or, with neither key, what was there already.
type Revealed struct {
	// Gap is the distance from the ego, bumper to bumper, in m.
	Gap *Metres `yaml:"gap,omitempty"`
	// Speed is in m/s.
	Speed *Speed `yaml:"speed,omitempty"`
}

// A Swing is a sine wave in a car's speed, which rises first.
type Swing struct {
	// Amplitude is the greatest departure from the mean speed, in m/s.
	Amplitude Speed `yaml:"amplitude" jsonschema:"required"`
	// Period is in s.
	Period Seconds `yaml:"period" jsonschema:"required"`
}

// A Move takes a car sideways, and stops it at once when it arrives.
type Move struct {
	// Lateral is where it ends, from the ego's centre and left positive, in m.
	Lateral Metres `yaml:"lateral" jsonschema:"required" synonyms:"lane,to_lane,offset,y: It is in metres to the left, and a lane is 3.5 wide."`
	// Speed is the sideways speed, in m/s.
	Speed Speed `yaml:"speed" jsonschema:"required"`
	// Accel is the rate at which that speed is reached, in m/s². Left out, it is reached at once.
	Accel *Accel `yaml:"accel,omitempty"`
}

// A Ghost is a false target, which holds its speed.
type Ghost struct {
	// Gap is the distance from the ego at which it appears, in m.
	Gap Metres `yaml:"gap" jsonschema:"required"`
	// Speed is in m/s.
	Speed Speed `yaml:"speed" jsonschema:"required"`
	// Lateral is the distance from the ego's centre, left positive, in m.
	Lateral Metres `yaml:"lateral,omitempty" synonyms:"lane,to_lane,offset,y: It is in metres to the left, and a lane is 3.5 wide."`
	// For is how long it lasts, in s.
	For Seconds `yaml:"for" jsonschema:"required" synonyms:"duration"`
}

// A Pedal is a command that the driver holds.
type Pedal struct {
	// Accel is the command, in m/s². Braking is negative.
	Accel Accel `yaml:"accel" jsonschema:"required"`
	// For is how long it is held, in s.
	For Seconds `yaml:"for" jsonschema:"required" synonyms:"duration"`
}

// endsMotion says whether the event ends the lead's accel or swing, whatever else it does.
func (e *Event) endsMotion() bool {
	return e.Car == "" && e.Ghost == nil && e.Lose == nil && e.Grade == nil && e.Pedal == nil
}

// carKey returns the first of the event's keys that needs a car to act on, or "".
func (e *Event) carKey() string {
	switch {
	case e.Accel != nil:
		return "accel"
	case e.Swing != nil:
		return "swing"
	case e.MoveTo != nil:
		return "move_to"
	case e.Lose != nil:
		return "lose"
	}
	return ""
}

func (e *Event) replacesLead() bool { return e.CutIn != nil || e.CutOut != nil }

func (e *Event) actsOnLead() bool {
	return e.endsMotion() || e.replacesLead() || e.Car == "" && e.carKey() != ""
}

// car returns the revealed car, if there is one.
func (r *Revealed) car() *Car {
	if r == nil || r.Gap == nil || r.Speed == nil {
		return nil
	}
	return &Car{Gap: *r.Gap, Speed: *r.Speed}
}

// validate is given the names of the cars, in lower case.
func (e *Event) validate(duration Seconds, names []string) error {
	return cmp.Or(
		check.That(!(e.At > duration), "at", "is past the scenario's duration, so the event would never happen"),
		check.Range("at", e.At, 0, duration),
		check.That(*e != Event{At: e.At}, "at",
			"is all that the event has; add accel, swing, move_to, cut_in, cut_out, ghost, lose, grade, pedal, set_speed or time_gap"),
		e.validateCar(names),
		check.That(e.CutIn == nil || e.CutOut == nil, "cut_out", "cannot share an event with cut_in"),
		check.That(e.Accel == nil || e.Swing == nil, "swing", "cannot share an event with accel"),
		check.That(e.Accel != nil || e.UntilSpeed == nil, "until_speed", "needs an accel"),
		check.That(e.CutOut == nil || (e.CutOut.Gap == nil) == (e.CutOut.Speed == nil),
			"cut_out", "needs both gap and speed, or neither for an empty road"),
		check.In("cut_in", e.CutIn.validate()),
		check.In("cut_out", e.CutOut.car().validate()),
		ifSet("accel", e.Accel, -maxAccel, maxAccel),
		speedIfSet("until_speed", e.UntilSpeed),
		check.In("swing", e.Swing.validate()),
		check.In("move_to", e.MoveTo.validate()),
		ifSet("lose", e.Lose, minSpan, maxDuration),
		check.In("ghost", e.Ghost.validate()),
		ifSet("grade", e.Grade, -maxGrade, maxGrade),
		check.In("pedal", e.Pedal.validate()),
		e.Controls.validate(),
	)
}

// minSpan is the least time for which anything may last: the shortest step.
const minSpan Seconds = 0.01

func (e *Event) validateCar(names []string) error {
	if e.Car == "" {
		return nil
	}
	if name := strings.ToLower(e.Car); !slices.Contains(names, name) {
		return &check.Error{Key: "car", Cause: fmt.Sprintf("is %.40q, but no car has that name%s", e.Car, spelling.Hint(name, names))}
	}
	return cmp.Or(
		check.That(!e.replacesLead(), "car", "cannot share an event with cut_in or cut_out, which replace the lead; use move_to"),
		check.That(e.carKey() != "", "car", "needs an accel, swing, move_to or lose"),
	)
}

func (s *Swing) validate() error {
	if s == nil {
		return nil
	}
	return cmp.Or(checkSpeed("amplitude", s.Amplitude), check.Range("period", s.Period, 1, maxDuration))
}

func (m *Move) validate() error {
	if m == nil {
		return nil
	}
	return cmp.Or(
		check.Range("lateral", m.Lateral, -maxLateral, maxLateral),
		check.That(m.Speed > 0, "speed", "must be positive, whichever way the car moves"),
		checkSpeed("speed", m.Speed),
		ifSet("accel", m.Accel, 0.01, maxAccel),
	)
}

func (g *Ghost) validate() error {
	if g == nil {
		return nil
	}
	return cmp.Or(
		(&Car{Gap: g.Gap, Speed: g.Speed}).validate(),
		check.Range("lateral", g.Lateral, -maxLateral, maxLateral),
		check.Range("for", g.For, minSpan, maxDuration),
	)
}

func (p *Pedal) validate() error {
	if p == nil {
		return nil
	}
	return cmp.Or(check.Range("accel", p.Accel, -maxAccel, maxAccel), check.Range("for", p.For, minSpan, maxDuration))
}
