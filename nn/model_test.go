package nn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/nn"
)

func gaussianMatrix(rng *rand.Rand, rows, cols int) nn.Matrix {
	m := nn.NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(rng.NormFloat64())
		}
	}
	return m
}

func TestJoinAppendsToEveryPixel(t *testing.T) {
	model := nn.NewModel(nil, 1, nn.Shape{Height: 1, Width: 2, Channels: 2}, nn.Join{Len: 1})
	x, g := nn.NewMatrix(1, 4), nn.NewMatrix(1, 1)
	copy(x.Row(0), []float32{1, 2, 3, 4})
	g.Row(0)[0] = 9
	assert.Equal(t, []float32{1, 2, 9, 3, 4, 9}, model.Forward(x, g).Row(0))
}

func TestBackwardRefusesAnotherSize(t *testing.T) {
	model := nn.NewModel(rand.New(rand.NewPCG(1, 0)), 3, smallImage, nn.Conv{Filters: 16, Size: 3})
	y := model.Forward(nn.NewMatrix(2, smallImage.Len()), nn.Matrix{})
	for _, dy := range []nn.Matrix{nn.NewMatrix(3, y.Cols), nn.NewMatrix(1, y.Cols), nn.NewMatrix(2, y.Cols+1)} {
		assert.PanicsWithValue(t, "nn: mismatched sizes", func() { model.Backward(dy) })
	}
}

func TestNormMatchesItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	model := nn.NewModel(rng, 2, nn.Shape{Height: 1, Width: 3, Channels: 20}, nn.Norm{})
	x := gaussianMatrix(rng, 2, 60)
	y := model.Forward(x, nn.Matrix{})
	for k := range 6 {
		var pixel []float64
		for _, v := range x.Row(k / 3)[k%3*20:][:20] {
			pixel = append(pixel, float64(v))
		}
		mean, deviation := stat.PopMeanStdDev(pixel, nil)
		for j, v := range pixel {
			assert.InDelta(t, (v-mean)/deviation, y.Row(k / 3)[k%3*20+j], 1e-4)
		}
	}
}

var (
	smallImage = nn.Shape{Height: 5, Width: 4, Channels: 2}
	everyStage = nn.Chain{
		nn.Conv{Filters: 3, Size: 3}, nn.Residual{nn.Conv{Filters: 4, Size: 1}, nn.Conv{Filters: 3, Size: 3, Linear: true}},
		nn.Join{Len: 2}, nn.Norm{}, nn.Conv{Filters: 5, Size: 3, Stride: 2}, nn.Dense{6}, nn.ReLU{}, nn.Join{Len: 2},
		nn.Parallel{nn.Dense{7, 2}, nn.Chain{nn.Residual{nn.Dense{8}}, nn.Norm{}, nn.Dense{3}}},
	}
)

// checkGradient compares up to 60 of each network's slopes with finite
// differences, on a batch that is not full.
func checkGradient(t *testing.T, rng *rand.Rand, model *nn.Model, step float64) {
	t.Helper()
	d := model.Dims()
	x, g, dy := gaussianMatrix(rng, d.Rows-1, d.In), gaussianMatrix(rng, d.Rows-1, d.G), gaussianMatrix(rng, d.Rows-1, d.Out)
	loss := func() (sum float64) {
		y := model.Forward(x, g)
		for i := range y.Rows {
			for j, v := range y.Row(i) {
				sum += float64(v) * float64(dy.Row(i)[j])
			}
		}
		return sum
	}
	for k, net := range model.Networks() {
		// Afterwards, only the padding is zero.
		net.Blend(nn.New(rng, net.Sizes()...), 0.3)
		centre := loss()
		model.Backward(dy)
		gradient, params := slices.Clone(model.Gradient(k)), net.Params()
		tried, checked := 0, 0
		for _, j := range rng.Perm(len(params)) {
			p := params[j]
			if p == 0 {
				require.Zero(t, gradient[j], "network %d, padding %d", k, j)
				continue
			}
			if tried++; tried > 60 {
				continue
			}
			params[j] = p + float32(step)
			above := (loss() - centre) / step
			params[j] = p - float32(step)
			below := (centre - loss()) / step
			params[j] = p
			if math.Abs(above-below) < 4e-3 { // no kink is near
				require.InDelta(t, (above+below)/2, gradient[j], 4e-3, "network %d, parameter %d", k, j)
				if math.Abs(above) > 0.01 {
					checked++
				}
			}
		}
		assert.Positive(t, checked, "network %d", k)
	}
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		model.Forward(x, g)
		model.Backward(dy)
		model.Gradient(0)
	}))
}

func TestModelGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	checkGradient(t, rng, nn.NewModel(rng, 3, smallImage, everyStage), 2e-3)
}
