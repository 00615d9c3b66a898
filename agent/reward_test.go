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

func TestEachCostHasItsStatedSize(t *testing.T) {
	// The ego drives at 20 m/s, where the gap to keep is 34 m. The gap falls by 0.17 m, and e by 0.01.
	for _, c := range []struct {
		weight                           Reward
		accel, gap, leadSpeed, leadAccel float64
		cost                             float64
	}{
		{Reward{Gap: 1, Near: 0.25}, 0, 17, 20, 0, 1 - 0.75*0.75},
		{Reward{Steady: 1}, 0, 35.7, 20, 0, 0.1},
		{Reward{Steady: 1}, 0, 35.7, 20, 1, 0},
		{Reward{Intrusion: 1}, 0, 30, 20, 0, 0.01},
		{Reward{Intrusion: 1, Margin: -0.25}, 0, 30, 20, 0, 0},
		{Reward{Harsh: 1}, -2.7, 34, 20, 0, 0.09},
		{Reward{Harsh: 1}, -2.7, 34, 20, -3, 0},
		{Reward{Chase: 1}, 0.5, 60, 16.5, 0, 1},
		{Reward{Retreat: 1}, -0.5, 17, 22.5, 0, 1},
		{Reward{Energy: 1}, 0, 34, 20, 0, 18},
	} {
		from := sim.Row{
			Ego: vehicle.State{Speed: 20, Accel: c.accel}, GapToKeep: 34,
			Scene: sim.Scene{HasLead: true, Lead: sim.Lead{Gap: c.gap + 0.17, Speed: c.leadSpeed, Accel: c.leadAccel}, SetSpeed: 40},
		}
		to := from
		to.Time, to.Lead.Gap, to.Energy = 0.1, c.gap, 0.5
		c.weight.Far = 10
		assert.InDelta(t, c.cost, -c.weight.Of(&from, &to, 0)/CostScale, 1e-9, "%+v", c)
	}
}
