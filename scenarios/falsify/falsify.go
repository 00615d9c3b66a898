package falsify

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/optimize"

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

// Search searches lead manoeuvres and avoidable cut-ins for the least gap, until
// it finds a collision or has driven the steps, and simplifies the worst case.
// When the context ends, it returns the worst so far.
func Search(ctx context.Context, r judge.Runner, steps int) (_ Finding, err error) {
	trials, err := search(ctx, r, steps)
	if err != nil {
		return Finding{}, err
	}
	found := Finding{MinGuaranteedGap: sim.Measure(math.Inf(1))}
	for _, t := range trials {
		found.Steps, found.Episodes = found.Steps+t.steps, found.Episodes+t.episodes
		found.MinGuaranteedGap = min(found.MinGuaranteedGap, sim.Measure(t.guaranteedGap))
	}
	if found.Episodes == 0 {
		return Finding{}, context.Cause(ctx)
	}

	worst := slices.MinFunc(trials, func(a, b *trial) int { return cmp.Compare(a.gap, b.gap) })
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
func search(ctx context.Context, r judge.Runner, steps int) ([]*trial, error) {
	const stepsPerTrial = 400_000 // about a hundred generations
	trials := make([]*trial, max(len(shapes), (steps+stepsPerTrial-1)/stepsPerTrial))
	for i := range trials {
		trials[i] = &trial{gap: math.Inf(1), guaranteedGap: math.Inf(1)}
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

// shapes are the kinds of attack that trials take in turn. Each move is true for
// a new lead, and false for a change of acceleration. A cut-in may rightly leave
// less room than any braking does, and would hide it, so the first have none.
var shapes = [][]bool{
	{false, false},
	{false, false, false, false},
	{false, true, false},
	{false, false, true, false, true},
}

// A trial is one search by CMA-ES, from a random start.
type trial struct {
	*judge.Worker
	steps, episodes int
	guaranteedGap   float64 // m
	worst           attack
	gap             float64 // m, its least; 0 for a collision
}

func (t *trial) run(number int, done func() bool) error {
	var a attack
	for _, arrives := range shapes[number%len(shapes)] {
		a.moves = append(a.moves, move{arrives: arrives})
	}
	knobs := a.knobs(t.Settings())

	var failure error
	problem := optimize.Problem{
		Func: func(x []float64) (gap float64) {
			if failure != nil || done() {
				return math.MaxFloat64
			}
			for i, k := range knobs { // a sine reaches both bounds, and has no flat beyond them
				*k.value = k.lo + (k.hi-k.lo)*(1+math.Sin(x[i]))/2
			}
			if _, gap, failure = t.play(a); gap < t.gap {
				t.worst, t.gap = a.clone(), gap
			}
			return gap
		},
		Status: func() (optimize.Status, error) {
			if failure != nil || done() {
				return optimize.Success, nil
			}
			return optimize.NotTerminated, nil
		},
	}
	source := rand.NewPCG(t.Seed, uint64(number))
	for failure == nil && !done() {
		start := make([]float64, len(knobs))
		for i := range start {
			start[i] = math.Pi * (rand.New(source).Float64() - 0.5)
		}
		// A search that converges or degenerates is simply started afresh.
		_, _ = optimize.Minimize(problem, start, nil, &optimize.CmaEsChol{InitStepSize: 0.7, Src: source})
	}
	return failure
}

// play drives an attack, and returns its scenario and least gap, or 0 for a collision.
func (t *trial) play(a attack) (scenarios.Scenario, float64, error) {
	traffic := adversary{attack: a}
	err := t.Record(&traffic, t.Seed)
	least, trace := math.Inf(1), t.LastTrace()
	for i := range trace {
		row, before := &trace[i], &trace[max(0, i-1)]
		least = min(least, gap(row))
		if before.Guaranteed && !row.LeadChanged(before) {
			t.guaranteedGap = min(t.guaranteedGap, row.Lead.Gap)
		}
	}
	t.steps, t.episodes = t.steps+len(trace)-1, t.episodes+1
	return *traffic.Scenario, least, err
}

// simplify drops moves and rounds numbers for as long as the case stays as bad,
// and cuts off what follows its worst moment.
func (t *trial) simplify() (scenarios.Scenario, error) {
	const slack = 0.005 // m
	var failure error
	accept := func(a attack) bool {
		if failure != nil {
			return false
		}
		var gap float64
		_, gap, failure = t.play(a)
		asBad := gap == 0 || t.gap > 0 && gap <= t.gap+slack
		if asBad {
			t.worst = a
		}
		return asBad
	}
	for range 2 { // what is dropped or rounded may free more
		for i := len(t.worst.moves) - 1; i >= 0; i-- {
			if a := t.worst.without(i, true); !accept(a) {
				accept(t.worst.without(i, false))
			}
		}
		for i := range t.worst.knobs(t.Settings()) {
			for _, grid := range []float64{5, 1, 0.5, 0.1} {
				a := t.worst.clone()
				k := a.knobs(t.Settings())[i]
				if *k.value = min(max(grid*math.Round(*k.value/grid), k.lo), k.hi); accept(a) {
					break
				}
			}
		}
	}
	if failure != nil {
		return scenarios.Scenario{}, failure
	}

	s, least, err := t.play(t.worst)
	if err != nil {
		return scenarios.Scenario{}, err
	}
	trace := t.LastTrace()
	moment := scenarios.Seconds(trace[slices.IndexFunc(trace, func(row sim.Row) bool { return gap(&row) == least })].Time)
	s.Events = slices.DeleteFunc(s.Events, func(e scenarios.Event) bool { return e.At > moment })
	if s.Duration = scenarios.Seconds(math.Ceil(float64(moment))); least == 0 {
		s.Duration += aftermath // for a mended controller to show that it is
	}
	s.Duration = max(s.Duration, 1)
	return s, nil
}

// without returns the attack less move i. The moves after it can keep their times.
func (a attack) without(i int, keepTimes bool) attack {
	a = a.clone()
	if keepTimes && i+1 < len(a.moves) {
		a.moves[i+1].wait += a.moves[i].wait
	}
	a.moves = slices.Delete(a.moves, i, i+1)
	return a
}

// gap is infinite on an empty road.
func gap(r *sim.Row) float64 {
	if !r.HasLead {
		return math.Inf(1)
	}
	return max(0, r.Lead.Gap)
}
