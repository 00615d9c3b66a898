package agent

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

func caffnetConfig() Config {
	cfg := DefaultConfig()
	cfg.Guard = CAffNet
	return cfg
}

func randomBarrierConstraint(rng *rand.Rand) []float32 {
	obs := sim.Observation{State: safety.State{
		Speed: max(0, 45*rng.Float64()-5), Accel: rng.NormFloat64(),
		HasLead: true, Gap: 80 * rng.Float64(), LeadSpeed: max(0, 45*rng.Float64()-5), LeadAccel: 2 * rng.NormFloat64(),
	}}
	low, cfg, constraint := -4*rng.Float64(), caffnetConfig(), make([]float32, barrierConstraint)
	cfg.constrain(constraint, &obs, safety.Interval{Low: low, High: low + 4*rng.Float64()})
	return constraint
}

func TestBarrierLayerKeepsItsRows(t *testing.T) {
	rng, settings := rand.New(rand.NewPCG(1, 0)), defaultCAffNet()
	layer, action, raw := newBarrierLayer(settings), make([]float32, 1), make([]float32, 4)
	relaxed := 0
	for range 20_000 {
		c := randomBarrierConstraint(rng)
		for j := range raw {
			raw[j] = float32(rng.NormFloat64() * []float64{1, 1, 1, 10, 1e6, 1e30, math.Inf(1)}[rng.IntN(7)])
		}
		layer.Act(action, raw, c, []float32{float32(rng.NormFloat64())})
		require.True(t, c[0] <= action[0] && action[0] <= c[1], "the shield's rows are never relaxed")
		if layer.relaxed {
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
	rng, settings := rand.New(rand.NewPCG(2, 0)), defaultCAffNet()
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
			return slope*layer.correct(z, c, 0) + settings.RateCost*square(layer.y[1]) +
				settings.Pull*(square(float64(z[0])-held[0])+square(float64(z[1])-held[1]))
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

func TestBarrierChangesACommandThatTheShieldAllows(t *testing.T) {
	// This actor always proposes 1 m/s² more, at the usual rate.
	net, err := nn.FromLayers([]nn.Layer{{Weights: slices.Repeat([][]float32{make([]float32, numFeatures)}, 4), Bias: []float32{1, 0, 0, 0}}})
	require.NoError(t, err)
	kind := (&Policy{Config: caffnetConfig(), net: net}).kind("eager")
	driver, err := kind.New(Options{})
	require.NoError(t, err)
	request := func(gap, leadSpeed float64) float64 {
		wide := safety.Interval{Low: -1, High: 2}
		u, err := driver.Accel(sim.Observation{
			State:   safety.State{Speed: 21, SetSpeed: 30, HasLead: true, Gap: gap, LeadSpeed: leadSpeed},
			TimeGap: 1.5, GapToKeep: 35.5, Interval: wide, Comfort: wide,
		})
		require.NoError(t, err)
		return u
	}
	assert.InDelta(t, 1, request(100, 21), 1e-6)
	// h₂ = 24 m, so 6u ≤ 24λ, or u ≤ 0.8 + the scaled rate: each gives way by half.
	assert.InDelta(t, 0.9, request(36.5, 21), 1e-6)
	assert.InDelta(t, -1, request(15, 5), 1e-6)
	use := kind.BarrierUse()
	assert.Equal(t, []int{3, 2, 1}, []int{use.Steps, use.Changed, use.Relaxed})
	assert.InDelta(t, 2, use.MaxChange, 1e-6)
	assert.Zero(t, testing.AllocsPerRun(10, func() { request(36.5, 21) }))
}

func TestCAffNetTrainsWithoutCollisionAndReloads(t *testing.T) {
	for _, nullSpace := range []bool{true, false} {
		cfg := caffnetConfig()
		cfg.CAffNet.NullSpace, cfg.ValidationEpisodes = nullSpace, 2
		cfg.Training.Steps, cfg.Training.Replay = 300, 50_000
		var files [2]bytes.Buffer
		for i := range files {
			cfg.Training.Threads = i + 1
			trainer, err := NewTrainer(cfg)
			require.NoError(t, err)
			for !trainer.Done() {
				point, err := trainer.Next(t.Context())
				require.NoError(t, err)
				require.Zero(t, point.Terminals+point.Score.Collisions)
			}
			require.NoError(t, trainer.Latest().Write(&files[i]))
		}
		require.True(t, bytes.Equal(files[0].Bytes(), files[1].Bytes()), "threads must not matter")
		policy, err := ReadPolicy("policy", &files[0])
		require.NoError(t, err)
		assert.Equal(t, cfg.CAffNet, policy.Config.CAffNet)
	}
}
