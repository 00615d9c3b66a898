// Package qp solves one small, dense quadratic program after another, as a
// predictive controller must:
//
//	minimise ½xᵀHx + fᵀx + Σ ½dᵢ²/giveᵢ
//
// where dᵢ is how far row i of Ax lies outside [lowᵢ, highᵢ]. A row with a tiny
// give is a hard constraint. Since every row gives a little, there is always one
// solution, whatever the bounds and however the rows depend on each other.
//
// The method is an active set on the dual. Any multipliers of the right signs are
// a valid start there, so each solution starts from the last, and mostly needs
// no more than to check it. Nothing is allocated after [New].
package qp

import (
	"math"
	"slices"
)

// tolerance is the excess over a bound that is put down to arithmetic.
const tolerance = 1e-9

// A Solver holds H and A, and the rows that its last solution pressed against.
type Solver struct {
	hessian cholesky    // H = LLᵀ
	rows    [][]float64 // AL⁻ᵀ, which acts on z = Lᵀx; there the cost is a distance
	give    []float64

	active   []constraint
	isActive []bool
	gram     cholesky // of the active rows' products, plus their give

	free, z, scratch []float64
}

type constraint struct {
	row   int
	side  float64 // +1 at the upper bound, −1 at the lower
	force float64 // the multiplier, which has that sign or is 0
}

// New returns a solver for the rows of A, each with a positive give. It needs
// [Solver.Load] before its first solution.
func New(variables int, give []float64) *Solver {
	m := len(give)
	return &Solver{
		hessian: newCholesky(variables), rows: Matrix(m, variables), give: give,
		active: make([]constraint, 0, m), isActive: make([]bool, m), gram: newCholesky(m),
		free: make([]float64, variables), z: make([]float64, variables), scratch: make([]float64, m),
	}
}

// Matrix returns a matrix of zeros, by rows.
func Matrix(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}

// Load sets A, and the positive definite H, of which it reads the lower triangle.
// It forgets the last solution.
func (s *Solver) Load(h, a [][]float64) {
	for i, row := range h {
		copy(s.hessian[i], row)
		s.hessian.extend(i)
	}
	for i, row := range a {
		copy(s.rows[i], row)
		s.hessian.forward(s.rows[i])
	}
	s.active = s.active[:0]
	clear(s.isActive)
}

// Solve returns x, which the next call overwrites. A bound may be infinite only
// if it was so in every call since [Solver.Load].
func (s *Solver) Solve(f, low, high []float64) []float64 {
	for i, v := range f {
		s.free[i] = -v
	}
	s.hessian.forward(s.free)

	// Each pass lowers the dual cost, so only rounding or NaN could reach this limit.
	for range 20 * len(s.rows) {
		if !s.balance(low, high) {
			continue
		}
		copy(s.z, s.free)
		for _, c := range s.active {
			for j, v := range s.rows[c.row] {
				s.z[j] -= c.force * v
			}
		}
		worst, found := s.mostViolated(low, high)
		if !found {
			break
		}
		s.active, s.isActive[worst.row] = append(s.active, worst), true
		s.factor(len(s.active) - 1)
	}
	s.hessian.backward(s.z)
	return s.z
}

// balance moves the forces towards those that hold each active row at its bound.
// If one would change sign on the way, it stops there, drops that row, and
// returns false.
func (s *Solver) balance(low, high []float64) bool {
	target := s.scratch[:len(s.active)]
	for i, c := range s.active {
		bound := high[c.row]
		if c.side < 0 {
			bound = low[c.row]
		}
		target[i] = dot(s.rows[c.row], s.free) - bound
	}
	s.gram.forward(target)
	s.gram.backward(target)

	share, drop := 1.0, -1
	for i, c := range s.active {
		if target[i]*c.side < 0 {
			if t := c.force / (c.force - target[i]); t <= share {
				share, drop = t, i
			}
		}
	}
	for i := range s.active {
		c := &s.active[i]
		c.force += share * (target[i] - c.force)
	}
	if drop < 0 {
		return true
	}
	s.isActive[s.active[drop].row] = false
	s.active = slices.Delete(s.active, drop, drop+1)
	s.factor(drop)
	return false
}

func (s *Solver) mostViolated(low, high []float64) (worst constraint, found bool) {
	excess := tolerance
	for i, row := range s.rows {
		if s.isActive[i] {
			continue
		}
		if v := dot(row, s.z); v-high[i] > excess {
			worst, excess = constraint{row: i, side: 1}, v-high[i]
		} else if low[i]-v > excess {
			worst, excess = constraint{row: i, side: -1}, low[i]-v
		}
	}
	return worst, excess > tolerance
}

// factor brings gram up to date, given that it is for the active rows before from.
func (s *Solver) factor(from int) {
	for i := from; i < len(s.active); i++ {
		row := s.active[i].row
		for j, c := range s.active[:i+1] {
			s.gram[i][j] = dot(s.rows[row], s.rows[c.row])
		}
		s.gram[i][i] += s.give[row]
		s.gram.extend(i)
	}
}

// A cholesky is a lower triangular factor L that is built row by row. Its diagonal
// holds reciprocals.
type cholesky [][]float64

func newCholesky(n int) cholesky { return Matrix(n, n) }

// extend turns row i from that of the matrix into that of its factor.
func (l cholesky) extend(i int) {
	row := l[i][:i]
	l.forward(row)
	l[i][i] = 1 / math.Sqrt(l[i][i]-dot(row, row))
}

// forward replaces v with L⁻¹v, for as much of L as v is long.
func (l cholesky) forward(v []float64) {
	for i := range v {
		v[i] = (v[i] - dot(v[:i], l[i])) * l[i][i]
	}
}

// backward replaces v with L⁻ᵀv, likewise.
func (l cholesky) backward(v []float64) {
	for i := len(v) - 1; i >= 0; i-- {
		v[i] *= l[i][i]
		for j, lij := range l[i][:i] {
			v[j] -= lij * v[i]
		}
	}
}

// dot is over the length of a.
func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
