package agent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A steadyLead holds its speed for 80 s, from a gap that is a third too long.
type steadyLead struct{ speed, setSpeed, timeGap, gap float64 }

func (l *steadyLead) Start(cfg *sim.Config) vehicle.State {
	l.gap = 1.33 * cfg.Spacing.Gap(l.speed, l.timeGap)
	return vehicle.State{Speed: l.speed}
}

func (l *steadyLead) Scene(time float64, ego sim.Ego) sim.Scene {
	lead := sim.Lead{Gap: l.gap + l.speed*time - ego.Position, Speed: l.speed}
	return sim.Scene{HasLead: true, Lead: lead, SetSpeed: l.setSpeed, TimeGap: l.timeGap, Last: time >= 80}
}

func TestDefaultPolicySettlesAtEverySpeedAndTimeGap(t *testing.T) {
	policy, err := agent.DefaultPolicy()
	require.NoError(t, err)
	for _, timeGap := range []float64{1, 1.25, 1.5, 2, 2.5} {
		for speed := 1.0; speed <= 40; speed += 3 {
			for _, spare := range []float64{1.5, 5, 20} {
				lead := &steadyLead{speed: speed, setSpeed: max(8.4, speed+spare), timeGap: timeGap}
				trace, err := sim.Run(sim.DefaultConfig(), lead, policy.Controller(), 0)
				require.NoError(t, err)
				end := trace[len(trace)-1]
				assert.InEpsilon(t, end.GapToKeep, end.Lead.Gap, 0.03, "%+v", lead)
				assert.Less(t, trace[600:].Result().RMSAccel, 0.02, "hunting: %+v", lead)
			}
		}
	}
}
