package guard

import "math"

// Interval is the polytope guard in one dimension. It returns y in [low, high],
// exactly, and the slope dy/dz. The bounds must be finite, with low ≤ high.
//
// A softmax over two vertices depends only on the difference of their logits,
// so the network needs one output: z is high's logit less low's. A NaN gives
// low, with slope 0.
func Interval[T float32 | float64](z, low, high T) (y, slope T) {
	p := T(sigmoid(float64(z)))
	q := 1 - p
	// Neither line forms high − low, which could overflow.
	y = min(max(q*low+p*high, low), high)
	return y, p*q*high - p*q*low
}

// sigmoid is 1/(1 + e⁻ᶻ), and 0 for NaN.
func sigmoid(z float64) float64 {
	// Below this the result is under rounding, and it would put denormals,
	// which are slow, into a float32 network's gradients.
	const vanishing = -40
	if z > vanishing {
		return 1 / (1 + math.Exp(-z))
	}
	return 0
}
