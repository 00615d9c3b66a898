package sim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

// A law is a controller without memory.
type law func(sim.Observation) float64

func (law) Reset() {}

func (f law) Accel(obs sim.Observation) (float64, error) { return f(obs), nil }

func (f law) create() (sim.Controller, error) { return f, nil }

// referenceLaw has known scores in the benchmark's original environment.
var referenceLaw law = func(obs sim.Observation) float64 {
	h := min(2*obs.Gap/obs.GapToKeep, 10.01)
	return math.Asinh(2*(h-2)) + 0.5*(obs.LeadSpeed-obs.Speed)
}

func TestPaperTrafficGivesTheReferenceLawItsKnownScore(t *testing.T) {
	if testing.Short() {
		t.Skip("six million steps")
	}
	batch := sim.Batch{Config: sim.PaperConfig(), Episodes: 2000, Traffic: sim.Paper.Series(1), Controller: referenceLaw.create}
	results, err := batch.Run(t.Context())
	require.NoError(t, err)
	score := sim.Summarize(results)
	t.Logf("safety %.4f, discomfort %.4f, tracking %.4f", score.Safety, score.Discomfort, score.Tracking)

	// Within three standard errors.
	assert.Zero(t, score.Collisions)
	assert.Equal(t, 2000*3000, score.Steps)
	assert.InDelta(t, 0.883, float64(score.Safety), 0.009)
	assert.InDelta(t, 0.284, float64(score.Discomfort), 0.009)
	assert.InDelta(t, 0.88, float64(score.Tracking), 0.06)
}
