package nn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/nn/internal/kernel"
)

// A Network is a stack of dense layers, with a ReLU after each but the last.
type Network struct {
	sizes  []int
	params []float32
	layers []dense // views of params
}

func newNetwork(sizes []int) *Network {
	if len(sizes) < 2 || slices.Min(sizes) < 1 {
		panic(fmt.Sprintf("nn: no network has the sizes %v", sizes))
	}
	n := &Network{sizes: slices.Clone(sizes)}
	n.params, n.layers = layOut(sizes)
	return n
}

// New returns a random network. The sizes are those of its input, its hidden
// layers and its output. A layer of n inputs starts uniform within ±1/√n.
func New(rng *rand.Rand, sizes ...int) *Network {
	n := newNetwork(sizes)
	for _, l := range n.layers {
		draw := func() float32 { return float32((2*rng.Float64() - 1) / math.Sqrt(float64(l.in))) }
		for out := range l.out {
			for in := range l.in {
				*l.weight(out, in) = draw()
			}
			l.bias[out] = draw()
		}
	}
	return n
}

// A Layer is a plain copy of one layer's parameters:
// output i is Bias[i] + Σⱼ Weights[i][j]·input[j].
type Layer struct {
	Weights [][]float32 `json:"weights"`
	Bias    []float32   `json:"bias"`
}

// FromLayers builds a network from a copy of its parameters. The layers must
// fit together and hold finite numbers.
func FromLayers(layers []Layer) (*Network, error) {
	if len(layers) == 0 || len(layers[0].Weights) == 0 {
		return nil, errors.New("the network has no weights")
	}
	sizes := []int{len(layers[0].Weights[0])}
	for i, l := range layers {
		if err := l.check(sizes[i]); err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
		sizes = append(sizes, len(l.Bias))
	}
	n := newNetwork(sizes)
	for i, l := range layers {
		copy(n.layers[i].bias, l.Bias)
		for out, row := range l.Weights {
			for in, w := range row {
				*n.layers[i].weight(out, in) = w
			}
		}
	}
	return n, nil
}

func (l Layer) check(inputs int) error {
	if inputs == 0 || len(l.Weights) == 0 {
		return errors.New("no weights")
	}
	if len(l.Bias) != len(l.Weights) {
		return fmt.Errorf("%d biases for %d rows of weights", len(l.Bias), len(l.Weights))
	}
	for i, row := range l.Weights {
		if len(row) != inputs {
			return fmt.Errorf("row %d has %d weights for %d inputs", i+1, len(row), inputs)
		}
		if !allFinite(row) || !allFinite(l.Bias[i:i+1]) {
			return fmt.Errorf("row %d holds a number that is not finite", i+1)
		}
	}
	return nil
}

func allFinite(values []float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return !finite.Is(float64(x)) })
}

// Layers returns a copy of the parameters.
func (n *Network) Layers() []Layer {
	layers := make([]Layer, len(n.layers))
	for i, l := range n.layers {
		layers[i] = Layer{Weights: make([][]float32, l.out), Bias: slices.Clone(l.bias[:l.out])}
		for out := range l.out {
			row := make([]float32, l.in)
			for in := range row {
				row[in] = *l.weight(out, in)
			}
			layers[i].Weights[out] = row
		}
	}
	return layers
}

// Sizes returns those of the input, the hidden layers and the output.
func (n *Network) Sizes() []int { return slices.Clone(n.sizes) }

// Inputs is the size of the network's input.
func (n *Network) Inputs() int { return n.sizes[0] }

// Outputs is the size of the network's output.
func (n *Network) Outputs() int { return n.sizes[len(n.sizes)-1] }

// Params returns the parameters themselves, as one vector for an optimiser or
// a checkpoint. Its layout depends only on the network's sizes, and includes
// padding that must stay zero.
func (n *Network) Params() []float32 { return n.params }

// Finite reports whether every parameter is a finite number.
func (n *Network) Finite() bool { return allFinite(n.params) }

// Clone returns an independent copy.
func (n *Network) Clone() *Network {
	c := newNetwork(n.sizes)
	copy(c.params, n.params)
	return c
}

// Blend moves each parameter the fraction rate of the way to that of src,
// which has the same sizes. Repeated, it keeps a moving average of src.
func (n *Network) Blend(src *Network, rate float64) {
	kernel.Blend(n.params, src.params, float32(rate))
}
