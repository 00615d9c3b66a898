package judge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/openscenario"
	"github.com/headway/headway/sim"
)

// An assessment follows the drive of one case.
type assessment struct {
	scenarios.Case
	traffic sim.Traffic
	checker *checker
	meter   sim.Meter
	engaged bool // the controller has driven a step
}

// assess starts to drive a prepared case. At its end, it shows done how it met its expectations.
func (w *Worker) assess(c scenarios.Case, keepTrace bool, done func(Outcome, error) error) error {
	d := w.next()
	if keepTrace { // a trace that grows row by row takes three times the memory
		const most = 1 << 22 // rows, since a contact may end the drive at once
		d.trace = slices.Grow(d.trace, min(w.cfg.Vehicle.Steps(c.Duration)+1, most))
	}
	car := car{ideal: isIdeal(&w.Config)}
	if w.cfg.Guarantees() {
		car.shield = d.episode.Shield()
	}
	if c.AnyCar {
		car.allowance = allowanceOf(&w.Config) // a case's own flaws are reckoned in its limits
	}
	a := &assessment{Case: c, traffic: c.Traffic()}
	a.checker = newChecker(&a.Expect, car)
	visit := func(row *sim.Row) {
		a.meter.Add(row)
		a.checker.add(row)
		a.engaged = a.engaged || !row.Manual && !row.Last
		if keepTrace {
			d.trace.Add(row)
		}
	}
	return w.start(d, a.traffic, w.Seed, visit, func(err error) error { return done(w.conclude(a, err)) })
}

// judge is [Worker.assess], but excuses a case that is out of the car's reach.
func (w *Worker) judge(c scenarios.Case, keepTrace bool, done func(Outcome, error) error) error {
	return w.assess(c, keepTrace, func(o Outcome, err error) error {
		if avoidable := o.Impact != nil && !o.Impact.Unavoidable; err != nil || avoidable {
			return done(o, err)
		}
		if o.OutOfReach = w.outOfReach(c, &o); o.OutOfReach != "" {
			o.Passed, o.Failures = false, o.Failures[:0]
		}
		return done(o, nil)
	})
}

// into returns the end of a drive that keeps its outcome.
func into(outcome *Outcome) func(Outcome, error) error {
	return func(o Outcome, err error) error {
		*outcome = o
		return err
	}
}

// conclude returns the outcome of the latest drive, which may have ended in the controller's error.
func (w *Worker) conclude(a *assessment, err error) (Outcome, error) {
	c := a.Case
	if a.checker.stopped = errors.Is(err, errAtRest); err != nil && !a.checker.stopped {
		return Outcome{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	if err := scenarios.FaultOf(a.traffic); err != nil {
		return Outcome{}, refuse(c, fmt.Errorf("%s: %s: %w", c.Source, c.Name, err))
	}
	failures, err := a.checker.failures()
	if !a.engaged && a.checker.contact == nil {
		err = errors.New("it checks nothing: the controller never drives a step")
	}
	if err != nil {
		return Outcome{}, refuse(c, fmt.Errorf("%s: %s: %w", c.Source, c.Name, err))
	}

	o := Outcome{Name: c.Name, Source: c.Source, Result: a.meter.Result(), Failures: []Failure{}}
	if s, ok := a.traffic.(*openscenario.Scenario); ok {
		o.CutShort = s.CutShort()
	}
	if o.Collision {
		if o.Impact, err = w.analyseImpact(c, a.checker.contact); err != nil {
			return Outcome{}, err
		}
		if excused := c.Expect.Collision || c.Expect.UnavoidableCollision && o.Impact.Unavoidable; !excused {
			o.Failures = append(o.Failures, Failure{Key: "collision", Time: o.Impact.Time, Text: o.Impact.String()})
		}
	}
	o.Failures = append(o.Failures, failures...)
	o.Passed = len(o.Failures) == 0
	return o, nil
}
