package train

import (
	"math/rand/v2"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
)

// A trafficMix returns the traffic that a seed draws for learning. Threads call it at the same time.
type trafficMix func(seed uint64) sim.Traffic

// newTrafficMix checks the settings and reads their recordings.
func newTrafficMix(c agent.Config) (trafficMix, error) {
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
