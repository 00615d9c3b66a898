package guard

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// rows is a system of equalities a·y = b, followed by inequalities a·y ≤ b.
// Each row is scaled to unit length, so that its scale changes no decision.
type rows struct {
	dim, equalities int
	given           []float64 // the latest parameter
	norms           []float64
	unit, b         []float64
}

func newRows(dim, equalities, count int) rows {
	// NaN equals nothing, so the first load finds every row changed.
	return rows{
		dim: dim, equalities: equalities,
		given: slices.Repeat([]float64{math.NaN()}, count*(dim+1)),
		norms: make([]float64, count), unit: make([]float64, count*dim), b: make([]float64, count),
	}
}

func (r *rows) a(i int) []float64 { return r.unit[i*r.dim : (i+1)*r.dim] }

// load reads a finite parameter, and reports whether the matrix has changed.
func (r *rows) load(s []float64) (changed bool) {
	for i := range r.b {
		start, end := i*(r.dim+1), i*(r.dim+1)+r.dim
		if !slices.Equal(s[start:end], r.given[start:end]) {
			r.norms[i], changed = normalise(r.a(i), s[start:end]), true
		}
		r.b[i] = s[end] / r.norms[i]
		if math.IsInf(r.b[i], 0) { // it would make its own tolerance infinite
			r.b[i] = math.Copysign(math.MaxFloat64/2, r.b[i])
		}
	}
	copy(r.given, s)
	return changed
}

// normalise scales a to unit length and returns the divisor, 1 for a zero row.
func normalise(unit, a []float64) float64 {
	norm := math.Sqrt(dot(a, a))
	if norm < 1/maxRaw || norm > maxRaw { // the squares may be out of range
		norm = floats.Norm(a, 2)
	}
	if norm == 0 {
		norm = 1
	}
	for j, v := range a {
		unit[j] = v / norm
	}
	return norm
}

// hold reports whether y keeps every row, to within Tolerance and slack. The
// tolerance follows each row's own terms, so that a huge coordinate of y
// loosens no row that ignores it.
func (r *rows) hold(y []float64, slack float64) bool {
	for i := len(r.b) - 1; i >= 0; i-- { // inequalities first: they fail more often
		excess, size := -r.b[i], math.Abs(r.b[i])
		for j, a := range r.a(i) {
			excess += a * y[j]
			size += math.Abs(a * y[j])
		}
		if i < r.equalities {
			excess = math.Abs(excess)
		}
		if !(excess <= Tolerance*size+slack) {
			return false
		}
	}
	return true
}

// maxViolation returns the distance from y to the farthest half-space that excludes it.
func (r *rows) maxViolation(y []float64) float64 {
	most := 0.0
	for i, b := range r.b {
		if excess := dot(r.a(i), y) - b; excess > most {
			most = excess
		}
	}
	return most
}
