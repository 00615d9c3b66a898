package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/headway/headway/internal/parallel"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// A Runner drives cases and judges them.
type Runner struct {
	Config  sim.Config
	Seed    uint64
	Threads int // 0 means one for each core

	// Controller returns a controller for one thread, under a case's settings. If
	// that is an [io.Closer], the runner closes it.
	Controller func(sim.Config) (sim.Controller, error)
	// Trace, if set, is shown each outcome of a test with its trace, which it must
	// not keep. Threads call it at the same time.
	Trace func(Outcome, sim.Trace) error
}

// An Outcome is how one case went.
type Outcome struct {
	Index    int       `json:"-"` // of the case in its set
	Name     string    `json:"name"`
	Source   string    `json:"source"`
	Passed   bool      `json:"passed"`
	Failures []Failure `json:"failures"`
	sim.Result
	Impact *Impact `json:"impact,omitempty"`
	// SideContact is when a car that was not the lead first touched the ego, in s.
	// That is no collision.
	SideContact *float64 `json:"side_contact_s,omitempty"`
	// CutShort names an event that was still due when the file's own stop trigger ended the case.
	CutShort string `json:"cut_short,omitempty"`
	// Worse says what has worsened since a baseline.
	Worse []string `json:"worse,omitempty"`
}

// Drive drives one case.
func (r Runner) Drive(c scenarios.Case) (_ Outcome, _ sim.Trace, err error) {
	w := Worker{Runner: r}
	defer func() { err = errors.Join(err, w.Close()) }()
	outcome, err := w.Drive(c)
	return outcome, w.trace, err
}

// Test drives every case of the set. A failed case is no error.
func (r Runner) Test(ctx context.Context, set scenarios.Set) (Report, error) {
	outcomes := make([]Outcome, set.Len)
	err := parallel.Share(ctx, set.Len, r.Threads, func(ctx context.Context, cases iter.Seq[int]) (err error) {
		w := Worker{Runner: r}
		for i := range cases {
			if outcomes[i], err = w.test(set, i); err != nil {
				break
			}
		}
		return errors.Join(cmp.Or(ctx.Err(), err), w.Close())
	})
	if err != nil {
		return Report{}, err
	}

	report := Report{Cases: slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Index == skipped })}
	for _, o := range report.Cases {
		if o.Passed {
			report.Passed++
		}
	}
	report.Failed, report.Skipped = len(report.Cases)-report.Passed, set.Len-len(report.Cases)
	if len(report.Cases) == 0 {
		return report, scenarios.ErrAllSkipped
	}
	return report, nil
}

// skipped is the index in the outcome of a case that was not driven.
const skipped = -1

// A Worker drives one case after another, and keeps its controller for as long
// as their settings are the same.
type Worker struct {
	Runner
	cfg        sim.Config
	episode    *sim.Episode
	controller sim.Controller
	trace      sim.Trace
}

func (w *Worker) test(set scenarios.Set, i int) (Outcome, error) {
	c, err := set.Case(i)
	if errors.Is(err, scenarios.ErrSkip) {
		return Outcome{Index: skipped}, nil
	} else if err != nil {
		return Outcome{}, err
	}
	outcome, err := w.Drive(c)
	outcome.Index = i
	if err == nil && w.Trace != nil {
		err = w.Trace(outcome, w.trace)
	}
	return outcome, err
}

// Prepare readies the episode and the controller for the case's settings.
func (w *Worker) Prepare(c scenarios.Case) error {
	cfg, err := c.Config(w.Config)
	if err != nil || w.controller != nil && cfg == w.cfg {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	if w.episode, err = sim.NewEpisode(cfg); err != nil {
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
	return sim.Release(controller)
}

// Record drives the traffic into the worker's trace.
func (w *Worker) Record(traffic sim.Traffic, seed uint64) error {
	w.trace = w.trace[:0]
	w.episode.Reset(traffic, seed)
	err := w.episode.Drive(w.controller, w.trace.Add)
	return cmp.Or(err, scenarios.FaultOf(traffic))
}

// Drive drives one case, and judges it.
func (w *Worker) Drive(c scenarios.Case) (Outcome, error) {
	if err := w.Prepare(c); err != nil {
		return Outcome{}, err
	}
	traffic := c.Traffic()
	if err := w.Record(traffic, w.Seed); err != nil {
		return Outcome{}, fmt.Errorf("%s: %w", c.Name, err)
	}

	o := Outcome{Name: c.Name, Source: c.Source, Result: w.trace.Result(), Failures: []Failure{}}
	if s, ok := traffic.(scenarios.Story); ok {
		o.CutShort = s.CutShort()
		if time, touched := s.SideContact(); touched {
			o.SideContact = &time
		}
	}
	if o.Collision {
		impact, err := studyImpact(w.cfg, c.Traffic(), w.trace, w.Seed)
		if err != nil {
			return Outcome{}, err
		}
		o.Impact = &impact
		if excused := c.Expect.Collision || c.Expect.UnavoidableCollision && impact.Unavoidable; !excused {
			o.Failures = append(o.Failures, Failure{Key: "collision", Time: impact.Time, Text: impact.String()})
		}
	}
	o.Failures = append(o.Failures, Check(&c.Expect, w.trace)...)
	o.Passed = len(o.Failures) == 0
	return o, nil
}
