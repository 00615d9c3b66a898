package safety_test

import (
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
