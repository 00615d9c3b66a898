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
	y = q*low + p*high
	if y < low {
		y = low
	} else if y > high {
		y = high
	}
	return y, p*q*high - p*q*low
}

// sigmoid is 1/(1 + e⁻ᶻ), and 0 for NaN. Training calls it for every sample, so
// it folds the division into a Padé approximant of the exponential, which is
// exact to rounding and much faster than [math.Exp].
func sigmoid(z float64) float64 {
	// Beyond this the rest is under rounding, and it would put denormals, which
	// are slow, into a float32 network's gradients.
	const saturated = 40
	if z >= saturated {
		return 1
	}
	if !(z > -saturated) {
		return 0
	}
	// e⁻ᶻ = 2ᵏ·eʳ with |r| ≤ ½ ln 2, and eʳ ≈ (even + odd)/(even − odd).
	const bias = 1023 // of a float64's exponent
	exponent := int64(bias + 0.5 - z*math.Log2E)
	r := float64(bias-exponent)*math.Ln2 - z
	r2 := r * r
	even := 665280 + 75600*r2 + r2*r2*(840+r2)
	odd := r * (332640 + 10080*r2 + 42*r2*r2)
	return (even - odd) / (even - odd + (even+odd)*math.Float64frombits(uint64(exponent)<<52))
}
