package scenarios_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// falsify searches, and checks that the written file repeats what was found.
func falsify(t *testing.T, r scenarios.Runner, steps int) scenarios.Finding {
	found, err := r.Falsify(t.Context(), steps)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, found.Scenario.WriteYAML(&text))
	outcome, _ := driveText(t, r, text.String())
	assert.Equal(t, found.Collision, outcome.Collision)
	assert.Equal(t, found.MinGap, float64(outcome.MinGap))
	return found
}

func TestFalsifyBeatsWhatIsNotSafe(t *testing.T) {
	bare, trusting := shielded(t, "linear"), shielded(t, "full-throttle")
	bare.Config.Shielded, trusting.Config.Shield.LeadModel = false, safety.Constant
	for _, r := range []scenarios.Runner{bare, trusting} {
		for r.Seed = range 5 {
			found := falsify(t, r, 1e6)
			require.True(t, found.Collision)
			assert.False(t, found.Impact.Unavoidable)
			assert.LessOrEqual(t, len(found.Scenario.Events), 2)
		}
	}
}

func TestFalsifyDoesNotBeatTheShield(t *testing.T) {
	r := shielded(t, "full-throttle")
	found := falsify(t, r, 200_000)
	assert.False(t, found.Collision)
	assert.GreaterOrEqual(t, found.Steps, 200_000)
	assert.InDelta(t, 2.005, float64(found.MinGuaranteedGap), 0.005, "it reaches the bound, and does not pass it")
	assert.Less(t, found.MinGap, 2.0, "it tries cut-ins")
}

func TestFalsifyAllowsForCommandsOnTheirWay(t *testing.T) {
	r := shielded(t, "full-throttle")
	r.Config = sim.RealisticConfig()
	r.Seed = 2
	found := falsify(t, r, 400_000)
	assert.GreaterOrEqual(t, found.MinGap, 0.5)
	assert.GreaterOrEqual(t, float64(found.MinGuaranteedGap), 2.0)
}

func TestFalsifyDoesNotDependOnThreads(t *testing.T) {
	r := shielded(t, "idm")
	for _, r.Config.Shielded = range []bool{true, false} {
		r.Threads = 1
		one := falsify(t, r, 40_000)
		r.Threads = 4
		assert.Equal(t, one, falsify(t, r, 40_000))
	}
}

func TestFalsifyStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := shielded(t, "idm").Falsify(ctx, 1e9)
	assert.ErrorIs(t, err, context.Canceled)
}
