package kernel

import "math"

// An AdamStep holds the coefficients of one step of Adam, with its bias
// corrections folded into Rate and Epsilon.
type AdamStep struct {
	Rate         float32
	Gain1, Gain2 float32 // 1 − β₁ and 1 − β₂
	Epsilon      float32
}

// tiny keeps the moments of a dead unit from decaying into denormal numbers,
// which many processors handle a hundred times slower. Adding and subtracting
// it rounds a far smaller mean to zero, and it is the floor of a mean square.
const tiny = 1e-24

// Apply updates the running means of the gradients and of their squares, and
// moves the parameters. All four have the same whole number of blocks.
func (s AdamStep) Apply(params, grads, means, squares []float32) {
	n := len(params)
	require(n > 0 && n%Block == 0 && len(grads) == n && len(means) == n && len(squares) == n)
	if active != nil {
		active.adam(&params[0], &grads[0], &means[0], &squares[0], n/Block, s.Rate, s.Gain1, s.Gain2, s.Epsilon, tiny)
		return
	}
	for i, g := range grads {
		means[i] = float32(means[i]+s.Gain1*(g-means[i])+tiny) - tiny
		squares[i] += s.Gain2 * (tiny - squares[i] + g*g)
		params[i] -= s.Rate * means[i] / (float32(math.Sqrt(float64(squares[i]))) + s.Epsilon)
	}
}

// Blend moves dst the fraction rate of the way to src. Both have the same
// whole number of blocks.
func Blend(dst, src []float32, rate float32) {
	n := len(dst)
	require(n > 0 && n%Block == 0 && len(src) == n)
	if active != nil {
		active.blend(&dst[0], &src[0], n/Block, rate)
		return
	}
	for i, x := range src {
		dst[i] += rate * (x - dst[i])
	}
}
