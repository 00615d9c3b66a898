package agent

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

func caffnetConfig() Config {
	cfg := DefaultConfig()
	cfg.Features, cfg.Guard = policy.V1, policy.CAffNet
	return cfg
}

func TestBarrierChangesACommandThatTheShieldAllows(t *testing.T) {
	// This actor always proposes 1 m/s² more, at the usual rate.
	net, err := nn.FromLayers([]nn.Layer{{Weights: slices.Repeat([][]float32{make([]float32, policy.V1.Len())}, 4), Bias: []float32{1, 0, 0, 0}}})
	require.NoError(t, err)
	kind := NewPolicy(caffnetConfig(), 0, net).kind("eager")
	driver, err := kind.New(Options{})
	require.NoError(t, err)
	request := func(gap, leadSpeed float64) float64 {
		wide := safety.Interval{Low: -1, High: 2}
		u, err := driver.Accel(sim.Observation{Observation: safety.Observation{
			State:   safety.State{Speed: 21, SetSpeed: 30, HasLead: true, Gap: gap, LeadSpeed: leadSpeed},
			TimeGap: 1.5, GapToKeep: 35.5, Interval: wide, Comfort: wide,
		}})
		require.NoError(t, err)
		return u
	}
	assert.InDelta(t, 1, request(100, 21), 1e-6)
	// h₂ = 24 m, so 6u ≤ 24λ, or u ≤ 0.8 + the scaled rate: each gives way by half.
	assert.InDelta(t, 0.9, request(36.5, 21), 1e-6)
	assert.InDelta(t, -1, request(15, 5), 1e-6)
	use := kind.BarrierUse()
	assert.Equal(t, []int{3, 2, 1}, []int{use.Steps, use.Changed, use.Relaxed})
	assert.InDelta(t, 2, use.MaxChange, 1e-6)
	assert.Zero(t, testing.AllocsPerRun(10, func() { request(36.5, 21) }))
}
