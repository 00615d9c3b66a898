package nn

import "github.com/headway/headway/nn/internal/kernel"

// maxNarrow is the most columns that are faster as dot products than as one
// matrix product.
const maxNarrow = 4

// minRounded is the fewest inputs of a layer whose outputs may come from bfloat16.
const minRounded = 128

// A workspace is what a pass allows its matrix products. The zero value allows nothing.
type workspace struct {
	scratch  *kernel.Scratch
	bfloat16 bool
}

// A dense is a view of one layer's part of a vector of parameters, or of their
// gradients.
//
// Kernels work along rows, so weights is in × out. A narrow layer is out × in
// instead, which wastes no lanes on a network's one or two outputs. A first
// layer is never narrow, as it would read the padding of the caller's input.
type dense struct {
	in, out int
	narrow  bool
	weights Matrix
	bias    []float32 // padded
}

// layOut returns a zero vector for layers of the given sizes, and their views.
func layOut(sizes []int) ([]float32, []dense) {
	layers := make([]dense, len(sizes)-1)
	total := 0
	for i := range layers {
		in, out := sizes[i], sizes[i+1]
		l := dense{in: in, out: out, narrow: out <= maxNarrow && i > 0 && i == len(layers)-1}
		l.weights = Matrix{Rows: in, Cols: out}
		if l.narrow {
			l.weights = Matrix{Rows: out, Cols: in}
		}
		l.weights.Stride = kernel.Stride(l.weights.Cols)
		total += l.weights.Rows*l.weights.Stride + kernel.Pad(out)
		layers[i] = l
	}
	vector := kernel.Alloc(total)
	rest := vector
	take := func(n int) []float32 {
		part := rest[:n:n]
		rest = rest[n:]
		return part
	}
	for i := range layers {
		l := &layers[i]
		l.weights.Data = take(l.weights.Rows * l.weights.Stride)
		l.bias = take(kernel.Pad(l.out))
	}
	return vector, layers
}

// weight is the weight from an input to an output.
func (l *dense) weight(out, in int) *float32 {
	if l.narrow {
		return &l.weights.Row(out)[in]
	}
	return &l.weights.Row(in)[out]
}

// forward sets y to the layer's outputs. Only a last layer is narrow, and it
// has no ReLU.
func (l *dense) forward(y, x *Matrix, relu bool, w workspace) {
	if l.narrow {
		for j := range l.out {
			kernel.Dot(y, j, x, l.weights.Data[j*l.weights.Stride:], l.bias[j])
		}
		return
	}
	// Taking its address builds it in place. A copy would cost 5% of a prediction.
	p := &kernel.Product{C: *y, A: *x, B: l.weights, Bias: l.bias, ReLU: relu, Scratch: w.scratch, BFloat16: w.bfloat16 && l.in >= minRounded}
	p.Run()
}

// setGradient sets l, a view of gradients, from the layer's inputs and the
// gradient at its outputs.
func (l *dense) setGradient(x, dy Matrix, w workspace) {
	p := kernel.Product{C: l.weights, A: x, B: dy, TransposeA: true, Scratch: w.scratch, BFloat16: w.bfloat16}
	if l.narrow {
		p.A, p.B = dy, x
	}
	p.Run()
	kernel.SumRows(l.bias, dy)
}

// backward sets dx to the gradient at the layer's inputs, zero where gate is
// not positive. It overwrites transposed, which is out × in.
func (l *dense) backward(dx, dy Matrix, gate []float32, transposed Matrix, w workspace) {
	p := kernel.Product{C: dx, A: dy, B: l.weights, Gate: gate, Scratch: w.scratch, BFloat16: w.bfloat16}
	if !l.narrow {
		kernel.Transpose(transposed, l.weights)
		p.B = transposed
	}
	p.Run()
}
