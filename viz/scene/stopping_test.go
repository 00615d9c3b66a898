package scene

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

type fullThrottle struct{}

func (fullThrottle) Reset()                                 {}
func (fullThrottle) Accel(sim.Observation) (float64, error) { return 4, nil }

// The paths are a roll-out that shares nothing with the shield's proof, so the
// picture would contradict the guarantee if either were wrong.
func TestStoppingPathsKeepTheGuaranteedGap(t *testing.T) {
	for name, cfg := range map[string]sim.Config{"ideal": sim.DefaultConfig(), "realistic": sim.RealisticConfig()} {
		closest := 100.0
		for seed := range uint64(4) {
			trace, err := sim.Run(cfg, sim.Everyday.Traffic(seed), fullThrottle{}, seed)
			require.NoError(t, err)
			c := newCar(Car{Trace: trace, Config: cfg}, traffic)
			for i := range trace {
				if row := &trace[i]; row.Guaranteed && row.HasLead {
					closest = min(closest, c.stoppingPaths(row).leastGap())
				}
			}
		}
		assert.GreaterOrEqual(t, closest, cfg.Shield.MinGap-1e-6, name)
		assert.Less(t, closest, cfg.Shield.MinGap+1, "%s: full throttle uses nearly all the room", name)
	}
}

func TestStoppingPathsMatchTheClosedForm(t *testing.T) {
	row := sim.Row{Scene: sim.Scene{HasLead: true, Lead: sim.Lead{Gap: 30, Speed: 20}}}
	row.Ego.Speed = 30
	p := newCar(Car{Trace: sim.Trace{row}, Config: sim.DefaultConfig()}, traffic).stoppingPaths(&row)
	const braking, lag = 9, 0.5
	assert.InDelta(t, 30+20*20/(2*10.0), p.lead[len(p.lead)-1].Y, 1e-9)
	assert.InDelta(t, 30*30/(2.0*braking)+30*lag-braking*lag*lag/2, p.ego[len(p.ego)-1].Y, 0.01)
}
