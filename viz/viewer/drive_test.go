package viewer

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

type coasting struct{}

func (coasting) Reset()                                 {}
func (coasting) Accel(sim.Observation) (float64, error) { return 0, nil }

func TestNoKeysCrashAShieldedCar(t *testing.T) {
	const drives = 100
	for name, cfg := range map[string]sim.Config{"ideal": sim.DefaultConfig(), "realistic": sim.RealisticConfig()} {
		for seed := range uint64(drives) {
			dice := rand.New(rand.NewPCG(seed, 3))
			d, err := newDrive(Ego{Config: cfg, Seed: seed, Controller: func(sim.Config) (sim.Controller, error) { return coasting{}, nil }}, true)
			require.NoError(t, err)
			for range 20 {
				d.change = []leadChange{sameLead, sameLead, cutIn, cutIn, cutOut}[dice.IntN(5)]
				d.driveTo(d.last().Time+4*dice.Float64()*dice.Float64(), []Key{[]Key{Up, Up, Down, 'b'}[dice.IntN(4)]})
			}
			d.driveTo(d.last().Time+8, []Key{Down})
			require.False(t, d.last().Collision(), "%s, seed %d: %s", name, seed, d.verdict())
		}
	}
}
