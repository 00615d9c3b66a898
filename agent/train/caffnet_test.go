package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/safety"
)

// randomBarrierActor has just seen a random situation, in which it has a choice.
func randomBarrierActor(rng *rand.Rand, nullSpace bool) (actor policy.Actor, accel float64, constraint []float32) {
	cfg, low := agent.DefaultConfig(), -4*rng.Float64()
	cfg.Features, cfg.Guard, cfg.CAffNet.NullSpace = policy.V1, policy.CAffNet, nullSpace
	var obs safety.Observation
	obs.State = safety.State{
		Speed: max(0, 45*rng.Float64()-5), Accel: rng.NormFloat64(),
		HasLead: true, Gap: 80 * rng.Float64(), LeadSpeed: max(0, 45*rng.Float64()-5), LeadAccel: 2 * rng.NormFloat64(),
	}
	obs.Interval, obs.GapToKeep = safety.Interval{Low: low, High: low + 4*rng.Float64()}, -100 // too short for the hold
	actor, constraint = policy.NewActor(cfg.Policy(), cfg.Features.Hold()), make([]float32, barrierConstraint)
	actor.See(&obs)
	constrain(constraint, &actor, obs.Accel)
	return actor, obs.Accel, constraint
}

func randomBarrierConstraint(rng *rand.Rand) []float32 {
	_, _, constraint := randomBarrierActor(rng, true)
	return constraint
}

// A policy drives by enumerating the plane, and learns through the general layer.
func TestBarrierLayerAgreesWithTheGuardThatDrives(t *testing.T) {
	rng, settings := rand.New(rand.NewPCG(3, 0)), policy.DefaultCAffNet()
	for _, settings.NullSpace = range []bool{true, false} {
		layer, active := newBarrierLayer(settings), 0
		for range 5000 {
			actor, accel, c := randomBarrierActor(rng, settings.NullSpace)
			var output [policy.MaxOutputs]float32
			for j := range layer.Raw() {
				output[j] = float32(2 * rng.NormFloat64())
			}
			require.InDelta(t, accel+layer.correct(output[:layer.Raw()], c, 0), actor.Act(&output), 1e-4)
			if actor.Barriers.Active {
				active++
			}
		}
		assert.Greater(t, active, 50)
	}
}

func TestBarrierLayerKeepsItsRows(t *testing.T) {
	rng, settings := rand.New(rand.NewPCG(1, 0)), policy.DefaultCAffNet()
	layer, action, raw := newBarrierLayer(settings), make([]float32, 1), make([]float32, 4)
	relaxed := 0
	for range 20_000 {
		c := randomBarrierConstraint(rng)
		for j := range raw {
			raw[j] = float32(rng.NormFloat64() * []float64{1, 1, 1, 10, 1e6, 1e30, math.Inf(1)}[rng.IntN(7)])
		}
		layer.Act(action, raw, c, []float32{float32(rng.NormFloat64())})
		require.True(t, c[0] <= action[0] && action[0] <= c[1], "the shield's rows are never relaxed")
		if layer.caffnet.Forward(make([]float64, 2), layer.z, layer.rows[:]) != nil {
			relaxed++
			require.Equal(t, c[0], action[0])
			for rate := float32(0.1); rate < 1; rate += 0.05 {
				require.Negative(t, min(c[3]-c[4]*c[0]+rate*c[2], c[6]-c[7]*c[0]+rate*c[5]), "the rows could have been kept")
			}
			continue
		}
		rate := settings.UsualRate + layer.y[1]/settings.RateScale
		require.InDelta(t, 0.55, rate, 0.45+1e-9)
		for row := range slices.Chunk(c[2:], 3) {
			require.Greater(t, float64(row[1]-row[2]*action[0])+rate*float64(row[0]), -1e-4)
		}
	}
	assert.True(t, 1000 < relaxed && relaxed < 19_000, "the test must meet both cases")
}

func TestBarrierLayerGradient(t *testing.T) {
	rng, settings := rand.New(rand.NewPCG(2, 0)), policy.DefaultCAffNet()
	settings.RateCost, settings.Pull = 0.3, 0.2
	layer, smooth := newBarrierLayer(settings), 0
	const slope, step = 0.7, 1.0 / 4096
	for range 500 {
		c, raw, got := randomBarrierConstraint(rng), make([]float32, 4), make([]float32, 4)
		for j := range raw {
			raw[j] = float32(math.Round(rng.NormFloat64()/step) * step)
		}
		layer.Backward(got, []float32{slope}, raw, c)
		held := layer.y // the pull moves the proposal, not the output
		loss := func(j int, by float32) float64 {
			z := slices.Clone(raw)
			z[j] += by
			return slope*layer.correct(z, c, 0) + settings.RateCost*layer.y[1]*layer.y[1] +
				settings.Pull*math.Pow(math.Hypot(float64(z[0])-held[0], float64(z[1])-held[1]), 2)
		}
		for j := range raw {
			above, below := (loss(j, step)-loss(j, 0))/step, (loss(j, 0)-loss(j, -step))/step
			if math.Abs(above-below) < 1e-3 {
				smooth++
				require.InDelta(t, above, got[j], 2e-3)
			}
		}
	}
	assert.Greater(t, smooth, 1900)
}
