package td3

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
)

// A replay is the replay buffer: one ring of rows for each environment.
//
// Sampling sees only what was published, which a round's steps never touch, so
// it may run beside them.
type replay struct {
	layout
	lanes   []*lane
	windows []window
}

// A layout gives the offsets in a row. A row is a state, the action taken in it
// and what followed in up to NStep steps. It starts with the observation.
type layout struct {
	actionAt, constraintAt int
	rewardAt               int // the discounted sum of those steps' rewards
	discountAt             int // of the state after them; 0 if it is terminal
	stepsAt                int // their number; 0 for an episode's last state
	width                  int
}

// A window is the rows of one lane that may be sampled.
type window struct {
	ring        []float32
	first, rows int // first is an offset in ring, and the rows wrap around
}

// A place is a row of the buffer, as an offset in one lane's ring.
type place struct{ lane, offset int }

// minLaneRows leaves rows to sample between those that await their rewards and
// those that a round may overwrite.
func minLaneRows(c Config) int { return c.NStep + overwritten(c) + 2 }

// overwritten is the most rows that a round takes: each step may end an episode.
func overwritten(c Config) int { return 2 * c.PolicyDelay }

func newReplay(p Problem, c Config) *replay {
	state := p.Observation + p.Action + p.Constraint
	r := &replay{
		layout:  layout{p.Observation, p.Observation + p.Action, state, state + 1, state + 2, state + 3},
		windows: make([]window, c.Envs),
	}
	size := c.Replay / c.Envs * r.width
	rings := make([]float32, c.Envs*size)
	preferHugePages(rings)
	for i := range c.Envs {
		r.lanes = append(r.lanes, newLane(p.NewEnv(), r.layout, c, i, rings[i*size:][:size]))
	}
	return r
}

// publish lets sampling see the steps so far.
func (r *replay) publish() {
	for i, l := range r.lanes {
		from, to := l.settled()
		r.windows[i] = window{l.ring, l.offset(from), to - from}
	}
}

// row returns the row that lies the given number of steps after p.
func (r *replay) row(p place, steps int) []float32 {
	ring, offset := r.windows[p.lane].ring, p.offset+steps*r.width
	if offset >= len(ring) {
		offset -= len(ring)
	}
	return ring[offset:][:r.width]
}

func (r *replay) draw(rng *rand.Rand) place {
	// One number serves for both choices, with a bias under 2⁻²⁶.
	lane, rest := bits.Mul64(rng.Uint64(), uint64(len(r.windows)))
	w := &r.windows[lane]
	index, _ := bits.Mul64(rest, uint64(w.rows))
	offset := w.first + int(index)*r.width
	if offset >= len(w.ring) {
		offset -= len(w.ring)
	}
	return place{int(lane), offset}
}

// pick fills picks with random rows in which an action was taken.
func (r *replay) pick(picks []place, rng *rand.Rand) {
	for i := range picks {
		picks[i] = r.draw(rng)
	}
	r.fetch(picks, 0)
	for i := range picks {
		for r.row(picks[i], 0)[r.stepsAt] == 0 {
			picks[i] = r.draw(rng)
		}
	}
}

// fetch brings into the cache the rows that lie some steps after the picks.
// Nearly all of them miss, and only in a loop this short do the misses overlap.
func (r *replay) fetch(picks []place, steps int) {
	var sum float32
	for _, p := range picks {
		row := r.row(p, steps)
		sum += row[0] + row[len(row)-1]
	}
	runtime.KeepAlive(sum)
}

func (r *replay) setState(s *states, i int, row []float32) {
	copy(s.obs.Row(i), row)
	copy(s.inputs.Row(i), row[:r.actionAt])
	copy(s.constraints.Row(i), row[r.constraintAt:])
}

// sampleStates fills s with random states.
func (r *replay) sampleStates(s *states, rng *rand.Rand) {
	r.pick(s.picks, rng)
	for i, p := range s.picks {
		r.setState(s, i, r.row(p, 0))
	}
}

// sample fills b with random transitions, whose targets are as yet only their
// rewards, and next with the states that they led to.
func (r *replay) sample(b *batch, next *states, rng *rand.Rand) {
	r.pick(next.picks, rng)
	r.fetch(next.picks, r.lanes[0].nStep)
	for i, p := range next.picks {
		row := r.row(p, 0)
		copy(b.inputs.Row(i), row)
		b.targets[i], b.discounts[i] = row[r.rewardAt], row[r.discountAt]
		r.setState(next, i, r.row(p, int(row[r.stepsAt])))
	}
}
