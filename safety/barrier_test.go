package safety_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

func TestBarrierRowsGiveTheRateOfChange(t *testing.T) {
	rng, barriers := rand.New(rand.NewPCG(1, 0)), safety.DefaultBarriers()
	params := vehicle.Default()
	params.Step = 1e-6
	car := vehicle.New(params)
	rows := func(ego, lead vehicle.State) [2]safety.Row {
		return barriers.Rows(&safety.State{
			Speed: ego.Speed, Accel: ego.Accel,
			HasLead: true, Gap: lead.Position - ego.Position, LeadSpeed: lead.Speed, LeadAccel: lead.Accel,
		}, params.Lag, 2)
	}
	steady := rows(vehicle.State{Speed: 20}, vehicle.State{Position: 34, Speed: 20})
	assert.Equal(t, []float64{16, 22}, []float64{steady[0].H, steady[1].H})

	for range 1000 {
		ego := vehicle.State{Speed: 2 + 35*rng.Float64(), Accel: 6*rng.Float64() - 3}
		lead := vehicle.State{Position: 100 * rng.Float64(), Speed: 1 + 35*rng.Float64(), Accel: 6*rng.Float64() - 3}
		u := 6*rng.Float64() - 3
		after := rows(car.Next(ego, u), lead.Hold(params.Step))
		for i, row := range rows(ego, lead) {
			require.InDelta(t, (after[i].H-row.H)/params.Step, row.Slack(u, 0), 1e-3)
		}
	}
}

func TestRelaxLoosensNoMoreThanItMust(t *testing.T) {
	rng, barriers := rand.New(rand.NewPCG(2, 0)), safety.DefaultBarriers()
	const low, grid = -2, 1e-3
	best := func(rows [2]safety.Row) float64 {
		slack := math.Inf(-1)
		for rate := barriers.MinRate; rate < barriers.MaxRate+grid/2; rate += grid {
			slack = max(slack, min(rows[0].Slack(low, rate), rows[1].Slack(low, rate)))
		}
		return slack
	}
	for range 1000 {
		var rows [2]safety.Row
		for i := range rows {
			rows[i] = safety.Row{H: float64(rng.IntN(7) - 3), Drift: 2 * rng.NormFloat64(), Gain: rng.Float64()}
		}
		loose, before := rows, best(rows)
		relaxed := barriers.Relax(&loose, low)
		require.Equal(t, relaxed, loose != rows)
		require.Greater(t, best(loose), -3*grid)
		require.InDelta(t, max(0, -before), max(loose[0].Drift-rows[0].Drift, loose[1].Drift-rows[1].Drift), 3*grid)
	}
}
