package nn_test

import (
	"fmt"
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

// anyChannels is on either side of a vector's width, and of a group of channels.
func anyChannels(rng *rand.Rand) int { return []int{1, 3, 16, 16, 17, 32, 67, 80}[rng.IntN(8)] }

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
	if c.Linear {
		return sum
	}
	return max(0, sum)
}

func TestConvolutionMatchesItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 40 {
		in := nn.Shape{Height: 1 + rng.IntN(7), Width: 1 + rng.IntN(14), Channels: 1 + rng.IntN(4)}
		c := nn.Conv{Filters: anyChannels(rng), Size: 1 + 2*rng.IntN(3), Stride: 1 + rng.IntN(3), Linear: rng.IntN(2) == 0}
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

// The first convolution's gradient checks what the second carries back.
func TestConvolutionGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	for range 40 {
		in := nn.Shape{Height: 1 + rng.IntN(7), Width: 1 + rng.IntN(14), Channels: 1 + rng.IntN(3)}
		first := nn.Conv{Filters: anyChannels(rng), Size: 1, Linear: true}
		second := nn.Conv{Filters: anyChannels(rng), Size: 1 + 2*rng.IntN(4), Stride: 1 + rng.IntN(4), Linear: true}
		checkGradient(t, rng, nn.NewModel(rng, 2+rng.IntN(2), in, first, second), 1) // the loss is linear in each parameter
	}
}

// BenchmarkConvolution times a forward and a backward pass. benchmarks/conv.py
// times the same in PyTorch.
func BenchmarkConvolution(b *testing.B) {
	for _, c := range []struct{ batch, side, channels, filters, size, stride, toInput int }{
		{24, 8, 32, 32, 3, 1, 1}, {32, 32, 16, 16, 3, 1, 1}, {32, 16, 32, 64, 3, 2, 1}, {16, 56, 64, 64, 3, 1, 1}, {1, 56, 64, 64, 3, 1, 1},
		{16, 14, 256, 256, 3, 1, 1}, {16, 28, 128, 512, 1, 1, 1}, {16, 112, 3, 64, 7, 2, 0}, {16, 112, 3, 64, 7, 2, 1},
	} {
		b.Run(fmt.Sprintf("%d-%d-%d-%d-%d-%d-%d", c.batch, c.side, c.channels, c.filters, c.size, c.stride, c.toInput), func(b *testing.B) {
			rng, in := rand.New(rand.NewPCG(1, 0)), nn.Shape{Height: c.side, Width: c.side, Channels: c.channels}
			// A model's first stage is not asked for its input's gradient, so an empty one may go first.
			stages := []nn.Stage{nn.Chain{}, nn.Conv{Filters: c.filters, Size: c.size, Stride: c.stride}}
			model := nn.NewModel(rng, c.batch, in, stages[1-c.toInput:]...)
			x, dy := gaussianMatrix(rng, c.batch, in.Len()), gaussianMatrix(rng, c.batch, model.Dims().Out)
			step := func() {
				model.Forward(x, nn.Matrix{})
				model.Backward(dy)
				model.Gradient(0)
			}
			step() // touches the buffers' pages
			for b.Loop() {
				step()
			}
		})
	}
}
