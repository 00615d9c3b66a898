package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"
)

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
	if active == nil || active.bfloat16 == nil {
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
					if p.BFloat16 && (active == nil || active.bfloat16 == nil || density < 1) {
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
