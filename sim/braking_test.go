package sim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

// The safe gap is a bound, which late in a full stop can exceed the true need by millimetres.
func TestFullThrottleComesUpToTheSafeGapButNotInside(t *testing.T) {
	for _, c := range []struct {
		cfg          sim.Config
		inside, near float64 // m
	}{{sim.DefaultConfig(), 5e-3, 0.1}, {sim.RealisticConfig(), 3, 1}} {
		safeGap, leastSpare := c.cfg.SafeGap(), math.Inf(1)
		for seed := range uint64(40) {
			trace, err := sim.Run(c.cfg, sim.Everyday.Traffic(seed), floored, seed)
			require.NoError(t, err)
			for _, r := range trace {
				if r.Guaranteed && r.HasLead {
					leastSpare = min(leastSpare, r.Lead.Gap-safeGap(&r))
				}
			}
		}
		assert.Greater(t, leastSpare, -c.inside)
		assert.Less(t, leastSpare, c.near)
	}
}
