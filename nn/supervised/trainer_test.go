package supervised_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

func newTrainer(t *testing.T, c supervised.Config, stages ...nn.Stage) (*supervised.Trainer, *rand.Rand) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 0))
	trainer, err := supervised.New(nn.NewModel(rng, 50, nn.Vector(1), stages...), c)
	require.NoError(t, err)
	return trainer, rng
}

func newCAffNet(t *testing.T, c guard.CAffNetConfig) *guard.CAffNet {
	t.Helper()
	g, err := guard.NewCAffNet(c)
	require.NoError(t, err)
	return g
}

func predict(t *testing.T, trainer *supervised.Trainer, data supervised.Fixed) (last []float64) {
	t.Helper()
	require.NoError(t, trainer.Predict(data, nil, func(y []float64, _ supervised.Example) { last = y }))
	return last
}

func TestEveryUseDrawsANewConstraint(t *testing.T) {
	lows := map[float32][]float64{}
	record := func(dy, y []float64, e supervised.Example) float64 {
		require.True(t, e.S[0] <= y[0] && y[0] <= e.S[1])
		require.Equal(t, float32(e.S[0]), e.G[0], "the model and the guard see one constraint")
		require.NotContains(t, lows[e.X[0]], e.S[0])
		lows[e.X[0]] = append(lows[e.X[0]], e.S[0])
		return supervised.MSE(dy, y, e)
	}
	config := supervised.Config{Guard: guard.Polytope{Dim: 1, Vertices: 2}, Loss: record}
	trainer, rng := newTrainer(t, config, nn.Join{Len: 2}, nn.Dense{8, 2})
	require.NoError(t, trainer.Fit(squares{}, rng, 3, 1e-2))
	assert.Len(t, lows, squares{}.Len())
	for _, drawn := range lows {
		assert.Len(t, drawn, 3)
	}
}

func TestPullFreesAProposalFromAVertex(t *testing.T) {
	data := supervised.Fixed{ // both intervals are far above the first proposal
		{X: []float32{1}, S: []float64{1, 6, -1, -4}, Target: []float64{5.5}},
		{X: []float32{1}, S: []float64{1, 6, -1, -5}, Target: []float64{5.5}},
	}
	for pull, want := range map[float64]float64{0: 5, 0.1: 5.5} {
		g := newCAffNet(t, guard.CAffNetConfig{Outputs: 1, Inequalities: 2, ZeroW: true})
		trainer, rng := newTrainer(t, supervised.Config{Guard: g, Pull: pull}, nn.Dense{8, 1})
		require.NoError(t, trainer.Fit(data, rng, 1000, 3e-2))
		assert.InDelta(t, want, predict(t, trainer, data)[0], 1e-2, "pull %v", pull)
	}
}

func TestPullActsOnEachProposalOfAProduct(t *testing.T) {
	interval := func() guard.Guard { return newCAffNet(t, guard.CAffNetConfig{Outputs: 1, Inequalities: 2}) }
	segment := guard.Polytope{Dim: 1, Vertices: 2}
	example := func(low float64) supervised.Example {
		return supervised.Example{X: []float32{1}, S: []float64{0, 10, 1, 6, -1, -low, 1, -low, -1, 6}, Target: []float64{8, 5.5, -5.5}}
	}
	data := supervised.Fixed{example(4), example(5)}
	trainer, rng := newTrainer(t, supervised.Config{Guard: guard.Product{segment, interval(), interval()}, Pull: 0.1}, nn.Dense{8, 6})
	require.NoError(t, trainer.Fit(data, rng, 1000, 3e-2))
	assert.InDeltaSlice(t, data[1].Target, predict(t, trainer, data), 1e-2)

	_, err := supervised.New(nn.NewModel(rng, 1, nn.Vector(1), nn.Dense{2}), supervised.Config{Guard: segment, Pull: 0.1})
	assert.ErrorContains(t, err, "Pull needs a guard that corrects a proposal")
}

func TestDecayIsRidgeRegression(t *testing.T) {
	// (w + b − 3)² + (w² + b²)/2 is least at w = b = 1.2.
	data := supervised.Fixed{{X: []float32{1}, Target: []float64{3}}}
	trainer, rng := newTrainer(t, supervised.Config{Decay: 1}, nn.Dense{1})
	require.NoError(t, trainer.Fit(data, rng, 1000, 3e-2))
	assert.InDelta(t, 2.4, predict(t, trainer, data)[0], 1e-3)
}

func TestEpochDoesNotAllocate(t *testing.T) {
	var data supervised.Data = supervised.Fixed{{X: []float32{1}, S: []float64{0, 1}, Target: []float64{1}}}
	trainer, rng := newTrainer(t, supervised.Config{Guard: guard.Polytope{Dim: 1, Vertices: 2}}, nn.Dense{8, 2})
	var err error
	assert.Zero(t, testing.AllocsPerRun(3, func() { _, err = trainer.Epoch(data, rng, 1e-3) }))
	assert.NoError(t, err)
}

func TestErrors(t *testing.T) {
	g := newCAffNet(t, guard.CAffNetConfig{Outputs: 1, Inequalities: 2, ZeroW: true})
	fit := func(data ...supervised.Example) error {
		trainer, rng := newTrainer(t, supervised.Config{Guard: g}, nn.Dense{8, 1})
		return trainer.Fit(supervised.Fixed(data), rng, 2, 1e-3)
	}
	x, wide, target := []float32{1}, []float64{1, 9, -1, 9}, []float64{0}
	assert.ErrorIs(t, fit(supervised.Example{X: x, S: []float64{1, 0, -1, -1}, Target: target}), guard.ErrEmpty)
	assert.ErrorIs(t, fit(supervised.Example{X: x, S: wide, Target: []float64{math.NaN()}}), supervised.ErrDiverged)
	assert.EqualError(t, fit(supervised.Example{X: x}), "epoch 1: example 0: its S has 0 values, but the guard takes 4")
	assert.ErrorContains(t, fit(supervised.Example{S: wide}), "X has 0 values")
	assert.ErrorContains(t, fit(supervised.Example{X: x, S: wide}), "example 0: its Target has 0 values, but the output has 1")
	assert.ErrorContains(t, fit(supervised.Example{X: x, S: wide, Target: []float64{1, 2}}), "Target has 2 values")
	assert.ErrorContains(t, fit(), "no examples")

	_, err := supervised.New(nn.NewModel(rand.New(rand.NewPCG(1, 0)), 1, nn.Vector(1), nn.Dense{3}), supervised.Config{Guard: g})
	assert.EqualError(t, err, "supervised: the model has 3 outputs, but the guard takes 1")
}
