package nn

import (
	"math/rand/v2"

	"github.com/headway/headway/nn/internal/kernel"
)

// Conv is a stage that convolves an image with square filters, and applies a
// ReLU. The image is padded with zeros, so each side of the output is the
// input's divided by Stride, rounded up.
//
// It is fastest where the channels are multiples of 16. It uses Winograd's
// algorithm where that is faster, which depends on the model's batch size too,
// and changes the results in rounding only: by about 1e-5 of the largest.
// A large batch is shared among the cores; their number changes no result.
type Conv struct {
	Filters int  `json:"filters"`         // channels of the output
	Size    int  `json:"size"`            // side of a filter; odd
	Stride  int  `json:"stride,omitzero"` // 0 means 1
	Linear  bool `json:"linear,omitzero"` // leave out the ReLU
}

func (c Conv) plan(b *builder, in Shape) (Shape, func() stage) {
	const maxSide = 1 << 10
	if !b.check(c.Filters > 0 && c.Size%2 == 1 && c.Stride >= 0 && max(c.Size, c.Stride) <= maxSide, "no convolution is %+v", c) {
		return in, nil
	}
	c.Stride = max(1, c.Stride)
	b.charge(float64(c.Size*c.Size) * float64(in.Width+c.Size) * float64(in.Channels)) // one line of patches
	i := b.want(newFilters, c.Size*c.Size*in.Channels, c.Filters)
	return c.output(in), func() stage {
		rows := b.dims.Rows
		tile := c.fastestTile(rows, in)
		s := newConvStage(c, b.networks[i], rows, in, tile, c.shards(rows, in, tile))
		b.gradients[i] = func() []float32 { return s.gradient }
		return s
	}
}

func (c Conv) output(in Shape) Shape {
	return Shape{ceilDiv(in.Height, c.Stride), ceilDiv(in.Width, c.Stride), c.Filters}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// newFilters starts uniform within ±2/√n. At New's range a signal would fade
// from one convolution to the next.
func newFilters(rng *rand.Rand, sizes ...int) *Network {
	n := New(rng, sizes...)
	for j := range n.params {
		n.params[j] *= 2
	}
	return n
}

// points is the number that Winograd's algorithm needs for output tiles of the given side.
func (c Conv) points(tile int) int { return tile + ceilDiv(c.Size, c.Stride) - 1 }

// largestTile is the greatest side of an output tile. A side of 1 means plain patches.
func (c Conv) largestTile() int {
	const maxStride = 4 // the filters' transform grows with its fourth power
	if c.Size <= c.Stride || c.Stride > maxStride {
		return 1
	}
	return max(1, maxPoints+1-c.points(1))
}

func (c Conv) fastestTile(rows int, in Shape) int {
	best := 1
	for tile := 2; tile <= c.largestTile(); tile++ {
		if c.cost(rows, in, tile) < c.cost(rows, in, best) {
			best = tile
		}
	}
	return best
}

// shards is the number of parts of a batch that are worth a goroutine and a gradient of their own.
func (c Conv) shards(rows int, in Shape, tile int) int {
	const most, leastCost = 16, 1 << 20 // about 0.1 ms
	n := 1
	// Summing the gradients costs more as their number grows, and so must the tiles in each.
	for 2*n <= min(rows, most) && 128*n*n <= c.tiles(rows, in, tile) && float64(2*n*leastCost) <= c.cost(rows, in, tile) {
		n *= 2
	}
	return n
}

// tiles is the number in a batch.
func (c Conv) tiles(rows int, in Shape, tile int) int {
	return rows * ceilDiv(in.Height, tile*c.Stride) * ceilDiv(in.Width, tile*c.Stride)
}

// cost estimates the time for a batch, forward and backward, in multiply-adds of a block
// within a large product. Its weights were fitted to BenchmarkConvolution.
func (c Conv) cost(rows int, in Shape, tile int) float64 {
	const perCopy, perTransform, perWeight = 3, 1.6, 60 // the last for traffic to memory
	blocks := func(n int) float64 { return float64(ceilDiv(n, kernel.Block)) }
	tiles := float64(c.tiles(rows, in, tile))
	size, channels, filters := float64(c.Size), float64(in.Channels), blocks(c.Filters)
	if tile == 1 {
		return 3 * tiles * (size*size*channels*filters + perCopy*size*blocks(c.Size*in.Channels))
	}
	m, p, s := float64(tile), float64(c.points(tile)), float64(c.Stride)
	u := p * p * s * s * channels * filters
	input := p * p * s * (m*s*channels/kernel.Block + p*blocks(c.Stride*in.Channels))
	output := p * m * (m + p) * filters
	return tiles*(3*u+perTransform*(3*input+2*output)) + u*(2*size*size+perWeight)
}
