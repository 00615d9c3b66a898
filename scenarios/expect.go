package scenarios

import (
	"cmp"
	"fmt"

	"github.com/headway/headway/internal/check"
)

// Expect is what a test asks of an episode. Its zero value asks for no collision.
type Expect struct {
	// Collision lets a collision pass.
	Collision bool `yaml:"collision,omitempty"`
	// UnavoidableCollision lets a collision pass if no braking could have avoided it.
	UnavoidableCollision bool `yaml:"unavoidable_collision,omitempty"`
	Limits               `yaml:",inline"`
	// FinalGap bounds the gap at the end, in m.
	FinalGap Range[Metres] `yaml:"final_gap,flow,omitempty"`
	// FinalSpeed bounds the ego's speed at the end, in m/s.
	FinalSpeed Range[Speed] `yaml:"final_speed,flow,omitempty"`
	// MaxMoveOff is the longest time, in s, from a lead's moving off (reaching
	// 0.5 m/s, or leaving the lane) to the ego's.
	MaxMoveOff *Seconds `yaml:"max_move_off,omitempty"`
	// MaxStops is the most times that the car may halt, having rolled.
	MaxStops *int `yaml:"max_stops,omitempty"`
	// MaxStopDecel is the greatest deceleration in the last step before rest, in m/s².
	// The car must come to rest.
	MaxStopDecel *Accel `yaml:"max_stop_decel,omitempty"`
	// During holds limits for parts of the episode.
	During []Window `yaml:"during,omitempty"`
}

// Limits must hold at every step.
type Limits struct {
	// MinGap is the least gap, in m.
	MinGap *Metres `yaml:"min_gap,omitempty"`
	// MaxGap is the greatest gap, in m.
	MaxGap *Metres `yaml:"max_gap,omitempty"`
	// MaxGapError is the greatest departure from the gap to keep, as a share of it.
	MaxGapError *Share `yaml:"max_gap_error,omitempty"`
	// MinTimeGap is the least gap over speed, in s, above 1 m/s.
	MinTimeGap *Seconds `yaml:"min_time_gap,omitempty"`
	// MinTTC is the least time to collision, gap over closing speed, in s.
	MinTTC *Seconds `yaml:"min_ttc,omitempty"`
	// MinSpeed is the ego's least speed, in m/s.
	MinSpeed *Speed `yaml:"min_speed,omitempty"`
	// MaxSpeed is the ego's greatest speed, in m/s.
	MaxSpeed *Speed `yaml:"max_speed,omitempty"`
	// MaxAccel is the greatest acceleration, in m/s².
	MaxAccel *Accel `yaml:"max_accel,omitempty"`
	// MaxDecel is the greatest deceleration, as a positive number of m/s².
	MaxDecel *Accel `yaml:"max_decel,omitempty"`
	// MaxJerk is the greatest jerk of either sign over one step, in m/s³, but for
	// the instant of coming to rest.
	MaxJerk *Jerk `yaml:"max_jerk,omitempty"`
	// ISOLimits asks for the limits of ISO 15622 on deceleration and acceleration,
	// as means over 2 s, and on negative jerk, as a mean over 1 s.
	ISOLimits bool `yaml:"iso_limits,omitempty"`
	// NoEmergency asks that the shield never brake beyond the comfort limits.
	NoEmergency bool `yaml:"no_emergency,omitempty"`
}

// A Window is a part of an episode, with limits of its own.
type Window struct {
	// From is its start, in s. Left out, it is 0.
	From Seconds `yaml:"from,omitempty"`
	// To is its end, in s. Left out, it is the episode's.
	To     *Seconds `yaml:"to,omitempty"`
	Limits `yaml:",inline"`
}

// A Range bounds a value from either side, or both.
type Range[T ~float64] struct {
	// Min is the least value that passes.
	Min *T `yaml:"min,omitempty"`
	// Max is the greatest value that passes.
	Max *T `yaml:"max,omitempty"`
}

func (r Range[T]) validate(most T) error {
	return cmp.Or(ifSet("min", r.Min, 0, most), ifSet("max", r.Max, *cmp.Or(r.Min, new(T)), most))
}

func (e *Expect) validate(duration Seconds) error {
	for i, w := range e.During {
		if err := cmp.Or(
			check.Range("from", w.From, 0, duration),
			ifSet("to", w.To, w.From, duration),
			w.validate(),
		); err != nil {
			return check.In(fmt.Sprint("during.", i), err)
		}
		if w.Limits == (Limits{}) {
			return &check.Error{Key: fmt.Sprint("during.", i), Cause: "checks nothing; give it a limit, such as min_gap"}
		}
	}
	return cmp.Or(
		e.Limits.validate(),
		check.In("final_gap", e.FinalGap.validate(maxGap)),
		check.In("final_speed", e.FinalSpeed.validate(maxSpeed)),
		ifSet("max_move_off", e.MaxMoveOff, 0, maxDuration),
		check.That(e.MaxStops == nil || *e.MaxStops >= 0, "max_stops", "must be 0 or more"),
		ifSet("max_stop_decel", e.MaxStopDecel, 0, maxAccel),
	)
}

func (l *Limits) validate() error {
	const vast = 1e6
	return cmp.Or(
		ifSet("min_gap", l.MinGap, 0, maxGap),
		ifSet("max_gap", l.MaxGap, 0, maxGap),
		check.That(l.MaxGapError == nil || *l.MaxGapError >= 0 && *l.MaxGapError <= 1,
			"max_gap_error", "must be a share from 0 to 1, such as 0.03 or 3%"),
		ifSet("min_time_gap", l.MinTimeGap, 0, maxDuration),
		ifSet("min_ttc", l.MinTTC, 0, maxDuration),
		speedIfSet("min_speed", l.MinSpeed),
		speedIfSet("max_speed", l.MaxSpeed),
		ifSet("max_accel", l.MaxAccel, 0, vast),
		ifSet("max_decel", l.MaxDecel, 0, vast),
		ifSet("max_jerk", l.MaxJerk, 0, vast),
	)
}
