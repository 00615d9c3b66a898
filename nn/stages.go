package nn

import (
	"slices"

	"github.com/headway/headway/nn/internal/kernel"
)

// Dense is a stage of dense layers with the given sizes, and a ReLU after each
// but the last. It reads an image as one vector.
type Dense []int

type denseStage struct{ pass *Pass }

func (d Dense) plan(b *builder, in Shape) (Shape, func() stage) {
	if !b.check(len(d) > 0 && slices.Min(d) > 0, "no dense layers have the sizes %v", d) {
		return in, nil
	}
	for _, hidden := range d[:len(d)-1] {
		b.count(Vector(hidden))
	}
	i := b.want(New, append([]int{in.Len()}, d...)...)
	return Vector(d[len(d)-1]), func() stage {
		pass := b.networks[i].NewPass(b.dims.Rows)
		b.gradients[i] = pass.Gradient
		return denseStage{pass}
	}
}

func (s denseStage) forward(x, _ Matrix) Matrix { return s.pass.Forward(x) }

func (s denseStage) backward(dy Matrix, toInput bool) Matrix {
	s.pass.Backward(dy)
	if !toInput {
		return Matrix{}
	}
	return s.pass.InputGradient(0)
}

// ReLU is a stage that keeps positive values, and replaces the others by 0.
type ReLU struct{}

type reluStage struct{ y, dx Matrix }

func (ReLU) plan(b *builder, in Shape) (Shape, func() stage) {
	return in, func() stage { return reluStage{b.matrix(in), b.matrix(in)} }
}

func (s reluStage) forward(x, _ Matrix) Matrix {
	y := s.y.Slice(0, x.Rows)
	kernel.Gate(&y, &x, &x)
	return y
}

func (s reluStage) backward(dy Matrix, _ bool) Matrix {
	dx, y := s.dx.Slice(0, dy.Rows), s.y.Slice(0, dy.Rows)
	kernel.Gate(&dx, &dy, &y)
	return dx
}

// Join is a stage that appends the model's second input, g, to the channels of
// every pixel. So a vector grows by g, and an image by constant channels.
type Join struct {
	Len int `json:"len"` // of g; the same for every Join in a model
}

type joinStage struct {
	channels int // of the input
	joined   int // of the output
	pixels   int
	y, dx    Matrix
}

func (j Join) plan(b *builder, in Shape) (Shape, func() stage) {
	b.check(j.Len > 0 && (b.dims.G == 0 || b.dims.G == j.Len), "every Join of a model needs the same positive length")
	b.dims.G = j.Len
	out := Shape{in.Height, in.Width, in.Channels + j.Len}
	return out, func() stage { return joinStage{in.Channels, out.Channels, in.pixels(), b.matrix(out), b.matrix(in)} }
}

func (s joinStage) forward(x, g Matrix) Matrix {
	for i := range x.Rows {
		from, to, extra := x.Row(i), s.y.Row(i), g.Row(i)
		for p := range s.pixels {
			copy(to[p*s.joined:], from[p*s.channels:][:s.channels])
			copy(to[p*s.joined+s.channels:], extra)
		}
	}
	return s.y.Slice(0, x.Rows)
}

func (s joinStage) backward(dy Matrix, _ bool) Matrix {
	for i := range dy.Rows {
		from, to := dy.Row(i), s.dx.Row(i)
		for p := range s.pixels {
			copy(to[p*s.channels:][:s.channels], from[p*s.joined:])
		}
	}
	return s.dx.Slice(0, dy.Rows)
}
