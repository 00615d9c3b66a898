package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/nn/internal/kernel"
)

// Conv is a stage that convolves an image with square filters, and applies a
// ReLU. The image is padded with zeros, so each side of the output is the
// input's divided by Stride, rounded up.
//
// It is fastest where the channels are multiples of 16.
type Conv struct {
	Filters int  `json:"filters"`         // channels of the output
	Size    int  `json:"size"`            // side of a filter; odd
	Stride  int  `json:"stride,omitzero"` // 0 means 1
	Linear  bool `json:"linear,omitzero"` // leave out the ReLU
}

type convStage struct {
	Conv
	ahead, back *wiring
	layer       *dense
	flipped     Matrix // each tap's weights transposed, in the order of Conv.slot
	x, y, dx    Matrix
	dSums       Matrix // the gradient before the ReLU

	params    []float32 // the gradient of the parameters
	dLayer    *dense    // a view of it
	pixelSums []float32 // of dSums, over the batch
}

func (c Conv) plan(b *builder, in Shape) (Shape, func() stage) {
	const maxSide = 1 << 10
	if !b.check(c.Filters > 0 && c.Size%2 == 1 && c.Stride >= 0 && max(c.Size, c.Stride) <= maxSide, "no convolution is %+v", c) {
		return in, nil
	}
	c.Stride = max(1, c.Stride)
	out := Shape{(in.Height + c.Stride - 1) / c.Stride, (in.Width + c.Stride - 1) / c.Stride, c.Filters}
	i := b.want(newFilters, c.Size*c.Size*in.Channels, c.Filters)
	return out, func() stage {
		params, layers := layOut(b.networks[i].sizes)
		s := &convStage{
			Conv: c, layer: &b.networks[i].layers[0], flipped: NewMatrix(c.Size*c.Size*c.Filters, in.Channels),
			y: b.matrix(out), dSums: b.matrix(out), dx: b.matrix(in),
			params: params, dLayer: &layers[0], pixelSums: kernel.Alloc(kernel.Pad(out.Len())),
		}
		s.ahead, s.back = c.wirings(in, out)
		b.gradients[i] = s.gradient
		return s
	}
}

// newFilters starts uniform within ±2/√n. At New's range a signal would fade
// from one convolution to the next.
func newFilters(rng *rand.Rand, sizes ...int) *Network {
	n := New(rng, sizes...)
	for j := range n.params {
		n.params[j] *= 2
	}
	return n
}

func (c Conv) wirings(in, out Shape) (ahead, back *wiring) {
	ahead = wiring{from: in, to: out, fromStep: c.Stride, toStep: 1, tapStep: c.Size}.wire(c.Size,
		func(y int) span { return c.inputs(y, in.Height) },
		func(x int) span { return c.inputs(x, in.Width) })
	back = wiring{from: out, to: in, fromStep: 1, toStep: c.Stride, tapStep: -c.Stride * c.Size}.wire(c.Size,
		func(y int) span { return c.outputs(y, out.Height) },
		func(x int) span {
			s := c.outputs(x, out.Width)
			return span{s.pixel, c.slot(s.tap), s.n}
		})
	return ahead, back
}

// inputs returns the input pixels that an output pixel reads.
func (c Conv) inputs(output, length int) span {
	start := output*c.Stride - c.Size/2
	first := max(0, start)
	return span{first, first - start, min(length, start+c.Size) - first}
}

// outputs returns the output pixels that read an input pixel: none, if the stride
// passes over it. From one to the next, the tap falls by the stride.
func (c Conv) outputs(input, length int) span {
	half := c.Size / 2
	first, last := (max(0, input-half)+c.Stride-1)/c.Stride, min(length-1, (input+half)/c.Stride)
	return span{first, input + half - first*c.Stride, last - first + 1}
}

// slot orders the taps of a line so that those of an outputs span are adjacent:
// by their remainder over the stride, and then falling.
func (c Conv) slot(tap int) int {
	phase := tap % c.Stride
	before := phase*(c.Size/c.Stride) + min(phase, c.Size%c.Stride)
	return before + (c.Size-1-tap)/c.Stride
}

func (s *convStage) forward(x, _ Matrix) Matrix {
	s.x = x
	y := s.y.Slice(0, x.Rows)
	s.ahead.walk(y, x, s.layer.weights, func(p *piece) {
		product := kernel.Product{C: p.to, A: p.from, B: p.weights, Bias: s.layer.bias[p.channel:], Accumulate: !p.first, ReLU: p.last && !s.Linear}
		product.Run()
	})
	return y
}

func (s *convStage) backward(dy Matrix, toInput bool) Matrix {
	dSums, dx := s.dSums.Slice(0, dy.Rows), s.dx.Slice(0, dy.Rows)
	if s.Linear {
		copyRows(dSums, dy)
	} else {
		kernel.Gate(dSums, dy, s.y.Slice(0, dy.Rows))
	}
	if !toInput {
		return Matrix{}
	}
	channels := s.flipped.Cols
	for tap := range s.Size * s.Size {
		slot := tap - tap%s.Size + s.slot(tap%s.Size)
		kernel.Transpose(s.flipped.Slice(slot*s.Filters, (slot+1)*s.Filters), s.layer.weights.Slice(tap*channels, (tap+1)*channels))
	}
	s.back.walk(dx, dSums, s.flipped, func(p *piece) {
		product := kernel.Product{C: p.to, A: p.from, B: p.weights, Accumulate: !p.first}
		product.Run()
	})
	return dx
}

func (s *convStage) gradient() []float32 {
	clear(s.params)
	dSums, weights := s.dSums.Slice(0, s.x.Rows), s.dLayer.weights
	s.ahead.walk(dSums, s.x, weights, func(p *piece) {
		product := kernel.Product{C: p.weights, A: p.from, B: p.to, TransposeA: true, Accumulate: true}
		product.Run()
	})
	for i := range weights.Rows { // the padding has summed the next pixel's gradient
		clear(weights.Data[i*weights.Stride:][s.Filters:weights.Stride])
	}
	kernel.SumRows(s.pixelSums, dSums)
	for pixel := range slices.Chunk(s.pixelSums[:dSums.Cols], s.Filters) {
		for j, sum := range pixel {
			s.dLayer.bias[j] += sum
		}
	}
	return s.params
}
