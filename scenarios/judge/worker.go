package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/openscenario"
	"github.com/headway/headway/sim"
)

// A Worker drives one case after another, and keeps its controller for as long
// as their settings are the same.
type Worker struct {
	Runner
	cfg        sim.Config
	episode    *sim.Episode
	controller sim.Controller
	unshielded *sim.Episode // for replays; nil until there is one

	own, ideal *prober // nil for the ideal car

	// Of the latest drive:
	trace    sim.Trace
	commands commandLog
}

// Prepare readies the episode and the controller for the case's settings.
func (w *Worker) Prepare(c scenarios.Case) error {
	cfg, err := c.Config(w.Config)
	if err != nil {
		return refuse(c, err)
	}
	if w.controller != nil && cfg == w.cfg {
		return nil
	}
	episode, err := sim.NewEpisode(cfg)
	if err != nil {
		return err
	}
	w.episode, w.unshielded = episode, nil
	// A program can take seconds to start, so one that can change its settings is kept.
	if kept, ok := w.controller.(interface{ Reconfigure(sim.Config) }); ok {
		kept.Reconfigure(cfg)
		w.cfg = cfg
		return nil
	}
	if err := w.Close(); err != nil {
		return err
	}
	controller, err := w.Controller(cfg)
	if err == nil {
		w.cfg, w.controller = cfg, controller
	}
	return err
}

// Settings returns those of the case that was last prepared.
func (w *Worker) Settings() *sim.Config { return &w.cfg }

// LastTrace returns the latest drive's trace, which the next overwrites.
func (w *Worker) LastTrace() sim.Trace { return w.trace }

// Close releases the controller.
func (w *Worker) Close() error {
	controller := w.controller
	w.controller = nil
	w.commands.close()
	return sim.Release(controller)
}

// Record drives the traffic into the worker's trace, and judges nothing.
func (w *Worker) Record(traffic sim.Traffic, seed uint64) error {
	return cmp.Or(w.drive(traffic, seed, w.trace.Add), scenarios.FaultOf(traffic))
}

func (w *Worker) drive(traffic sim.Traffic, seed uint64, visit func(*sim.Row)) error {
	w.trace = w.trace[:0]
	w.commands.reset()
	w.episode.Reset(traffic, seed)
	return w.episode.Drive(w.controller, func(row *sim.Row) {
		w.commands.add(row.Command)
		visit(row)
	})
}

func (w *Worker) test(set scenarios.Set, i int) (Outcome, error) {
	c, err := set.Case(i)
	if errors.Is(err, scenarios.ErrSkip) {
		return Outcome{}, err
	} else if err != nil {
		return Outcome{}, refuse(c, err)
	}
	outcome, err := w.judge(c, w.Trace != nil)
	outcome.Index = i
	if err == nil && w.Trace != nil {
		err = w.Trace(outcome, w.trace)
	}
	return outcome, err
}

// refuse marks a fault as the case's own, which need not stop the others.
func refuse(c scenarios.Case, err error) error { return &scenarios.Refusal{Source: c.Source, Err: err} }

func (w *Worker) judge(c scenarios.Case, keepTrace bool) (Outcome, error) {
	o, err := w.assess(c, keepTrace)
	if avoidable := o.Impact != nil && !o.Impact.Unavoidable; err != nil || avoidable {
		return o, err
	}
	if o.OutOfReach = w.outOfReach(c, &o); o.OutOfReach != "" {
		o.Passed, o.Failures = false, o.Failures[:0]
	}
	return o, nil
}

// assess drives a case, and checks its expectations.
func (w *Worker) assess(c scenarios.Case, keepTrace bool) (Outcome, error) {
	if err := w.Prepare(c); err != nil {
		return Outcome{}, err
	}
	if keepTrace { // a trace that grows row by row takes three times the memory
		const most = 1 << 22 // rows, since a contact may end the drive at once
		w.trace = slices.Grow(w.trace[:0], min(w.cfg.Vehicle.Steps(c.Duration)+1, most))
	}
	car := car{ideal: isIdeal(&w.Config)}
	if w.cfg.Guarantees() {
		car.shield = w.episode.Shield()
	}
	if c.AnyCar {
		car.allowance = allowanceOf(&w.Config) // a case's own flaws are reckoned in its limits
	}
	var (
		traffic, checker = c.Traffic(), newChecker(&c.Expect, car)
		meter            sim.Meter
		lead             leadHistory
		engaged          bool
	)
	err := w.drive(traffic, w.Seed, func(row *sim.Row) {
		meter.Add(row)
		checker.add(row)
		lead.add(row, w.commands.len()-1)
		engaged = engaged || !row.Manual && !row.Last
		if keepTrace {
			w.trace.Add(row)
		}
	})
	if checker.stopped = errors.Is(err, errAtRest); err != nil && !checker.stopped {
		return Outcome{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	if err := scenarios.FaultOf(traffic); err != nil {
		return Outcome{}, refuse(c, fmt.Errorf("%s: %s: %w", c.Source, c.Name, err))
	}
	failures, err := checker.failures()
	if !engaged && checker.contact == nil {
		err = errors.New("it checks nothing: the controller never drives a step")
	}
	if err != nil {
		return Outcome{}, refuse(c, fmt.Errorf("%s: %s: %w", c.Source, c.Name, err))
	}

	o := Outcome{Name: c.Name, Source: c.Source, Result: meter.Result(), Failures: []Failure{}}
	if s, ok := traffic.(*openscenario.Scenario); ok {
		o.CutShort = s.CutShort()
	}
	if o.Collision {
		if o.Impact, err = w.analyseImpact(c, checker.contact, lead); err != nil {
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
