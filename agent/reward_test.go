package agent

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// steadyReward is that of a step at 20 m/s, where the gap to keep is 34 m.
func steadyReward(r Reward, gap, leadSpeed, setSpeed float64) float64 {
	from := sim.Row{
		Ego: vehicle.State{Speed: 20}, GapToKeep: 34,
		Scene: sim.Scene{HasLead: true, Lead: sim.Lead{Gap: gap, Speed: leadSpeed}, SetSpeed: setSpeed},
	}
	to := from
	to.Time, to.Lead.Gap = 0.1, gap+0.1*(leadSpeed-20)
	return r.Of(&from, &to, 0)
}

func TestRewardBlamesOnlyWhatTheCarCanHelp(t *testing.T) {
	r := DefaultConfig().Reward
	assert.Zero(t, steadyReward(r, 34, 20, 30), "at the gap to keep")
	assert.Zero(t, steadyReward(r, 90, 20, 20), "to close up would be to speed")
	assert.Zero(t, steadyReward(r, 75, 11, 30)-steadyReward(r, 75, 11, 40), "below the set speed, its size is no matter")
	assert.Negative(t, steadyReward(r, 90, 20, 30), "lagging behind")
	assert.Less(t, steadyReward(r, 0, 20, 30), -r.Crash)

	r.Looming = 0
	assert.Zero(t, steadyReward(r, 55, 10, 30), "a slower lead needs room for the approach")
}

func TestPaperRewardFollowsItsTable(t *testing.T) {
	for _, c := range []struct{ h, falling, otherwise float64 }{
		{0.3, -100, -100}, {1, -5, 1}, {1.8, 5, 5}, {2, 50, 50}, {2.2, 5, 5}, {5, 1, -1}, {11, 0.5, -100},
	} {
		r := Reward{Kind: PaperReward}
		assert.InDelta(t, c.falling, 1000*steadyReward(r, 17*c.h, 19.9, 100), 1e-9, "H = %g", c.h)
		assert.InDelta(t, c.otherwise, 1000*steadyReward(r, 17*c.h, 20.1, 100), 1e-9, "H = %g", c.h)
	}
}
