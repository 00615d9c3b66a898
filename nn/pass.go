package nn

import "github.com/headway/headway/nn/internal/kernel"

// A Pass runs a network forward and backward on batches. The matrices and
// vectors that it returns are its own, and last until the call is repeated.
type Pass struct {
	net *Network
	// values[i] is the input of layer i, and the last is the output. The first
	// is the caller's.
	values []Matrix
	// deltas[i] is the loss's gradient at values[i], before any ReLU. The last
	// is the caller's.
	deltas     []Matrix
	transposed []Matrix // room for each layer's weights
	gradient   []float32
	gradients  []dense // views of gradient
	work       workspace
}

// NewPass returns a pass for batches of up to rows samples. It sees later
// changes to the network's parameters.
func (n *Network) NewPass(rows int) *Pass {
	p := &Pass{net: n, values: make([]Matrix, len(n.sizes)), deltas: make([]Matrix, len(n.sizes))}
	for i, l := range n.layers {
		p.values[i+1] = NewMatrix(rows, l.out)
		p.deltas[i] = NewMatrix(rows, l.in)
		p.transposed = append(p.transposed, NewMatrix(l.out, l.in))
	}
	p.work.scratch = new(kernel.Scratch)
	p.gradient, p.gradients = layOut(n.sizes)
	return p
}

// AllowBFloat16 lets the pass round the factors of its large matrix products to
// bfloat16, which keeps 8 significant bits. Sums and parameters stay float32.
// Gradients are noisy anyway, but outputs need precision: Forward rounds only in
// layers of 128 or more inputs, where the errors average out.
//
// It has an effect only where it nearly doubles those products' speed: on AMD
// processors since Zen 4, with widths that are multiples of 32.
func (p *Pass) AllowBFloat16() { p.work.bfloat16 = true }

// Forward returns the network's output for each row of x. The backward methods
// read x again, so it must not change before them.
func (p *Pass) Forward(x Matrix) Matrix {
	p.values[0] = x
	for i := range p.net.layers {
		p.values[i+1].Rows, p.deltas[i].Rows = x.Rows, x.Rows
	}
	return p.net.forward(p.values, p.work)
}

// forward fills values[1:] from values[0], and returns the last.
func (n *Network) forward(values []Matrix, w workspace) Matrix {
	for i := range n.layers {
		n.layers[i].forward(&values[i+1], &values[i], i < len(n.layers)-1, w)
	}
	return values[len(n.layers)]
}

// Backward takes a loss's gradient at the outputs of the last Forward, and
// carries it back through the layers. [Pass.Gradient] and [Pass.InputGradient]
// then give what is wanted of it; dy must not change before them.
func (p *Pass) Backward(dy Matrix) {
	last := len(p.net.layers)
	p.deltas[last] = dy
	for i := last - 1; i > 0; i-- {
		p.net.layers[i].backward(p.deltas[i], p.deltas[i+1], p.values[i].Data, p.transposed[i], p.work)
	}
}

// Gradient returns the gradient of the last Backward's loss with respect to
// the parameters, summed over the batch and laid out like [Network.Params].
func (p *Pass) Gradient() []float32 {
	for i := range p.gradients {
		p.gradients[i].setGradient(p.values[i], p.deltas[i+1], p.work)
	}
	return p.gradient
}

// InputGradient returns the gradient of the last Backward's loss with respect
// to each row of the input. Columns before from are of no interest to the
// caller, and hold anything.
func (p *Pass) InputGradient(from int) Matrix {
	l, dx := &p.net.layers[0], &p.deltas[0]
	if l.in-from > maxNarrow {
		l.backward(*dx, p.deltas[1], nil, p.transposed[0], p.work)
		return *dx
	}
	for j := from; j < l.in; j++ {
		kernel.Dot(dx, j, &p.deltas[1], l.weights.Data[j*l.weights.Stride:], 0)
	}
	return *dx
}

// A Predictor runs a network on one input at a time. It is small, so give each
// goroutine its own.
type Predictor struct {
	net     *Network
	values  []Matrix
	scratch kernel.Scratch
}

// NewPredictor returns a predictor that sees later changes to the network's
// parameters.
func (n *Network) NewPredictor() *Predictor {
	p := &Predictor{net: n}
	for _, size := range n.sizes {
		p.values = append(p.values, NewMatrix(1, size))
	}
	return p
}

// Predict returns the network's output, which lasts until the next call.
func (p *Predictor) Predict(x []float32) []float32 {
	if len(x) != p.net.Inputs() {
		panic("nn: mismatched sizes")
	}
	copy(p.values[0].Data, x)
	return p.net.forward(p.values, workspace{scratch: &p.scratch}).Row(0)
}
