package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// driveRealistically lets the default policy, which learned on the ideal car, drive a scenario.
func driveRealistically(t *testing.T, scenario string, seed uint64) sim.Trace {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scenario.yaml")
	require.NoError(t, os.WriteFile(path, []byte(scenario), 0o600))
	set, err := scenarios.Open(path)
	require.NoError(t, err)
	c, err := set.Case(0)
	require.NoError(t, err)
	policy, err := agent.DefaultPolicy()
	require.NoError(t, err)
	trace, err := sim.Run(sim.RealisticConfig(), c.Traffic(), policy.Controller(), seed)
	require.NoError(t, err)
	for _, r := range trace {
		if r.Mode != safety.Normal {
			require.Failf(t, "false alarm", "%+v", r)
		}
	}
	return trace
}

func TestDefaultPolicyFollowsSteadilyWithFlaws(t *testing.T) {
	shield, err := safety.New(new(sim.RealisticConfig()).Safety())
	require.NoError(t, err)
	for seed, speed := range []float64{3, 8, 15, 20, 25, 30, 35} {
		gap := max(4+1.5*speed, shield.ShortestGap(speed))
		scenario := fmt.Sprintf("{duration: 200, ego: {speed: %v, set_speed: 45}, lead: {gap: %v, speed: %[1]v}}", speed, gap)
		trace := driveRealistically(t, scenario, uint64(seed))
		assert.Less(t, trace.Result().RMSAccel, 0.15, "%v m/s", speed)
		for _, r := range trace[600:] {
			require.InEpsilon(t, gap, r.Lead.Gap, 0.06, "%v m/s", speed)
		}
	}
}

func TestDefaultPolicyDoesNotCreepWithFlaws(t *testing.T) {
	const scenario = "{duration: 200, ego: {speed: 15}, lead: {gap: 26.5, speed: 15}, events: [{at: 15, accel: -2}]}"
	for seed := range uint64(10) {
		trace := driveRealistically(t, scenario, seed)
		last := trace[len(trace)-1]
		assert.Equal(t, trace[500].Ego, last.Ego, "seed %d", seed)
		assert.InDelta(t, 4, last.Lead.Gap, 1, "seed %d", seed)
	}
}
