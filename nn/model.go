package nn

import (
	"math/rand/v2"
	"slices"
)

// A Shape is the size of an image. A sample fills one row of a [Matrix]: line
// by line, pixel by pixel, channel by channel. A vector is a single pixel.
type Shape struct{ Height, Width, Channels int }

// Vector is the shape of n plain numbers.
func Vector(n int) Shape { return Shape{1, 1, n} }

// Len is the number of values in a sample.
func (s Shape) Len() int { return s.Height * s.Width * s.Channels }

// A Stage describes a part of a [Model]: [Conv], [Dense], [ReLU], [Join] or
// [Parallel].
type Stage interface {
	build(b *builder, in Shape) (stage, Shape)
}

// A stage is a Stage with its parameters and buffers.
type stage interface {
	forward(x, g Matrix) Matrix
	// backward takes the gradient at the output. If toInput, it returns the
	// gradient at the input.
	backward(dy Matrix, toInput bool) Matrix
}

// A Model is a chain of stages, with the buffers to train it. Beside its input
// it can take a second vector for each sample, where a [Join] puts it:
// ConstraintNet's g(s). It belongs to one goroutine.
type Model struct {
	stages   []stage
	networks []*Network
	passes   []*Pass
	dims     ModelDims
}

// ModelDims holds the sizes of a model's matrices.
type ModelDims struct {
	Rows       int // the most samples in a batch
	In, G, Out int // columns of the input, the joined vector and the output
}

type builder struct {
	*Model
	rng *rand.Rand
}

// NewModel returns a random model for batches of up to rows samples.
func NewModel(rng *rand.Rand, rows int, input Shape, stages ...Stage) *Model {
	b := &builder{&Model{dims: ModelDims{Rows: rows, In: input.Len()}}, rng}
	shape := input
	for _, spec := range stages {
		var s stage
		s, shape = spec.build(b, shape)
		b.stages = append(b.stages, s)
	}
	b.dims.Out = shape.Len()
	return b.Model
}

// add gives the model a new network, and returns its pass.
func (b *builder) add(rows int, sizes ...int) *Pass {
	net := New(b.rng, sizes...)
	b.networks, b.passes = append(b.networks, net), append(b.passes, net.NewPass(rows))
	return b.passes[len(b.passes)-1]
}

func (b *builder) matrix(s Shape) Matrix { return NewMatrix(b.dims.Rows, s.Len()) }

// Dims returns the sizes of the model's matrices.
func (m *Model) Dims() ModelDims { return m.dims }

// Networks returns the networks that hold all the model's parameters, in the
// order of its stages. A convolution is a network of one layer, for one patch.
func (m *Model) Networks() []*Network { return m.networks }

// Forward returns the output for each row of x and g, which lasts until the
// next call. A model without a [Join] ignores g.
func (m *Model) Forward(x, g Matrix) Matrix {
	if x.Cols != m.dims.In || x.Rows > m.dims.Rows || m.dims.G > 0 && (g.Cols != m.dims.G || g.Rows != x.Rows) {
		panic("nn: mismatched sizes")
	}
	for _, s := range m.stages {
		x = s.forward(x, g)
	}
	return x
}

// Backward carries a loss's gradient back from the outputs of the last Forward.
func (m *Model) Backward(dy Matrix) {
	for i, s := range slices.Backward(m.stages) {
		dy = s.backward(dy, i > 0)
	}
}

// Gradient returns the gradient of the last Backward's loss with respect to
// the parameters of network i, as [Pass.Gradient] does.
func (m *Model) Gradient(i int) []float32 { return m.passes[i].Gradient() }
