package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eachTerm is the definition: output value y sums input value x times weight k of a filter.
func eachTerm(c Conv, in Shape, visit func(y, x, filter, k int)) {
	y := 0
	for row := 0; row < in.Height; row += c.Stride {
		for col := 0; col < in.Width; col += c.Stride {
			for filter := range c.Filters {
				for tap := range c.Size * c.Size {
					i, j := row+tap/c.Size-c.Size/2, col+tap%c.Size-c.Size/2
					for channel := 0; 0 <= i && i < in.Height && 0 <= j && j < in.Width && channel < in.Channels; channel++ {
						visit(y, (i*in.Width+j)*in.Channels+channel, filter, tap*in.Channels+channel)
					}
				}
				y++
			}
		}
	}
}

// requireClose allows for rounding, in proportion to the largest value, and wants zeros in the padding.
func requireClose(t *testing.T, want []float64, padded []float32, what string) {
	t.Helper()
	tolerance := 3e-5 * max(1, slices.Max(want), -slices.Min(want))
	for j, got := range padded {
		if j >= len(want) && got != 0 || j < len(want) && !(math.Abs(float64(got)-want[j]) <= tolerance) {
			t.Fatalf("%s: value %d of %d is %v, not %v", what, j, len(want), got, want[min(j, len(want)):min(j+1, len(want))])
		}
	}
}

// checkConv compares a stage's output and gradients for a batch with sums in float64.
func checkConv(t *testing.T, rng *rand.Rand, s *convStage, c Conv, in Shape, filters *Network, rows int) {
	t.Helper()
	x, dy := copyRows(newBatch(rows, in), randomBatch(rng, rows, in.Len())), randomBatch(rng, rows, c.output(in).Len())
	y := s.forward(x, Matrix{})
	s.backward(dy, rng.IntN(2) == 0) // the second must not depend on it
	dx := s.backward(dy, true)

	layer := filters.Layers()[0]
	depth := len(layer.Weights[0])
	dWeights, dBias := make([]float64, c.Filters*depth), make([]float64, c.Filters)
	for n := range rows {
		xs, wantY, wantDx, dSums := x.Row(n), make([]float64, y.Cols), make([]float64, x.Cols), make([]float64, y.Cols)
		for j := range wantY {
			wantY[j] = float64(layer.Bias[j%c.Filters])
			if c.Linear || y.Row(n)[j] > 0 {
				dSums[j] = float64(dy.Row(n)[j])
			}
			dBias[j%c.Filters] += dSums[j]
		}
		eachTerm(c, in, func(j, i, filter, k int) {
			wantY[j] += float64(layer.Weights[filter][k]) * float64(xs[i])
			wantDx[i] += float64(layer.Weights[filter][k]) * dSums[j]
			dWeights[filter*depth+k] += float64(xs[i]) * dSums[j]
		})
		for j := 0; !c.Linear && j < len(wantY); j++ {
			wantY[j] = max(0, wantY[j])
		}
		requireClose(t, wantY, y.Slice(n, n+1).Data, "y")
		requireClose(t, wantDx, dx.Slice(n, n+1).Data, "dx")
	}
	want := make([]float64, s.dLayer.weights.Rows*s.dLayer.weights.Stride)
	for j, sum := range dWeights {
		want[j%depth*s.dLayer.weights.Stride+j/depth] = sum
	}
	requireClose(t, want, s.dLayer.weights.Data, "weights' gradient")
	requireClose(t, dBias, s.dLayer.bias, "bias's gradient")
}

func TestConvolutionMatchesItsDefinitionWithEveryTile(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	channels := func() int { return []int{1, 3, 8, 16, 16, 17, 32, 67}[rng.IntN(8)] }
	trials := 80
	if testing.Short() {
		trials = 35 // each size with each stride
	}
	for trial := range trials {
		in := Shape{1 + rng.IntN(12), 1 + rng.IntN(12), channels()}
		c := Conv{Filters: channels(), Size: []int{1, 3, 3, 5, 7}[trial%5], Stride: []int{1, 1, 2, 2, 3, 4, 5}[trial%7], Linear: rng.IntN(2) == 0}
		filters := newFilters(rng, c.Size*c.Size*in.Channels, c.Filters)
		for tile := 1; tile <= c.largestTile(); tile++ {
			t.Run(fmt.Sprint(c, in, tile), func(t *testing.T) {
				s := newConvStage(c, filters, 2, in, tile, 1+trial%2)
				checkConv(t, rng, s, c, in, filters, 2)
				checkConv(t, rng, s, c, in, filters, 1)
			})
		}
	}
}

func TestConvolutionOfALargeBatchGoesInParts(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	c, in := Conv{Filters: 3, Size: 3, Stride: 1}, Shape{35, 29, 9}
	filters := newFilters(rng, 9*in.Channels, c.Filters)
	for _, tile := range []int{1, 4} {
		for _, rows := range []int{6, 24} {
			s := newConvStage(c, filters, rows, in, tile, rows/3)
			require.Less(t, s.shards[1].bands, 3*s.shards[1].in.down)
			require.Equal(t, rows == 6, s.shards[1].keepsV)
			checkConv(t, rng, s, c, in, filters, 5)
		}
	}
}

func TestShardsAllocateNothing(t *testing.T) {
	rng, in := rand.New(rand.NewPCG(3, 0)), Shape{32, 32, 16}
	model := NewModel(rng, 16, in, Conv{Filters: 16, Size: 3})
	require.Greater(t, len(model.chain.(chainStage)[0].(*convStage).shards), 1)
	x := randomBatch(rng, 16, in.Len())
	assert.Zero(t, testing.AllocsPerRun(10, func() { model.Backward(model.Forward(x, Matrix{})) }))
}

func TestWinogradIsChosenWhereItPays(t *testing.T) {
	c := Conv{Filters: 64, Size: 3, Stride: 1}
	assert.Equal(t, 4, c.fastestTile(16, Shape{56, 56, 64}))
	assert.Equal(t, 1, c.fastestTile(16, Shape{56, 56, 1}), "the transforms cost more than the products")
	assert.Equal(t, 1, c.fastestTile(1, Shape{2, 2, 64}), "the filters' transform does")
}

// BenchmarkConvolution times a forward and a backward pass. benchmarks/conv.py
// times the same in PyTorch.
func BenchmarkConvolution(b *testing.B) {
	for _, c := range []struct{ batch, side, channels, filters, size, stride, toInput int }{
		{24, 8, 32, 32, 3, 1, 1}, {32, 32, 16, 16, 3, 1, 1}, {16, 56, 64, 64, 3, 1, 1}, {1, 56, 64, 64, 3, 1, 1}, {16, 14, 256, 256, 3, 1, 1},
		{8, 7, 512, 512, 3, 1, 1}, {32, 28, 32, 64, 5, 1, 1}, {32, 16, 32, 64, 3, 2, 1}, {8, 28, 128, 256, 3, 2, 1}, {16, 28, 128, 512, 1, 1, 1},
		{24, 32, 1, 16, 5, 2, 0}, {32, 32, 3, 32, 3, 1, 0}, {16, 112, 3, 64, 7, 2, 0}, {16, 112, 3, 64, 7, 2, 1},
	} {
		b.Run(fmt.Sprintf("%d-%d-%d-%d-%d-%d-%d", c.batch, c.side, c.channels, c.filters, c.size, c.stride, c.toInput), func(b *testing.B) {
			rng, in := rand.New(rand.NewPCG(1, 0)), Shape{c.side, c.side, c.channels}
			// A model's first stage is not asked for its input's gradient, so an empty one may go first.
			stages := []Stage{Chain{}, Conv{Filters: c.filters, Size: c.size, Stride: c.stride}}
			model := NewModel(rng, c.batch, in, stages[1-c.toInput:]...)
			x, dy := randomBatch(rng, c.batch, in.Len()), randomBatch(rng, c.batch, model.Dims().Out)
			step := func() {
				model.Forward(x, Matrix{})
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
