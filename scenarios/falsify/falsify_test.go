package falsify_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios/falsify"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// find searches, and checks that the written file repeats what was found.
func find(t *testing.T, r judge.Runner, steps int) falsify.Finding {
	found, err := falsify.Search(t.Context(), r, steps)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, found.Scenario.WriteYAML(&text))
	outcome, _ := scenariotest.Drive(t, r, text.String())
	assert.Equal(t, found.Collision, outcome.Collision)
	assert.Equal(t, found.MinGap, float64(outcome.MinGap))
	return found
}

func TestFalsifyBeatsWhatIsNotSafe(t *testing.T) {
	bare, trusting := scenariotest.Shielded(t, "linear"), scenariotest.Shielded(t, "full-throttle")
	bare.Config.Shielded, trusting.Config.Shield.LeadModel = false, safety.Constant
	for _, r := range []judge.Runner{bare, trusting} {
		for r.Seed = range 5 {
			found := find(t, r, 1e6)
			require.True(t, found.Collision)
			assert.False(t, found.Impact.Unavoidable)
			assert.LessOrEqual(t, len(found.Scenario.Events), 2)
		}
	}
}

func TestFalsifyDoesNotBeatTheShield(t *testing.T) {
	r := scenariotest.Shielded(t, "full-throttle")
	found := find(t, r, 200_000)
	assert.False(t, found.Collision)
	assert.GreaterOrEqual(t, found.Steps, 200_000)
	assert.InDelta(t, 2.005, float64(found.MinGuaranteedGap), 0.005, "it reaches the bound, and does not pass it")
	assert.Less(t, found.MinGap, 2.0, "it tries cut-ins")
}

func TestFalsifyAllowsForCommandsOnTheirWay(t *testing.T) {
	r := scenariotest.Shielded(t, "full-throttle")
	r.Config = sim.RealisticConfig()
	r.Seed = 2
	found := find(t, r, 120_000)
	assert.GreaterOrEqual(t, found.MinGap, 0.5)
	assert.GreaterOrEqual(t, float64(found.MinGuaranteedGap), 2.0)
}

func TestFalsifyDoesNotDependOnThreads(t *testing.T) {
	r := scenariotest.Shielded(t, "idm")
	for _, r.Config.Shielded = range []bool{true, false} {
		r.Threads = 1
		one := find(t, r, 40_000)
		r.Threads = 4
		assert.Equal(t, one, find(t, r, 40_000))
	}
}

func TestFalsifyStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := falsify.Search(ctx, scenariotest.Shielded(t, "idm"), 1e9)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFalsifyStartsNoFasterThanTheCarCanSee(t *testing.T) {
	weak, nearSighted := scenariotest.Shielded(t, "full-throttle"), scenariotest.Shielded(t, "full-throttle")
	weak.Config.Vehicle.MinAccel, nearSighted.Config.Shield.SensorRange = -5.5, 50
	for _, r := range []judge.Runner{weak, nearSighted} {
		assert.False(t, find(t, r, 60_000).Collision)
	}
}
