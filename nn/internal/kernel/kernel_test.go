package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"
)

// versions runs test on plain Go and on all the assembly that can run here.
func versions[T interface{ Run(string, func(T)) bool }](t T, test func(T, *rand.Rand)) {
	defer func(best *simd) { active = best }(active)
	for _, active = range append(supported(), nil) {
		t.Run(activeName(), func(t T) { test(t, rand.New(rand.NewPCG(1, 1))) })
	}
}

// sizes lie on both sides of every tile's height and every panel's width.
var sizes = []int{1, 2, 3, 4, 5, 6, 7, 11, 13, 15, 16, 17, 31, 33, 48, 64, 65, 113, 128, 131}

func anySize(rng *rand.Rand) int { return sizes[rng.IntN(len(sizes))] }

func random(rng *rand.Rand, rows, cols int) (Matrix, *mat.Dense) { return thinned(rng, rows, cols, 1) }

// thinned returns a random matrix in which about the given share of values is not zero.
func thinned(rng *rand.Rand, rows, cols int, density float32) (Matrix, *mat.Dense) {
	m, exact := NewMatrix(rows, cols), mat.NewDense(rows, cols, nil)
	for i := range rows {
		for j := range cols {
			if rng.Float32() < density {
				m.Row(i)[j] = 2*rng.Float32() - 1
			}
			exact.Set(i, j, float64(m.Row(i)[j]))
		}
	}
	return m, exact
}

// fenced returns a random matrix, and a check that it has become want, that its
// padding is zero, and that the rows around it are as they were.
func fenced(t *testing.T, rng *rand.Rand, rows, cols int) (Matrix, func(want mat.Matrix)) {
	all, _ := random(rng, rows+2, cols)
	before := slices.Clone(all.Data)
	return all.Slice(1, rows+1), func(want mat.Matrix) {
		t.Helper()
		for at, got := range all.Data {
			expected := float64(before[at])
			if i, j := at/all.Stride-1, at%all.Stride; 0 <= i && i < rows && j < cols {
				expected = want.At(i, j)
			}
			if !(math.Abs(float64(got)-expected) < 2e-5) {
				t.Fatalf("%d×%d: row %d, column %d is %v, not %v", rows, cols, at/all.Stride-1, at%all.Stride, got, expected)
			}
		}
	}
}

func TestDotSumAndTransposeMatchGonum(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range len(sizes) * len(sizes) {
			rows, cols := sizes[trial%len(sizes)], sizes[trial/len(sizes)]
			a, exact := random(rng, rows, cols)

			transposed, check := fenced(t, rng, cols, rows)
			Transpose(transposed, a)
			check(exact.T())

			var want mat.Dense
			sum, check := fenced(t, rng, 1, cols)
			SumRows(sum.Data, a)
			want.Mul(mat.NewDense(1, rows, slices.Repeat([]float64{1}, rows)), exact)
			check(&want)

			w, exactW := random(rng, 2, cols)
			c, check := fenced(t, rng, rows, 2)
			for j := range 2 {
				Dot(&c, j, &a, w.Data[j*w.Stride:], float32(j))
			}
			want.Reset()
			want.Mul(exact, exactW.T())
			want.Apply(func(_, j int, x float64) float64 { return x + float64(j) }, &want)
			check(&want)
		}
	})
}

func TestAddAndGateMatchGonum(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		for _, cols := range sizes {
			a, exactA := random(rng, 3, cols)
			b, exactB := random(rng, 3, cols)
			c, check := fenced(t, rng, 3, cols)
			var want mat.Dense
			Add(&c, &a, &b)
			want.Add(exactA, exactB)
			check(&want)
			Gate(&c, &c, &b)
			want.Apply(func(i, j int, x float64) float64 { return x * max(0, math.Copysign(1, exactB.At(i, j))) }, &want)
			check(&want)
		}
	})
}

func TestTransformAndCopyMatchGonum(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		for trial, cols := range sizes {
			const count = 3
			rows, depth, accumulate := 1+rng.IntN(6), 2+trial%5, trial%2 == 0
			a, exactA := thinned(rng, rows, depth, 0.8)
			b, exactB := random(rng, count*depth, cols)
			c, check := fenced(t, rng, rows*count, cols)
			// B's matrices follow one another, and C's interleave.
			from, to := &Batch{b.Data, b.Stride, depth * b.Stride}, &Batch{c.Data, count * c.Stride, c.Stride}
			want := mat.NewDense(c.Rows, cols, nil)
			want.Apply(func(i, j int, _ float64) float64 {
				column := exactB.Slice(i%count*depth, (i%count+1)*depth, j, j+1).(*mat.Dense).ColView(0)
				return mat.Dot(exactA.RowView(i/count), column) + float64(flag(accumulate))*float64(c.Row(i)[j])
			}, want)
			Transform(to, &a, from, count, cols, accumulate)
			check(want)

			CopyBatch(to, from, count, 1, cols)
			for n := range count {
				want.SetRow(n, exactB.RawRowView(n*depth))
			}
			check(want)
		}
	})
}

func TestUpdatesMatchTheirFormulas(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{16, 48, 208} {
			inputs, exact := random(rng, 3, n)
			params, check := fenced(t, rng, 1, n)
			grads, means, squares := inputs.Row(0), inputs.Row(1), inputs.Row(2)
			want, wantMeans, wantSquares := mat.NewDense(1, n, nil), make([]float64, n), make([]float64, n)
			for i := range n {
				squares[i] *= squares[i]
				g := exact.At(0, i)
				wantMeans[i], wantSquares[i] = 0.75*exact.At(1, i)+0.25*g, 0.875*float64(squares[i])+0.125*g*g
				stepped := float64(params.Data[i]) - 0.5*wantMeans[i]/(math.Sqrt(wantSquares[i])+0.01)
				want.Set(0, i, 0.7*stepped+0.3*g)
			}
			AdamStep{Rate: 0.5, Gain1: 0.25, Gain2: 0.125, Epsilon: 0.01}.Apply(params.Row(0), grads, means, squares)
			Blend(params.Row(0), grads, 0.3)
			check(want)
			assert.InDeltaSlice(t, wantMeans, means, 1e-6)
			assert.InDeltaSlice(t, wantSquares, squares, 1e-6)
		}
	})
}

func TestDeadUnitsMomentsNeverTurnDenormal(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		m, _ := random(rng, 2, Block)
		params, means, squares := m.Row(0), m.Row(1), slices.Repeat([]float32{1}, Block)
		for range 2000 {
			AdamStep{Rate: 1e-3, Gain1: 0.1, Gain2: 0.1, Epsilon: 1e-8}.Apply(params, zeros[:Block], means, squares)
		}
		denormal := func(x float32) bool { return x != 0 && math.Abs(float64(x)) < 0x1p-126 }
		assert.False(t, slices.ContainsFunc(slices.Concat(means, squares), denormal), "%v %v", means, squares)
	})
}

func TestAllocAligns(t *testing.T) {
	for _, n := range sizes {
		assert.Zero(t, uintptr(unsafe.Pointer(&Alloc(n)[0]))%64)
	}
}

// activeName names the instruction set in use.
func activeName() string {
	if active == nil {
		return "plain Go"
	}
	return active.name
}
