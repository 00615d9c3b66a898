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
	config  Config
	rings   []*ring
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

func newLayout(p Problem) layout {
	state := p.Observation + p.Action + p.Constraint
	return layout{p.Observation, p.Observation + p.Action, state, state + 1, state + 2, state + 3}
}

// A window is the rows of one ring that may be sampled.
type window struct {
	data        []float32
	first, rows int // first is an offset in data, and the rows wrap around
}

// A place is a row of the buffer, as an offset in one ring.
type place struct{ ring, offset int }

// minRingRows leaves rows to sample between those that are not yet settled and
// those that a round may overwrite.
func minRingRows(c Config) int { return settlingSteps(c) + rowsPerRound(c) + 2 }

// settlingSteps is the number of steps after which a row has all its rewards, and so
// has the row that it led to.
func settlingSteps(c Config) int { return 2 * c.NStep }

// rowsPerRound is the most rows that a round takes, as each step may end an
// episode, and one more that sample may step back to.
func rowsPerRound(c Config) int { return 2*c.PolicyDelay + 1 }

func newReplay(p Problem, c Config) *replay {
	r := &replay{layout: newLayout(p), config: c, windows: make([]window, c.Envs)}
	size := c.Replay / c.Envs * r.width
	data := make([]float32, c.Envs*size)
	preferHugePages(data)
	for i := range c.Envs {
		r.rings = append(r.rings, newRing(p.NewEnv(), r.layout, c, i, data[i*size:][:size]))
	}
	return r
}

// publish lets sampling see the rows that are settled and will outlast the round.
func (r *replay) publish() {
	for i, ring := range r.rings {
		from, to := max(0, ring.head+1+rowsPerRound(r.config)-ring.capacity), ring.head+1-settlingSteps(r.config)
		r.windows[i] = window{ring.rows, ring.offset(from), to - from}
	}
}

// row returns the row that lies the given number of steps after p.
func (r *replay) row(p place, steps int) []float32 {
	data, offset := r.windows[p.ring].data, p.offset+steps*r.width
	if offset >= len(data) {
		offset -= len(data)
	}
	return data[offset:][:r.width]
}

func (r *replay) draw(rng *rand.Rand) place {
	// One number serves for both choices, with a bias under 2⁻²⁶.
	ring, rest := bits.Mul64(rng.Uint64(), uint64(len(r.windows)))
	w := &r.windows[ring]
	index, _ := bits.Mul64(rest, uint64(w.rows))
	offset := w.first + int(index)*r.width
	if offset >= len(w.data) {
		offset -= len(w.data)
	}
	return place{int(ring), offset}
}

// prefetch brings into the cache the rows that lie some steps after the picks.
// Nearly all of them miss, and only in a loop this short do the misses overlap.
func (r *replay) prefetch(picks []place, steps int) {
	var sum float32
	for _, p := range picks {
		row := r.row(p, steps)
		sum += row[0] + row[len(row)-1]
	}
	runtime.KeepAlive(sum)
}

// sample fills b with random rows, and picks with their places.
func (r *replay) sample(b *batch, picks []place, rng *rand.Rand) {
	for i := range picks {
		picks[i] = r.draw(rng)
	}
	r.prefetch(picks, 0)
	for i := range picks {
		row := r.row(picks[i], 0)
		if row[r.stepsAt] == 0 {
			// An episode's last state has no action, so take the step before. Drawing
			// again might never end, as a small window may hold only such rows.
			size := len(r.windows[picks[i].ring].data)
			picks[i].offset = (picks[i].offset + size - r.width) % size
			row = r.row(picks[i], 0)
		}
		copy(b.rows.Row(i), row)
	}
}

// nextStates fills next with the states that the picked rows led to.
func (r *replay) nextStates(next *batch, picks []place) {
	r.prefetch(picks, r.config.NStep)
	for i, p := range picks {
		copy(next.rows.Row(i), r.row(p, int(r.row(p, 0)[r.stepsAt])))
	}
}
