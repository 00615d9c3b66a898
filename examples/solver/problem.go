package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/headway/headway/nn/supervised"
)

const (
	unknowns     = 5
	equalities   = 3
	inequalities = 5
)

// A problem is a family of programs, one for each x in [−1, 1]³:
//
//	minimise ½yᵀQy + pᵀsin y   subject to   Cy = x and Gy ≤ h.
type problem struct {
	q, p, h []float64 // Q is diagonal
	c, g    *mat.Dense
	inverse *mat.Dense // C⁺; h is such that C⁺x is always feasible
}

func newProblem(rng *rand.Rand) (*problem, error) {
	draw := func(n int, next func() float64) []float64 {
		v := make([]float64, n)
		for i := range v {
			v[i] = next()
		}
		return v
	}
	p := &problem{
		q: draw(unknowns, rng.Float64), p: draw(unknowns, rng.Float64),
		c:       mat.NewDense(equalities, unknowns, draw(equalities*unknowns, rng.NormFloat64)),
		g:       mat.NewDense(inequalities, unknowns, draw(inequalities*unknowns, rng.NormFloat64)),
		inverse: new(mat.Dense),
	}
	if err := p.inverse.Solve(p.c, mat.NewDiagDense(equalities, []float64{1, 1, 1})); err != nil {
		return nil, err
	}
	var gain mat.Dense
	gain.Mul(p.g, p.inverse)
	for i := range inequalities {
		p.h = append(p.h, floats.Norm(gain.RawRowView(i), 1))
	}
	return p, nil
}

// objective is the networks' loss too: they learn from no solved example.
func (p *problem) objective(dy, y []float64, _ supervised.Example) float64 {
	sum := 0.0
	for j, v := range y {
		sin, cos := math.Sincos(v)
		sum += p.q[j]*v*v/2 + p.p[j]*sin
		dy[j] = p.q[j]*v + p.p[j]*cos
	}
	return sum
}

func (p *problem) sample(rng *rand.Rand, n int) supervised.Fixed {
	data := make(supervised.Fixed, n)
	for k := range data {
		e := &data[k]
		for i := range equalities {
			e.X = append(e.X, 2*rng.Float32()-1)
			e.S = append(append(e.S, p.c.RawRowView(i)...), float64(e.X[i]))
		}
		for i, h := range p.h {
			e.S = append(append(e.S, p.g.RawRowView(i)...), h)
		}
	}
	return data
}
