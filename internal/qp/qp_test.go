package qp

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const variables, rows = 3, 5

func dense(m [][]float64) *mat.Dense {
	d := mat.NewDense(len(m), len(m[0]), nil)
	for i, row := range m {
		d.SetRow(i, row)
	}
	return d
}

// exhaustive tries every way in which the rows can lie below, within or above their
// bounds. Each makes the cost a plain quadratic, which gonum minimises.
func exhaustive(t *testing.T, h, a [][]float64, give, f, low, high []float64) (best []float64) {
	least := math.Inf(1)
	for sides := range int(math.Pow(3, rows)) {
		hessian, slope := dense(h), mat.NewVecDense(variables, floats.ScaleTo(make([]float64, variables), -1, f))
		for i := range rows {
			if side := sides / int(math.Pow(3, float64(i))) % 3; side < 2 {
				row := mat.NewVecDense(variables, a[i])
				hessian.RankOne(hessian, 1/give[i], row, row)
				slope.AddScaledVec(slope, []float64{low[i], high[i]}[side]/give[i], row)
			}
		}
		var x mat.VecDense
		require.NoError(t, x.SolveVec(hessian, slope))
		cost := mat.Inner(&x, dense(h), &x)/2 + floats.Dot(f, x.RawVector().Data)
		for i := range rows {
			v := floats.Dot(a[i], x.RawVector().Data)
			outside := max(0, v-high[i], low[i]-v)
			cost += outside * outside / (2 * give[i])
		}
		if cost < least {
			least, best = cost, x.RawVector().Data
		}
	}
	return best
}

func TestSolveMatchesExhaustiveSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	fill := func(v []float64) []float64 {
		for i := range v {
			v[i] = 2 * rng.NormFloat64()
		}
		return v
	}
	give := []float64{1e-6, 1e-6, 1e-6, 1e-3, 1}
	s := New(variables, give)
	for range 30 {
		root, h, a := mat.NewDense(variables+2, variables, fill(make([]float64, (variables+2)*variables))), Matrix(variables, variables), Matrix(rows, variables)
		for i := range h {
			for j := range h {
				h[i][j] = mat.Dot(root.ColView(i), root.ColView(j))
			}
		}
		for _, row := range a {
			fill(row)
		}
		copy(a[1], a[0]) // dependent rows, whose bounds often conflict
		s.Load(h, a)

		for range 10 { // each starts from the one before
			f, low, high := fill(make([]float64, variables)), fill(make([]float64, rows)), make([]float64, rows)
			for i := range high {
				high[i] = low[i] + 3*float64(rng.IntN(3))
			}
			require.InDeltaSlice(t, exhaustive(t, h, a, give, f, low, high), s.Solve(f, low, high), 1e-5)
		}
	}
}

func TestSolveEndsOnNaN(t *testing.T) {
	s := New(1, []float64{1e-6})
	s.Load([][]float64{{1}}, [][]float64{{1}})
	require.InDelta(t, 1, s.Solve([]float64{-5}, []float64{0}, []float64{1})[0], 1e-5)
	require.True(t, math.IsNaN(s.Solve([]float64{math.NaN()}, []float64{0}, []float64{1})[0]))
	s.Load([][]float64{{1}}, [][]float64{{1}})
	require.InDelta(t, 0.5, s.Solve([]float64{-0.5}, []float64{0}, []float64{1})[0], 1e-12)
}
