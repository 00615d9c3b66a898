package judge

import (
	"cmp"
	"context"
	"errors"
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

// Judge drives one case, and keeps no trace.
func (r Runner) Judge(c scenarios.Case) (Outcome, error) {
	outcome, _, err := r.drive(c, false)
	return outcome, err
}

// Drive drives one case, and returns its trace too.
func (r Runner) Drive(c scenarios.Case) (Outcome, sim.Trace, error) { return r.drive(c, true) }

func (r Runner) drive(c scenarios.Case, keepTrace bool) (outcome Outcome, _ sim.Trace, err error) {
	w := Worker{Runner: r}
	defer func() { err = errors.Join(err, w.Close()) }()
	if err := w.Prepare(c); err != nil {
		return Outcome{}, nil, err
	}
	err = w.judge(c, keepTrace, into(&outcome))
	return outcome, w.LastTrace(), err
}

// Test drives every case of the set. A failed case is no error. Nor is one that
// cannot be read, played or checked, as long as another can: the report refuses it.
func (r Runner) Test(ctx context.Context, set scenarios.Set) (Report, error) {
	outcomes, refusals := make([]Outcome, set.Len), make([]*scenarios.Refusal, set.Len)
	err := parallel.Share(ctx, set.Len, r.Threads, func(ctx context.Context, cases iter.Seq[int]) (err error) {
		w := Worker{Runner: r}
		if r.Trace == nil { // or else a thread would hold many traces
			w.cases = set.Len
		}
		for i := range cases {
			if err = w.test(set, i, &outcomes[i], &refusals[i]); err != nil {
				break
			}
		}
		if err == nil {
			err = w.finish()
		}
		return errors.Join(cmp.Or(ctx.Err(), err), w.Close())
	})
	if err != nil {
		return Report{}, err
	}

	report := Report{
		Conditions: Conditions{Seed: r.Seed, Settings: r.Config},
		Cases:      slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Index == notDriven }),
		Refused:    slices.Clone(set.Refused),
	}
	report.Skipped = set.Len - len(report.Cases)
	for _, refusal := range refusals {
		if refusal != nil {
			report.Refused, report.Skipped = append(report.Refused, *refusal), report.Skipped-1
		}
	}
	report.count()
	if len(report.Cases) == 0 {
		return report, cmp.Or(report.Refused.Err(), scenarios.ErrAllSkipped)
	}
	return report, nil
}

// test starts case i, which will leave an outcome, a refusal, or neither if it is skipped.
// An error, which may be that of an earlier case, ends the whole test.
func (w *Worker) test(set scenarios.Set, i int, outcome *Outcome, refusal **scenarios.Refusal) error {
	fail := func(err error) error {
		if outcome.Index = notDriven; errors.Is(err, scenarios.ErrSkip) || errors.As(err, refusal) {
			return nil
		}
		return err
	}
	c, err := set.Case(i)
	if err != nil {
		return fail(refuse(c, err))
	}
	if err := w.Prepare(c); err != nil {
		return fail(err)
	}
	return w.judge(c, w.Trace != nil, func(o Outcome, err error) error {
		if o.Index = i; err == nil && w.Trace != nil {
			err = w.Trace(o, w.LastTrace())
		}
		if err != nil {
			return fail(err)
		}
		*outcome = o
		return nil
	})
}

// notDriven is the index in the outcome of a case that was skipped or refused.
const notDriven = -1
