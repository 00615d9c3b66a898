package guard

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Polytope keeps the output in the convex hull of some vertices, by weighting
// them with the softmax of z. The parameter s lists the vertices, one after
// another. They may repeat, or lie in a subspace.
//
// A NaN logit counts as −∞, and equal infinite logits share their weight.
// Bounds on one coordinate, and orderings of two (y₀ ≤ y₁), that hold at every
// vertex hold exactly at the output.
type Polytope struct {
	Dim      int // coordinates of a vertex
	Vertices int // at least 1
}

// Dims implements [Guard].
func (p Polytope) Dims() Dims {
	return Dims{In: p.Vertices, Param: p.Vertices * p.Dim, Out: p.Dim}
}

// Forward implements [Guard].
func (p Polytope) Forward(y, z, s []float64) error {
	p.Dims().check(y, z, s)
	if err := checkFinite(s); err != nil {
		return err
	}
	clear(y)
	soft := newSoftmax(z)
	for i, logit := range z {
		weight := soft.weight(logit)
		for j, v := range p.vertex(s, i) {
			y[j] += weight * v
		}
	}
	// The rounded weights need not sum to 1.
	for j := range y {
		low, high := s[j], s[j]
		for k := j; k < len(s); k += p.Dim {
			low, high = min(low, s[k]), max(high, s[k])
		}
		y[j] = min(max(y[j], low), high)
	}
	return nil
}

// Backward implements [Guard].
func (p Polytope) Backward(dz, dy, z, s []float64) {
	p.Dims().check(dy, dz, s)
	// dzᵢ = σᵢ·dy·(vᵢ − y)
	soft := newSoftmax(z)
	mean := 0.0
	for i, logit := range z {
		dz[i] = soft.weight(logit)
		mean += dz[i] * floats.Dot(dy, p.vertex(s, i))
	}
	for i := range dz {
		dz[i] *= floats.Dot(dy, p.vertex(s, i)) - mean
	}
}

func (p Polytope) vertex(s []float64, i int) []float64 { return s[i*p.Dim : (i+1)*p.Dim] }

// softmax holds the largest logit, and the sum of the exponentials below it.
type softmax struct{ top, sum float64 }

func newSoftmax(z []float64) softmax {
	s := softmax{top: math.Inf(-1)}
	for _, logit := range z {
		if logit > s.top {
			s.top = logit
		}
	}
	for _, logit := range z {
		s.sum += s.exp(logit)
	}
	return s
}

func (s softmax) weight(logit float64) float64 { return s.exp(logit) / s.sum }

func (s softmax) exp(logit float64) float64 {
	if math.IsNaN(logit) {
		logit = math.Inf(-1)
	}
	if logit == s.top { // also when both are infinite, and their difference NaN
		return 1
	}
	return math.Exp(logit - s.top)
}
