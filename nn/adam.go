package nn

import (
	"math"

	"github.com/headway/headway/nn/internal/kernel"
)

// Adam's usual settings (Kingma and Ba, 2015).
const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
)

// Adam is the Adam optimiser for one vector of parameters. Its fields are its
// whole state, so that a checkpoint can save and restore them.
type Adam struct {
	Steps   int
	Means   []float32 // running means of the gradients
	Squares []float32 // and of their squares

	params []float32
}

// NewAdam returns an optimiser that moves params, such as [Network.Params].
func NewAdam(params []float32) *Adam {
	return &Adam{Means: kernel.Alloc(len(params)), Squares: kernel.Alloc(len(params)), params: params}
}

// Step moves the parameters against the gradient, at the given learning rate.
func (a *Adam) Step(gradient []float32, rate float64) {
	a.Steps++
	correction1 := 1 - math.Pow(beta1, float64(a.Steps))
	correction2 := math.Sqrt(1 - math.Pow(beta2, float64(a.Steps)))
	kernel.AdamStep{
		Rate:    float32(rate * correction2 / correction1),
		Gain1:   1 - beta1,
		Gain2:   1 - beta2,
		Epsilon: float32(epsilon * correction2),
	}.Apply(a.params, gradient, a.Means, a.Squares)
}
