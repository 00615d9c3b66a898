package sim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// swaying is a far lead whose gap and speed tell the time.
type swaying struct{}

func (swaying) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: 20} }

func (swaying) Scene(time float64, _ sim.Ego) sim.Scene {
	lead := sim.Lead{Gap: 100 + 50*math.Sin(time), Speed: 20 + 10*math.Cos(time), Accel: -10 * math.Sin(time)}
	return sim.Scene{HasLead: true, Lead: lead, SetSpeed: 40, TimeGap: 1.5}
}

// undeclared starts an unshielded car, so that nothing makes up for its flaws.
func undeclared(t *testing.T, flaws safety.Flaws, seed uint64) *sim.Episode {
	t.Helper()
	cfg := sim.DefaultConfig()
	cfg.Shielded, cfg.ActualFlaws = false, flaws
	episode, err := sim.NewEpisode(cfg)
	require.NoError(t, err)
	episode.Reset(swaying{}, seed)
	return episode
}

func TestDeadTimeAndLagSpread(t *testing.T) {
	shortest, longest := math.Inf(1), 0.0
	for seed := range uint64(30) {
		episode := undeclared(t, safety.Flaws{DeadTime: 0.15, LagSpread: 0.1}, seed)
		for range 3 {
			require.Zero(t, episode.Step(-1).Ego.Accel)
		}
		lag := -0.1 / math.Log1p(episode.Now().Ego.Accel)
		shortest, longest = min(shortest, lag), max(longest, lag)
	}
	assert.InDelta(t, 0.4, shortest, 1e-9)
	assert.InDelta(t, 0.6, longest, 1e-9)
}

func TestGradeGripAndPower(t *testing.T) {
	after := func(flaws safety.Flaws, request float64, steps int, seed uint64) vehicle.State {
		episode := undeclared(t, flaws, seed)
		for range steps {
			episode.Step(request)
		}
		return episode.Now().Ego
	}
	assert.InDelta(t, -0.3*9.81, after(safety.Flaws{Grip: 0.3}, -9, 50, 0).Accel, 0.001)
	powered := after(safety.Flaws{Power: 30}, 4, 200, 0)
	assert.InDelta(t, 30, powered.Accel*powered.Speed, 0.5)

	var up, down float64
	for seed := range uint64(30) {
		accel := after(safety.Flaws{Grade: 0.06}, 0, 190, seed).Accel
		up, down = min(up, accel), max(down, accel)
	}
	pull := 9.81 * math.Sin(math.Atan(0.06))
	assert.InDelta(t, -pull, up, 1e-4)
	assert.InDelta(t, pull, down, 1e-4)
}
