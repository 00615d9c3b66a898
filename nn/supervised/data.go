package supervised

import "math/rand/v2"

// An Example is an input, with a constraint on its output.
type Example struct {
	X      []float32 // the model's input
	G      []float32 // g(s): the constraint, rescaled, for a model with a Join
	S      []float64 // the constraint, for the guard
	Target []float64 // for the loss
}

// Data is a set of examples.
type Data interface {
	Len() int
	// Draw returns example i, with a random constraint that its true output
	// keeps. The slices need only last until the next call.
	Draw(i int, rng *rand.Rand) Example
}

// Fixed is Data whose examples have one constraint each.
type Fixed []Example

// Len implements [Data].
func (f Fixed) Len() int { return len(f) }

// Draw implements [Data].
func (f Fixed) Draw(i int, _ *rand.Rand) Example { return f[i] }

// A Loss scores the output y for an example, and writes its gradient to dy.
type Loss func(dy, y []float64, e Example) float64

// MSE is the mean squared error against the example's target.
func MSE(dy, y []float64, e Example) float64 {
	sum, n := 0.0, float64(len(y))
	for j := range y {
		residual := y[j] - e.Target[j]
		sum += residual * residual
		dy[j] = 2 * residual / n
	}
	return sum / n
}
