package judge

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// Whatever the controller, its commands lie within the shield's interval. So no drive
// keeps farther back than one at the low end from the moment that there is cause, and
// none gets farther on than one at the high end. What these two miss, all miss.

// An envelope drives along one end of the interval, within the case's own limit on
// braking or acceleration.
type envelope struct {
	episode *sim.Episode
	low     bool
	limit   float64 // m/s², a magnitude
	delay   float64 // s, the sensor's

	first     sim.Scene
	speed     float64      // m/s, at first, which the low one holds until there is cause
	causeAt   float64      // s; when the traffic first gave cause to brake
	braking   bool         // the low one has begun to, and goes on even if that puts all cars out of sight
	caps      []safety.Cap // at each step
	reopening []bool       // likewise: the shield is regaining its guarantee
	lowest    float64      // m/s², of the interval's high end
}

// errAtRest ends the low envelope, which has nothing more to show.
var errAtRest = errors.New("at rest")

func (e *envelope) Reset() {
	e.causeAt, e.lowest, e.braking, e.caps, e.reopening = math.Inf(1), math.Inf(1), false, e.caps[:0], e.reopening[:0]
}

func (e *envelope) Accel(obs sim.Observation) (float64, error) {
	now := e.episode.Now()
	e.lowest = min(e.lowest, obs.High)
	if !e.low {
		e.caps, e.reopening = append(e.caps, now.Cap), append(e.reopening, now.Reason == safety.TooClose)
		return min(obs.High, e.limit), nil
	}
	if obs.Time == 0 {
		if e.first, e.speed = now.Scene, now.Ego.Speed; now.HasLead && (now.Lead.Speed < now.Ego.Speed || now.Lead.Gap < now.GapToKeep-rounding) {
			e.causeAt = math.Inf(-1) // the first reading is fresh
		}
	}
	if e.givesCause(now) {
		e.causeAt = min(e.causeAt, obs.Time)
	}
	if now.Ego.Speed == 0 && obs.Time > 0 {
		return 0, errAtRest
	}
	if e.braking = e.braking || obs.Time > e.causeAt+e.delay-instant && len(obs.Objects) > 0; e.braking {
		return max(obs.Low, -e.limit), nil
	}
	const gain = 0.5 // 1/s
	return gain * (e.speed - obs.Speed), nil
}

// givesCause says that a driver who saw the scene might brake for it. To brake sooner
// would take foresight.
func (e *envelope) givesCause(now *sim.Row) bool {
	return now.HasLead != e.first.HasLead || now.Lead.ID != e.first.Lead.ID || now.Lead.Accel < 0 ||
		now.TimeGap > e.first.TimeGap || now.HasPedal ||
		slices.ContainsFunc(now.Cars, func(c sim.Car) bool {
			return c.Lateral*c.LateralSpeed < 0 || now.InPath(&c) && (c.Accel < 0 || c.Speed < now.Lead.Speed)
		})
}

// What may put a case out of a car's reach.
const brakes, shield, engine, sight = "its brakes and delays", "the shield", "its engine", "the sensor's range"

// binds returns the cause, if the envelope's failure is that of every drive.
func (e *envelope) binds(f *Failure, o *Outcome, step float64) (cause string, ok bool) {
	if e.low {
		switch {
		case isCollision(*f):
			return brakes, o.Impact.Unavoidable
		case f.cause == tooNear:
			return brakes, o.Impact == nil || o.Impact.Unavoidable
		case f.Key == "max_decel":
			return shield, e.lowest < -f.limit
		}
		return shield, f.cause == tooHarsh && o.Emergency > 0
	}

	// A car that has hung back can be faster than this one, but not while this one has
	// long had a free road, nor while both must reopen a gap.
	const long = 3 // s
	end := min(int(math.Round(f.Time/step))+1, len(e.caps))
	recent := e.caps[max(0, end-int(long/step)):end]
	switch free := slices.Max(recent) < safety.ByGap; {
	case !free:
		return shield, f.cause == tooFar || f.cause == tooSlow && e.reopening[end-1]
	case recent[len(recent)-1] == safety.BySight:
		return sight, f.cause == tooFar || f.cause == tooSlow
	}
	return engine, f.cause == tooFar || f.cause == tooSlow
}

// A prober drives the envelopes of one car.
type prober struct {
	Worker
	envelope
}

func newProber(cfg sim.Config, seed uint64) *prober {
	p := &prober{}
	p.Runner = Runner{Config: cfg, Seed: seed, Controller: func(sim.Config) (sim.Controller, error) { return &p.envelope, nil }}
	return p
}

// A bound is an expectation that no drive can meet.
type bound struct {
	Failure
	limitedBy string
}

// probe drives one envelope of a case.
func (p *prober) probe(c scenarios.Case, low bool) ([]bound, error) {
	if err := p.Prepare(c); err != nil {
		return nil, err
	}
	e := &p.envelope
	e.episode, e.low, e.limit = p.next().episode, low, math.Inf(1)
	e.delay = float64(p.cfg.Vehicle.Steps(p.cfg.Flaws.SensorDelay)) * p.cfg.Vehicle.Step
	limit := c.Expect.MaxAccel
	if low {
		limit = c.Expect.MaxDecel
	}
	if limit != nil {
		e.limit = float64(*limit)
	}
	var o Outcome
	err := p.assess(c, false, into(&o))
	var bounds []bound
	for _, f := range o.Failures {
		if cause, ok := e.binds(&f, &o, p.cfg.Vehicle.Step); ok {
			bounds = append(bounds, bound{f, cause})
		}
	}
	forbidden := !c.Expect.Collision && !c.Expect.UnavoidableCollision
	if noise := min(p.cfg.Flaws.GapNoise, p.cfg.Shield.LastGap); low && err == nil && forbidden && !o.Collision && float64(o.MinGap) < noise {
		text := fmt.Sprintf("it leaves %.2f m, which the sensor's noise can take", o.MinGap)
		bounds = append(bounds, bound{Failure{Key: "collision", Text: text}, brakes})
	}
	return bounds, err
}

func isCollision(f Failure) bool { return f.Key == "collision" }

// outOfReach returns why no controller could pass the case with this car, although
// the ideal car is not so bound. It is otherwise empty. Undeclared flaws excuse nothing.
func (w *Worker) outOfReach(c scenarios.Case, o *Outcome) string {
	declared, ideal := w.Config, idealFor(&w.Config)
	if declared.ActualFlaws = ideal.ActualFlaws; isIdeal(&declared) {
		return ""
	}
	if w.own == nil {
		w.own, w.ideal = newProber(declared, w.Seed), newProber(ideal, w.Seed)
	}
	for i, how := range []string{"braking as early and as hard as it may", "as fast as it may go"} {
		low := i == 0
		// A pass shows that the high envelope misses nothing. It shows nothing of the low
		// one, since a controller may have braked early by luck.
		if !low && o.Passed && !o.Collision {
			break
		}
		// A case that an envelope cannot play, as a script may not, shows no bound.
		bounds, err := w.own.probe(c, low)
		if slices.ContainsFunc(o.Failures, isCollision) { // which no lesser bound excuses
			bounds = slices.DeleteFunc(bounds, func(b bound) bool { return !isCollision(b.Failure) })
		}
		if err != nil || len(bounds) == 0 {
			continue
		}
		ideals, err := w.ideal.probe(c, low)
		for _, b := range bounds {
			if err == nil && !slices.ContainsFunc(ideals, func(a bound) bool { return a.Key == b.Key }) {
				return fmt.Sprintf("%s; even %s, %v", b.limitedBy, how, b.Failure)
			}
		}
	}
	return ""
}
