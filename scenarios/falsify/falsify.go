package falsify

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"sync/atomic"

	"github.com/headway/headway/internal/parallel"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// A Finding is the worst case that a search met.
type Finding struct {
	// Scenario repeats it, under the same settings, seed and controller.
	Scenario scenarios.Scenario `json:"-"`
	// Collision and MinGap are those of that scenario.
	Collision bool          `json:"collision"`
	MinGap    float64       `json:"min_gap_m"`
	Impact    *judge.Impact `json:"impact,omitempty"`

	// The rest are over the whole search.
	Steps    int `json:"steps"`
	Episodes int `json:"episodes"`
	// MinGuaranteedGap is the least gap that followed a step under guarantee,
	// behind the same lead.
	MinGuaranteedGap sim.Measure `json:"min_guaranteed_gap_m"`
}

// Search varies manoeuvres, lane changes and avoidable cut-ins for the least gap,
// until it finds a collision or has driven the steps, and simplifies the worst case.
// When the context ends, it returns the worst so far.
func Search(ctx context.Context, r judge.Runner, steps int) (_ Finding, err error) {
	rules, err := newRules(r.Config)
	if err != nil {
		return Finding{}, err
	}
	trials, err := search(ctx, r, rules, steps)
	if err != nil {
		return Finding{}, err
	}
	found := Finding{MinGuaranteedGap: sim.Measure(math.Inf(1))}
	for _, t := range trials {
		found.Steps, found.Episodes = found.Steps+t.steps, found.Episodes+t.episodes
		found.MinGuaranteedGap = min(found.MinGuaranteedGap, sim.Measure(t.guaranteedGap))
	}
	worst := slices.MinFunc(trials, func(a, b *trial) int { return cmp.Compare(a.gap, b.gap) })
	if math.IsInf(worst.gap, 1) {
		return Finding{}, cmp.Or(context.Cause(ctx), errors.New("the search met no fair case; give it more steps"))
	}
	worst.Worker = &judge.Worker{Runner: r}
	defer func() { err = errors.Join(err, worst.Close()) }()
	if err := worst.Prepare(scenarios.Case{}); err != nil {
		return Finding{}, err
	}
	if found.Scenario, err = worst.simplify(); err != nil {
		return Finding{}, err
	}
	outcome, err := r.Judge(found.Scenario.Case())
	found.Collision, found.MinGap, found.Impact = outcome.Collision, float64(outcome.MinGap), outcome.Impact
	return found, err
}

// search shares the steps among independent trials, and returns those up to the
// first that collides. So the result does not depend on the number of threads.
func search(ctx context.Context, r judge.Runner, rules *rules, steps int) ([]*trial, error) {
	const stepsPerTrial = 400_000 // about a hundred generations
	trials := make([]*trial, max(len(shapes), (steps+stepsPerTrial-1)/stepsPerTrial))
	for i := range trials {
		trials[i] = &trial{rules: rules, gap: math.Inf(1), guaranteedGap: math.Inf(1)}
	}
	var wanted atomic.Int64 // the number of trials up to the first known to collide
	wanted.Store(int64(len(trials)))
	err := parallel.Share(ctx, len(trials), r.Threads, func(ctx context.Context, numbers iter.Seq[int]) (err error) {
		w := judge.Worker{Runner: r}
		defer func() { err = errors.Join(err, w.Close()) }()
		if err := w.Prepare(scenarios.Case{}); err != nil {
			return err
		}
		for i := range numbers {
			t, count := trials[i], int64(i+1)
			t.Worker = &w
			done := func() bool {
				return t.gap == 0 || t.steps*len(trials) >= steps || count > wanted.Load() || ctx.Err() != nil
			}
			if err := t.run(i, done); err != nil {
				return err
			}
			for old := wanted.Load(); t.gap == 0 && count < old; old = wanted.Load() {
				wanted.CompareAndSwap(old, count)
			}
		}
		return nil
	})
	return trials[:wanted.Load()], err
}
