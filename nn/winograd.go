package nn

import "math"

// Winograd's minimal filtering (Lavin and Gray, 2016) gets m outputs of a filter g of r
// taps from m + r − 1 inputs d, with only as many products:
//
//	y = Aᵀ·((G·g) ⊙ (Bᵀ·d))
//
// G and A evaluate polynomials of r and m coefficients at that many points, and B
// interpolates one. Along both axes of an image, six points give 4×4 outputs of a 3×3
// filter in 36 products for 144.
//
// A stride s splits each axis of the image and of the filter into s phases. Those of the
// image count as further channels, for a filter of ⌈size/s⌉ taps with no stride.

// finitePoints keep the matrices' entries, and so the rounding errors, small. Of n points,
// n − 1 are these and the last is infinity. At the first, A's row is all ones, so a bias
// that is added there reaches every output of a tile.
var finitePoints = [...]float64{1, -1, 0, 0.5, -2}

const maxPoints = len(finitePoints) + 1

// evaluation returns the Vandermonde matrix for polynomials of n coefficients: G or A.
func evaluation(points, n int) Matrix {
	m := NewMatrix(points, n)
	for i, point := range finitePoints[:points-1] {
		for j := range n {
			m.Row(i)[j] = float32(math.Pow(point, float64(j)))
		}
	}
	m.Row(points - 1)[n-1] = 1
	return m
}

// interpolation returns Bᵀ. Row i holds the coefficients of Lagrange's polynomial
// Πⱼ (x − pⱼ)/(pᵢ − pⱼ), j ≠ i, and the row for infinity those of Πⱼ (x − pⱼ).
func interpolation(points int) Matrix {
	m, finite := NewMatrix(points, points), finitePoints[:points-1]
	for i := range points {
		polynomial, divisor := [maxPoints]float64{1}, 1.0
		for j, root := range finite {
			if j == i {
				continue
			}
			lower := 0.0
			for k, c := range polynomial {
				polynomial[k], lower = lower-root*c, c
			}
			if i < len(finite) {
				divisor *= finite[i] - root
			}
		}
		for k := range points {
			m.Row(i)[k] = float32(polynomial[k] / divisor)
		}
	}
	return m
}

// filterTransform returns G ⊗ G for each pair of phases: a column for each tap of a square
// filter, and a row for each point down, point across, phase down and phase across.
func filterTransform(points, size, stride int) Matrix {
	g, m := evaluation(points, ceilDiv(size, stride)), NewMatrix(points*points*stride*stride, size*size)
	for pair := range points * points {
		for tap := range size * size {
			y, x := tap/size, tap%size
			m.Row((pair*stride+y%stride)*stride + x%stride)[tap] = g.Row(pair / points)[y/stride] * g.Row(pair % points)[x/stride]
		}
	}
	return m
}
