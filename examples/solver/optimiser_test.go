package main

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/examples/internal/demo"
)

// A weak reference would flatter the networks.
func TestOptimiserMatchesGridSearch(t *testing.T) {
	dy := make([]float64, unknowns)
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 0))
		p, err := newProblem(rng)
		require.NoError(t, err)
		for _, e := range p.sample(rng, 4) {
			plane, best := p.plane(e.X), math.Inf(1)
			for t0 := -8.0; t0 < 8; t0 += 0.05 {
				for t1 := -8.0; t1 < 8; t1 += 0.05 {
					if y := plane.point([]float64{t0, t1}); !demo.Violates(y[:], e.S, equalities) {
						best = min(best, p.objective(dy, y[:], e))
					}
				}
			}
			got, err := plane.optimum()
			require.NoError(t, err)
			assert.LessOrEqual(t, got, best+1e-5)
			assert.InDelta(t, best, got, 0.05)
		}
	}
}
