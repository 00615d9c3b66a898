package sim

import "github.com/headway/headway/safety"

// hills are the grade of a road that starts level, and then heads for one random
// slope after another as the car drives.
type hills struct {
	rng
	steepest     float64 // m/s², the bound on gravity's pull
	pull, target float64 // m/s², positive downhill
	left         float64 // s of driving until the next target
}

func (h *hills) reset(seed uint64) {
	const stream = 0x4111 // apart from all else that is drawn from the same seed
	if h.pull, h.left = 0, 0; h.steepest > 0 {
		h.seed = EpisodeSeed(seed, stream)
		h.rewind()
	}
}

// next returns gravity's pull, in m/s², during the step of dt seconds that starts at a row.
func (h *hills) next(row *Row, dt float64) float64 {
	if row.HasGrade || h.steepest > 0 && row.Ego.Speed > 0 {
		h.move(row, dt)
	}
	return h.pull
}

func (h *hills) move(row *Row, dt float64) {
	const (
		rate              = 0.05   // m/s³, about 0.5% of grade a second
		shortest, longest = 20, 60 // s
	)
	if row.HasGrade {
		h.pull = -safety.Flaws{Grade: row.Grade}.Pull()
		return
	}
	if h.left -= dt; h.left <= 0 {
		h.target, h.left = h.extreme(h.steepest), h.uniform(shortest, longest)
	}
	h.pull = min(max(h.target, h.pull-rate*dt), h.pull+rate*dt)
}
