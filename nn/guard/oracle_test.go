package guard_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/headway/headway/nn/guard"
)

// A system is CAffNet's problem, with each row as its coefficients and its bound.
type system struct {
	config guard.CAffNetConfig
	rows   [][]float64
}

func (p system) param() []float64 { return slices.Concat(p.rows...) }

// inequalities writes each equality as two opposite rows, as the paper does.
func (p system) inequalities() [][]float64 {
	rows := slices.Clone(p.rows)
	for _, row := range p.rows[:p.config.Equalities] {
		rows = append(rows, floats.ScaleTo(make([]float64, len(row)), -1, row))
	}
	return rows
}

// holds checks y against the bound that [guard.Tolerance] documents.
func (p system) holds(y []float64) bool {
	for _, row := range p.inequalities() {
		a, b := row[:len(y)], row[len(y)]
		terms := math.Abs(b)
		for j := range y {
			terms += math.Abs(a[j] * y[j])
		}
		const underflow = 1e-300
		allowed := 1.01*guard.Tolerance*terms + floats.Norm(a, 2)*(1e-13*floats.Norm(y, 2)+underflow)
		if !(floats.Dot(a, y)-b <= allowed) {
			return false
		}
	}
	return true
}

// randomSystem returns rows that a random point keeps. If degenerate, some are
// zero, repeated, opposed, dependent, along an axis, or tight at that point.
func randomSystem(rng *rand.Rand, c guard.CAffNetConfig, degenerate bool) system {
	p, n := system{config: c}, c.Outputs
	inside := normal(rng, n)
	for i := range c.Equalities + c.Inequalities {
		a, slack := normal(rng, n), rng.Float64()
		if degenerate {
			switch kind := rng.IntN(8); {
			case kind == 0:
				clear(a)
			case kind == 1:
				clear(a)
				a[rng.IntN(n)] = 1
			case kind == 2 && i > 0:
				floats.ScaleTo(a, float64(1-2*rng.IntN(2)), p.rows[rng.IntN(i)][:n])
			case kind == 3 && i > 1:
				floats.AddScaledTo(a, p.rows[i-1][:n], rng.NormFloat64(), p.rows[i-2][:n])
			}
			slack *= float64(rng.IntN(3))
		}
		if i < c.Equalities {
			slack = 0
		}
		p.rows = append(p.rows, append(a, floats.Dot(a, inside)+slack))
	}
	return p
}

func pseudoInverse(a mat.Matrix) (inverse *mat.Dense, rank int) {
	var svd mat.SVD
	svd.Factorize(a, mat.SVDThin)
	rows, cols := a.Dims()
	inverse = mat.NewDense(cols, rows, nil)
	if rank = svd.Rank(1e-11); rank > 0 {
		svd.SolveTo(inverse, mat.NewDiagDense(rows, slices.Repeat([]float64{1}, rows)), rank)
	}
	return inverse, rank
}

func times(a mat.Matrix, v []float64) []float64 {
	var product mat.VecDense
	product.MulVec(a, mat.NewVecDense(len(v), v))
	return product.RawVector().Data
}

// enumerate is CAffNet as the paper states it, over the subsets of the given
// sizes whose rows meet in a face. It returns nil if no candidate is feasible.
func enumerate(rows [][]float64, f, w []float64, sizes ...int) []float64 {
	const tolerance = 1e-9
	n := len(f)
	feasible := func(y []float64) bool {
		return !slices.ContainsFunc(rows, func(row []float64) bool { return floats.Dot(row[:n], y) > row[n]+tolerance })
	}
	if feasible(f) {
		return f
	}
	var best []float64
	for _, size := range sizes {
		for _, subset := range combin.Combinations(len(rows), size) {
			a, b := mat.NewDense(size, n, nil), make([]float64, size)
			for k, i := range subset {
				a.SetRow(k, rows[i][:n])
				b[k] = rows[i][n]
			}
			inverse, rank := pseudoInverse(a)
			y := slices.Clone(f)
			floats.Sub(y, times(inverse, floats.SubTo(make([]float64, size), times(a, f), b)))
			floats.Add(y, w)
			floats.Sub(y, times(inverse, times(a, w)))
			onFace := rank > 0 && floats.Distance(times(a, y), b, 2) < tolerance
			if onFace && feasible(y) && (best == nil || floats.Distance(y, f, 2) < floats.Distance(best, f, 2)) {
				best = y
			}
		}
	}
	return best
}

func upTo(n int) []int {
	sizes := make([]int, n)
	for i := range sizes {
		sizes[i] = i + 1
	}
	return sizes
}

// activeNormals returns the coefficients of the given rows, as columns.
func activeNormals(p system, active []int) *mat.Dense {
	normals := mat.NewDense(p.config.Outputs, len(active), nil)
	for k, i := range active {
		normals.SetCol(k, p.rows[i][:p.config.Outputs])
	}
	return normals
}
