package sim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

func TestATraceShowsWhetherItWasShielded(t *testing.T) {
	doomed := &drifting{speed: 30, cars: []sim.Car{{ID: 1, Gap: 10}}}
	for name, controller := range map[string]law{
		"coasts": func(sim.Observation) float64 { return 0 },
		"fails":  func(sim.Observation) float64 { return math.NaN() },
		"fails at the end": func(obs sim.Observation) float64 {
			if obs.Time > 0.15 {
				return math.NaN()
			}
			return 0
		},
	} {
		cfg := sim.DefaultConfig()
		for _, cfg.Shield.LeadModel = range []safety.LeadModel{safety.WorstCase, safety.Constant} {
			for _, cfg.Shielded = range []bool{true, false} {
				trace, err := sim.Run(cfg, doomed, controller, 1)
				require.NoError(t, err)
				assert.Equal(t, cfg.Shielded, trace.Shielded(), "%s, %v", name, cfg.Shield.LeadModel)
			}
		}
	}

	bare := sim.Trace{{Decision: safety.Decision{Mode: safety.Emergency}}}
	assert.True(t, bare.Shielded(), "a file may have only the required columns")
}
