package nn

import (
	"fmt"
	"math/rand/v2"

	"github.com/headway/headway/nn/internal/kernel"
)

// maxValues limits what a model's stages put out for one batch. With their
// gradients, that is about 8 GiB.
const maxValues = 1 << 30

// A builder makes a Model in two steps, so that one from a file is checked
// before it takes memory.
type builder struct {
	*Model
	wanted []wantedNetwork
	values float64 // a float, so that absurd sizes cannot overflow
	build  func() stage
	err    error // the first
}

type wantedNetwork struct {
	sizes []int
	start func(rng *rand.Rand, sizes ...int) *Network
}

func newBuilder(rows int, input Shape, stages Chain) *builder {
	b := &builder{Model: &Model{input: input, dims: ModelDims{Rows: rows, In: input.Len()}}}
	b.check(rows > 0, "a batch needs a row")
	b.count(input)
	out, build := b.plan(stages, input)
	b.dims.Out, b.build, b.stages = out.Len(), build, saveStages(stages)
	return b
}

// check records a fault unless ok, and reports whether there has been none.
func (b *builder) check(ok bool, format string, args ...any) bool {
	if !ok && b.err == nil {
		b.err = fmt.Errorf(format, args...)
	}
	return b.err == nil
}

// count charges a batch of the shape to the model's limit.
func (b *builder) count(s Shape) {
	b.check(min(s.Height, s.Width, s.Channels) > 0, "the shape %+v is empty", s)
	b.charge(float64(b.dims.Rows) * float64(s.Height) * float64(s.Width) * float64(max(s.Channels, kernel.Block)))
}

func (b *builder) charge(values float64) {
	b.values += values
	b.check(b.values <= maxValues, "a batch of %d needs over %d values", b.dims.Rows, maxValues)
}

func (b *builder) plan(s Stage, in Shape) (Shape, func() stage) {
	if b.err != nil {
		return in, nil
	}
	out, build := s.plan(b, in)
	b.count(out)
	return out, build
}

// want asks for a network, and returns the index that it will have.
func (b *builder) want(start func(*rand.Rand, ...int) *Network, sizes ...int) int {
	b.wanted = append(b.wanted, wantedNetwork{sizes, start})
	return len(b.wanted) - 1
}

// finish builds the model around the networks that were asked for.
func (b *builder) finish(networks []*Network) *Model {
	b.networks, b.gradients = networks, make([]func() []float32, len(networks))
	b.x, b.chain = b.matrix(b.input), b.build()
	return b.Model
}

func (b *builder) matrix(s Shape) Matrix { return newBatch(b.dims.Rows, s) }

// newBatch returns room for so many images. A spare block ends each row, so that a
// convolution may take any columns of it, with their padding.
func newBatch(rows int, s Shape) Matrix { return NewMatrix(rows, s.Len()+kernel.Block).Left(s.Len()) }
