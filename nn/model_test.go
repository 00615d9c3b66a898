package nn_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

// convolve is the definition, for one output pixel, on an image with constant
// channels g appended.
func convolve(image, g []float32, in nn.Shape, c nn.Conv, l nn.Layer, row, col, filter int) float64 {
	sum, weights := float64(l.Bias[filter]), l.Weights[filter]
	for k, weight := range weights {
		channels := in.Channels + len(g)
		channel := k % channels
		y, x := row*c.Stride+k/channels/c.Size-c.Size/2, col*c.Stride+k/channels%c.Size-c.Size/2
		switch {
		case y < 0 || y >= in.Height || x < 0 || x >= in.Width:
		case channel < in.Channels:
			sum += float64(weight * image[(y*in.Width+x)*in.Channels+channel])
		default:
			sum += float64(weight * g[channel-in.Channels])
		}
	}
	return max(0, sum)
}

func TestConvolutionMatchesItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 40 {
		in := nn.Shape{Height: 1 + rng.IntN(7), Width: 1 + rng.IntN(7), Channels: 1 + rng.IntN(4)}
		c := nn.Conv{Filters: 1 + rng.IntN(20), Size: 1 + 2*rng.IntN(3), Stride: 1 + rng.IntN(3)}
		model := nn.NewModel(rng, 4, in, nn.Join{Len: 2}, c)
		x, g := gaussianMatrix(rng, 3, in.Len()), gaussianMatrix(rng, 3, 2)
		y, layer := model.Forward(x, g), model.Networks()[0].Layers()[0]
		require.Equal(t, 3, y.Rows)
		for i := range y.Rows {
			var want []float64
			for row := 0; row*c.Stride < in.Height; row++ {
				for col := 0; col*c.Stride < in.Width; col++ {
					for filter := range c.Filters {
						want = append(want, convolve(x.Row(i), g.Row(i), in, c, layer, row, col, filter))
					}
				}
			}
			require.InDeltaSlice(t, want, y.Row(i), 1e-5, "%+v on %+v", c, in)
		}
	}
}

func TestModelGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	in := nn.Shape{Height: 5, Width: 4, Channels: 2}
	model := nn.NewModel(rng, 3, in,
		nn.Conv{Filters: 3, Size: 3}, nn.Join{Len: 2}, nn.Conv{Filters: 5, Size: 3, Stride: 2},
		nn.Dense{6}, nn.ReLU{}, nn.Join{Len: 2}, nn.Parallel{nn.Dense{7, 2}, nn.Dense{3}})
	x, g, dy := gaussianMatrix(rng, 2, in.Len()), gaussianMatrix(rng, 2, 2), gaussianMatrix(rng, 2, 5)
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
		centre := loss()
		model.Backward(dy)
		gradient, params := append([]float32(nil), model.Gradient(k)...), net.Params()
		checked := 0
		for j, p := range params {
			if p == 0 { // padding
				continue
			}
			const step = 1e-2
			params[j] = p + step
			above := (loss() - centre) / step
			params[j] = p - step
			below := (centre - loss()) / step
			params[j] = p
			// The loss is piecewise linear, so equal slopes mean that no kink is near.
			if above-below < 1e-4 && below-above < 1e-4 {
				require.InDelta(t, above, gradient[j], 2e-4, "network %d, parameter %d", k, j)
				if gradient[j] != 0 {
					checked++
				}
			}
		}
		assert.Greater(t, checked, 10, "network %d", k)
	}
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		model.Forward(x, g)
		model.Backward(dy)
	}))
}
