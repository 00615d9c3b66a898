package judge_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/sim"
)

// The long drive's commands pass through a file, and its speed at the cut-in depends on them all.
func TestACollisionLateInALongDriveIsReplayedExactly(t *testing.T) {
	var spare [2]float64
	for i, at := range []float64{100, 14_000} {
		speedUp := scenariotest.Unshielded(func(obs sim.Observation) float64 {
			return 10 * max(0, math.Copysign(1, at-50.05-obs.Time)) / (at - 50)
		})
		outcome, _ := scenariotest.Drive(t, speedUp,
			fmt.Sprintf("{duration: %v, ego: {speed: 10}, events: [{at: %v, cut_in: {gap: 50, speed: 0}}]}", at+10, at))
		require.NotNil(t, outcome.Impact)
		assert.InDelta(t, 20, outcome.Impact.Speed, 1e-6)
		spare[i] = float64(outcome.Impact.Spare)
	}
	assert.InDelta(t, spare[0], spare[1], 1e-6)
}
