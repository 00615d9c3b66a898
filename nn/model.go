package nn

import (
	"fmt"
	"math/rand/v2"
)

// A Shape is the size of an image. A sample fills one row of a [Matrix]: line
// by line, pixel by pixel, channel by channel. A vector is a single pixel.
type Shape struct {
	Height   int `json:"height"`
	Width    int `json:"width"`
	Channels int `json:"channels"`
}

// Vector is the shape of n plain numbers.
func Vector(n int) Shape { return Shape{1, 1, n} }

// Len is the number of values in a sample.
func (s Shape) Len() int { return s.Height * s.Width * s.Channels }

func (s Shape) pixels() int { return s.Height * s.Width }

// A Stage describes a part of a [Model]: [Conv], [Dense], [ReLU], [Norm], [Join],
// or a [Chain], [Residual] or [Parallel] of others.
type Stage interface {
	// plan checks the stage and returns its output's shape. It allocates nothing
	// large: build does, once the whole model is known to be sound.
	plan(b *builder, in Shape) (out Shape, build func() stage)
	saved() savedStage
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
	input     Shape
	stages    []savedStage
	dims      ModelDims
	networks  []*Network
	gradients []func() []float32 // of each network
	x         Matrix
	rows      int // of the last Forward
	chain     stage
}

// ModelDims holds the sizes of a model's matrices.
type ModelDims struct {
	Rows       int // the most samples in a batch
	In, G, Out int // columns of the input, the joined vector and the output
}

// NewModel returns a random model for batches of up to rows samples. It panics
// if the stages do not fit together.
func NewModel(rng *rand.Rand, rows int, input Shape, stages ...Stage) *Model {
	b := newBuilder(rows, input, stages)
	if b.err != nil {
		panic(fmt.Sprint("nn: ", b.err))
	}
	networks := make([]*Network, len(b.wanted))
	for i, want := range b.wanted {
		networks[i] = want.start(rng, want.sizes...)
	}
	return b.finish(networks)
}

// Dims returns the sizes of the model's matrices.
func (m *Model) Dims() ModelDims { return m.dims }

// Networks returns the networks that hold all the model's parameters, in the
// order of its stages. A convolution is a network of one layer, for one patch.
// A [Norm] is one with a single input, whose weights are the gains.
func (m *Model) Networks() []*Network { return m.networks }

// Forward returns the output for each row of x and g, which lasts until the
// next call. A model without a [Join] ignores g.
func (m *Model) Forward(x, g Matrix) Matrix {
	if x.Cols != m.dims.In || x.Rows > m.dims.Rows || m.dims.G > 0 && (g.Cols != m.dims.G || g.Rows != x.Rows) {
		panic("nn: mismatched sizes")
	}
	m.rows = x.Rows
	return m.chain.forward(copyRows(m.x, x), g)
}

// Backward carries a loss's gradient back from the outputs of the last Forward.
// dy must not change before the calls of [Model.Gradient].
func (m *Model) Backward(dy Matrix) {
	if dy.Rows == 0 || dy.Rows != m.rows || dy.Cols != m.dims.Out {
		panic("nn: mismatched sizes")
	}
	m.chain.backward(dy, false)
}

// Gradient returns the gradient of the last Backward's loss with respect to
// the parameters of network i, as [Pass.Gradient] does.
func (m *Model) Gradient(i int) []float32 { return m.gradients[i]() }

// copyRows copies src to the first rows of dst, and returns those.
func copyRows(dst, src Matrix) Matrix {
	for i := range src.Rows {
		copy(dst.Row(i), src.Row(i))
	}
	return dst.Slice(0, src.Rows)
}
