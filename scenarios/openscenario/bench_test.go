package openscenario_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/openscenario"
	"github.com/headway/headway/sim"
)

// BenchmarkALKSCutIn builds and plays the traffic alone, for an ego that holds its speed.
func BenchmarkALKSCutIn(b *testing.B) {
	file := openPublic(b, alks+"concrete_scenarios/*_4_4_1_*")
	cfg := sim.DefaultConfig()
	var scenario *openscenario.Scenario
	b.ReportAllocs()
	for b.Loop() {
		var err error
		scenario, err = file.Scenario(0)
		require.NoError(b, err)
		ego := sim.Ego{State: scenario.Start(&cfg)}
		for step := 0; !scenario.Scene(float64(step)*cfg.Vehicle.Step, ego).Last; step++ {
			ego.State = ego.Hold(cfg.Vehicle.Step)
		}
	}
}
