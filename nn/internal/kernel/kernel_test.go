package kernel

import (
	"fmt"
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

func TestProductMatchesGonum(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		flip, scratch := func() bool { return rng.IntN(2) == 0 }, new(Scratch)
		for trial := range len(sizes) * len(sizes) {
			rows, depth, cols := sizes[trial%len(sizes)], anySize(rng), sizes[trial/len(sizes)]
			c, check := fenced(t, rng, rows, cols)
			density := min(1, 1.5*rng.Float32())
			a, exactA := thinned(rng, rows, depth, density)
			b, exactB := random(rng, depth, cols)
			p := Product{C: c, A: a, B: b, TransposeA: flip(), Accumulate: flip(), ReLU: flip(), Scratch: scratch}
			var want mat.Dense
			want.Mul(exactA, exactB)
			if p.TransposeA {
				p.A, exactA = thinned(rng, depth, rows, density)
				want.Mul(exactA.T(), exactB)
			}
			if bias, _ := random(rng, 1, cols); flip() {
				p.Bias = bias.Data
			}
			if gate, _ := random(rng, rows, cols); flip() {
				gate.Data[0] = 0
				p.Gate = gate.Data
			} else if flip() {
				p.Gate = c.Data
			}
			want.Apply(func(i, j int, x float64) float64 {
				if p.Accumulate {
					x += float64(c.Row(i)[j])
				} else if p.Bias != nil {
					x += float64(p.Bias[j])
				}
				if p.ReLU && x < 0 || p.Gate != nil && p.Gate[i*c.Stride+j] <= 0 {
					return 0
				}
				return x
			}, &want)
			p.Run()
			check(&want)
		}
	})
}

func TestSkippingZerosChangesNoBit(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		if active == nil || active.sparse == nil {
			t.Skip("no sparse kernel")
		}
		for trial := range 40 {
			rows, cols := 1+rng.IntN(200), 128+rng.IntN(40)
			a, _ := thinned(rng, rows, cols, 0.3)
			clear(a.Row(0))
			a.Row(rows - 1)[5] = float32(math.NaN())
			p := Product{A: a, TransposeA: trial%2 == 0, ReLU: true}
			if p.TransposeA {
				rows, cols = cols, rows
			}
			p.B, _ = random(rng, cols, 64+rng.IntN(100))
			bitsWith := func(scratch *Scratch) (words []uint32) {
				p.C, p.Scratch = NewMatrix(rows, p.B.Cols), scratch
				p.Run()
				for _, x := range p.C.Data {
					words = append(words, math.Float32bits(x))
				}
				return words
			}
			assert.True(t, slices.Equal(bitsWith(nil), bitsWith(new(Scratch))), "trial %d", trial)
			assert.LessOrEqual(t, p.findZeros(active.sparse), maxDensity, "it must have skipped")
		}
	})
}

func TestBFloat16ProductMatchesGonumOnRoundedFactors(t *testing.T) {
	if active == nil || active.half == nil {
		t.Skip("this processor has no fast bfloat16")
	}
	round := func(_, _ int, x float64) float64 {
		fraction, exponent := math.Frexp(x)
		return math.Ldexp(math.Round(fraction*256)/256, exponent)
	}
	rng, room := rand.New(rand.NewPCG(1, 1)), new(Scratch)
	for rows := 64; rows < 70; rows++ {
		for _, transpose := range []bool{false, true} {
			depth, cols := 64+32*rng.IntN(4), 64+32*(rows%3)
			c, check := fenced(t, rng, rows, cols)
			a, exactA := random(rng, rows, depth)
			b, exactB := random(rng, depth, cols)
			left := mat.Matrix(exactA)
			if transpose {
				a, exactA = random(rng, depth, rows)
				left = exactA.T()
			}
			exactA.Apply(round, exactA)
			exactB.Apply(round, exactB)
			var want mat.Dense
			want.Mul(left, exactB)
			p := Product{C: c, A: a, B: b, TransposeA: transpose, Scratch: room, BFloat16: true}
			p.Run()
			check(&want)
		}
	}
}

// A ReLU that turned NaN into 0 would hide a diverged network.
func TestReLUKeepsNaN(t *testing.T) {
	versions(t, func(t *testing.T, rng *rand.Rand) {
		a, _ := random(rng, 1, 3)
		b, _ := random(rng, 3, 16)
		a.Data[1] = float32(math.NaN())
		p := Product{C: NewMatrix(1, 16), A: a, B: b, ReLU: true}
		p.Run()
		assert.True(t, math.IsNaN(float64(p.C.Data[0])))
	})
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

func TestMismatchedSizesPanic(t *testing.T) {
	m := NewMatrix
	short := m(3, 5)
	short.Data = short.Data[:2*short.Stride+5]
	for name, p := range map[string]Product{
		"rows":       {C: m(4, 5), A: m(3, 2), B: m(2, 5)},
		"depth":      {C: m(3, 5), A: m(3, 4), B: m(2, 5)},
		"columns":    {C: m(3, 5), A: m(3, 2), B: m(2, 6)},
		"transposed": {C: m(3, 5), A: m(3, 2), B: m(2, 5), TransposeA: true},
		"padding":    {C: short, A: m(3, 2), B: m(2, 5)},
		"bias":       {C: m(3, 5), A: m(3, 2), B: m(2, 5), Bias: make([]float32, 5)},
		"gate":       {C: m(3, 5), A: m(3, 2), B: m(2, 5), Gate: make([]float32, 16)},
	} {
		assert.PanicsWithValue(t, "nn: mismatched sizes", p.Run, name)
	}
}

func TestAllocAligns(t *testing.T) {
	for _, n := range sizes {
		assert.Zero(t, uintptr(unsafe.Pointer(&Alloc(n)[0]))%64)
	}
}

func BenchmarkProduct(b *testing.B) {
	versions(b, func(b *testing.B, rng *rand.Rand) {
		for _, width := range []int{64, 256} {
			for _, density := range []float32{1, 0.5} {
				// A processor would learn the branches for a single pattern of zeros.
				var batches [8]Matrix
				for i := range batches {
					batches[i], _ = thinned(rng, 256, width, density)
				}
				dy, _ := random(rng, 256, width)
				w, _ := random(rng, width, width)
				for name, p := range map[string]Product{
					"forward":  {C: NewMatrix(256, width), B: w, ReLU: true},
					"gradient": {C: NewMatrix(width, width), B: dy, TransposeA: true},
					"bfloat16": {C: NewMatrix(256, width), B: w, ReLU: true, BFloat16: true},
				} {
					if p.BFloat16 && (active == nil || active.half == nil || density < 1) {
						continue
					}
					p.Scratch = new(Scratch)
					b.Run(fmt.Sprintf("width=%d/density=%g/%s", width, density, name), func(b *testing.B) {
						for i := 0; b.Loop(); i++ {
							p.A = batches[i%len(batches)]
							p.Run()
						}
						b.ReportMetric(float64(2*256*width*width*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
					})
				}
			}
		}
	})
}

// activeName names the instruction set in use.
func activeName() string {
	if active == nil {
		return "plain Go"
	}
	return active.name
}
