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
func (r Runner) Judge(c scenarios.Case) (_ Outcome, err error) {
	w := Worker{Runner: r}
	defer func() { err = errors.Join(err, w.Close()) }()
	return w.judge(c, false)
}

// Drive drives one case, and returns its trace too.
func (r Runner) Drive(c scenarios.Case) (_ Outcome, _ sim.Trace, err error) {
	w := Worker{Runner: r}
	defer func() { err = errors.Join(err, w.Close()) }()
	outcome, err := w.judge(c, true)
	return outcome, w.trace, err
}

// Test drives every case of the set. A failed case is no error. Nor is one that
// cannot be read, played or checked, as long as another can: the report refuses it.
func (r Runner) Test(ctx context.Context, set scenarios.Set) (Report, error) {
	outcomes, refusals := make([]Outcome, set.Len), make([]*scenarios.Refusal, set.Len)
	err := parallel.Share(ctx, set.Len, r.Threads, func(ctx context.Context, cases iter.Seq[int]) (err error) {
		w := Worker{Runner: r}
		for i := range cases {
			if outcomes[i], err = w.test(set, i); err != nil {
				if outcomes[i].Index = notDriven; !errors.Is(err, scenarios.ErrSkip) && !errors.As(err, &refusals[i]) {
					break
				}
				err = nil
			}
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

// notDriven is the index in the outcome of a case that was skipped or refused.
const notDriven = -1
