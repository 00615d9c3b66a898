package main

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/headway/headway/nn/supervised"
)

// A plane is the solutions of one program's equalities: origin + basis·t.
type plane struct {
	*problem
	origin mat.VecDense
	basis  mat.Matrix
}

func (p *problem) plane(x []float32) *plane {
	var svd mat.SVD
	var v mat.Dense
	svd.Factorize(p.c, mat.SVDFull)
	svd.VTo(&v)
	s := &plane{problem: p, basis: v.Slice(0, unknowns, equalities, unknowns)}
	s.origin.MulVec(p.inverse, mat.NewVecDense(equalities, []float64{float64(x[0]), float64(x[1]), float64(x[2])}))
	return s
}

func (s *plane) point(t []float64) (y [unknowns]float64) {
	for j := range y {
		y[j] = s.origin.AtVec(j) + s.basis.At(j, 0)*t[0] + s.basis.At(j, 1)*t[1]
	}
	return y
}

func (s *plane) excess(y []float64, row int) float64 {
	return floats.Dot(s.g.RawRowView(row), y) - s.h[row]
}

// optimum is the reference, which shares no code with the guard. The objective
// is not convex, so it keeps the best of several starts.
func (s *plane) optimum() (float64, error) {
	best := math.Inf(1)
	for _, start := range [][]float64{{0, 0}, {3, 0}, {-2, 3}, {-2, -3}} {
		best = min(best, s.localMinimum(start))
	}
	if math.IsInf(best, 1) {
		return 0, errors.New("the optimiser found no feasible point")
	}
	return best, nil
}

// localMinimum is the augmented Lagrangian method, around gonum's BFGS. It returns
// the objective at a local minimum, or +∞.
func (s *plane) localMinimum(t []float64) float64 {
	const rho, tolerance, rounds = 100, 1e-6, 50 // ρ weights the penalty Σ max(0, λ + ρ·excess)²/2ρ
	var multipliers [inequalities]float64
	var dy [unknowns]float64
	lagrangian := func(t []float64) float64 {
		y := s.point(t)
		sum := s.objective(dy[:], y[:], supervised.Example{})
		for i, m := range multipliers {
			estimate := max(0, m+rho*s.excess(y[:], i))
			sum += estimate * estimate / (2 * rho)
			floats.AddScaled(dy[:], estimate, s.g.RawRowView(i))
		}
		return sum
	}
	inner := optimize.Problem{Func: lagrangian, Grad: func(dt, t []float64) {
		lagrangian(t)
		mat.NewVecDense(len(dt), dt).MulVec(s.basis.T(), mat.NewVecDense(unknowns, dy[:]))
	}}
	for range rounds {
		// A line search that stalls in rounding is an error, with a usable result.
		result, _ := optimize.Minimize(inner, t, &optimize.Settings{GradientThreshold: tolerance}, &optimize.BFGS{})
		if result == nil {
			break
		}
		t = result.X
		y, change := s.point(t), 0.0
		for i, m := range multipliers {
			multipliers[i] = max(0, m+rho*s.excess(y[:], i))
			change = max(change, math.Abs(multipliers[i]-m)/rho)
		}
		if change < tolerance {
			return s.objective(dy[:], y[:], supervised.Example{})
		}
	}
	return math.Inf(1)
}
