package falsify

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
)

// A trial is one search by CMA-ES, from a random start.
type trial struct {
	*judge.Worker
	*rules
	steps, episodes int
	guaranteedGap   float64 // m
	worst           attack
	gap             float64 // m, its least; 0 for a collision
}

func (t *trial) run(number int, done func() bool) error {
	a := newAttack(number)
	variables := a.variables(t.rules)

	var failure error
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			if failure != nil || done() {
				return math.MaxFloat64
			}
			for i, k := range variables { // a sine reaches both bounds, and has no flat beyond them
				*k.value = k.lo + (k.hi-k.lo)*(1+math.Sin(x[i]))/2
			}
			var r result
			if r, failure = t.play(a); failure == nil && r.excess == 0 && r.gap < t.gap {
				t.worst, t.gap = a.clone(), r.gap
			}
			return r.cost()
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
		start := make([]float64, len(variables))
		for i := range start {
			start[i] = math.Pi * (rand.New(source).Float64() - 0.5)
		}
		// A search that converges or degenerates is simply started afresh.
		_, _ = optimize.Minimize(problem, start, nil, &optimize.CmaEsChol{InitStepSize: 0.7, Src: source})
	}
	return failure
}

// A result is how an attack went.
type result struct {
	scenario scenarios.Scenario
	gap      float64 // m, the least; 0 for a collision
	time     float64 // s, of that gap
	given    float64 // m of it that the car gave away, beside full braking; 0 for an ample gap
	// excess is 0 for a fair attack, and otherwise grows with what it asks too much of the car.
	excess float64
}

// cost is what the search lowers. An unfair attack costs more than any gap of interest.
// A sound shield gives the last gap in many cases; a fault is likelier where it had a choice.
func (r *result) cost() float64 {
	const unfair, farOff = 5, 1000 // m
	if r.excess > 0 {
		return unfair + r.excess
	}
	const weight, most = 0.05, 10 // m
	return min(r.gap, farOff) - weight*min(r.given, most)
}

// play drives an attack. One that brings the car close is fair only if full braking,
// from the first reading of that lead, would have kept the shield's last gap.
func (t *trial) play(a attack) (result, error) {
	traffic := adversary{rules: t.rules, attack: a, driven: t.LastTrace}
	if err := t.Record(&traffic, t.Seed); err != nil {
		return result{}, err
	}
	r, trace := result{scenario: *traffic.Scenario, gap: math.Inf(1)}, t.LastTrace()
	closest := 0 // step
	for i := range trace {
		row, before := &trace[i], &trace[max(0, i-1)]
		if before.Guaranteed && row.HasLead && !row.LeadChanged(before) {
			t.guaranteedGap = min(t.guaranteedGap, row.Lead.Gap)
		}
		if row.HasLead && row.Lead.Gap < r.gap {
			r.gap, r.time, closest = max(0, row.Lead.Gap), row.Time, i
		}
	}
	t.steps, t.episodes = t.steps+len(trace)-1, t.episodes+1

	if traffic.unfair {
		r.excess = 1
	} else if set := &t.cfg.Shield; r.gap < 2*set.LastGap {
		stop, err := t.BrakeInFull(r.scenario.Case(), trace[closest].Lead.ID, closest)
		if r.given, r.excess = max(0, stop.LeastGap-r.gap), max(0, set.LastGap-stop.LeastGap); stop.Hit != nil {
			r.excess += max(0, stop.Hit.Speed)
		}
		return r, err
	}
	return r, nil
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
		var r result
		r, failure = t.play(a)
		asBad := r.excess == 0 && (r.gap == 0 || t.gap > 0 && r.gap <= t.gap+slack)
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
		if a := t.worst.clone(); a.lane != absent && !slices.ContainsFunc(a.moves, move.isOthers) {
			a.lane = absent
			accept(a)
		}
		for i := range t.worst.variables(t.rules) {
			for _, grid := range []float64{5, 1, 0.5, 0.1} {
				a := t.worst.clone()
				k := a.variables(t.rules)[i]
				if *k.value = min(max(grid*math.Round(*k.value/grid), k.lo), k.hi); accept(a) {
					break
				}
			}
		}
	}
	if failure != nil {
		return scenarios.Scenario{}, failure
	}

	r, err := t.play(t.worst)
	if err != nil {
		return scenarios.Scenario{}, err
	}
	s, moment := r.scenario, scenarios.Seconds(r.time)
	s.Events = slices.DeleteFunc(s.Events, func(e scenarios.Event) bool { return e.At > moment })
	if s.Duration = scenarios.Seconds(math.Ceil(float64(moment))); r.gap == 0 {
		s.Duration += aftermath // for a mended controller to show that it is
	}
	s.Duration = max(s.Duration, 1)
	return s, nil
}
