package train

import (
	"math/rand/v2"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
)

// A curriculum returns the traffic that a seed draws for learning. Threads call it at the same time.
type curriculum func(seed uint64) sim.Traffic

// newCurriculum checks the settings and reads their recordings.
func newCurriculum(c agent.Config) (curriculum, error) {
	if err := c.Validate(); err != nil || len(c.Recordings.Files) == 0 {
		return c.Traffic.Traffic, err
	}
	pool, _, err := c.Recordings.Load()
	return func(seed uint64) sim.Traffic {
		if rand.New(rand.NewPCG(seed, 1)).Float64() < c.Recordings.Share {
			return pool.Traffic(seed, c.EpisodeTime)
		}
		return c.Traffic.Traffic(seed)
	}, err
}

// series returns the episodes that the seed names, for [sim.Batch].
func (c curriculum) series(seed uint64) func(i int) (sim.Traffic, error) {
	return func(i int) (sim.Traffic, error) { return c(sim.EpisodeSeed(seed, uint64(i))), nil }
}
