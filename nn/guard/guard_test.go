package guard_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/headway/headway/nn/guard"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func normal(rng *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = rng.NormFloat64()
	}
	return v
}

// hostile returns what a diverged network might output.
func hostile(rng *rand.Rand, n int) []float64 {
	odd := []float64{0, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, 5e-324}
	z := normal(rng, n)
	for i := range z {
		switch rng.IntN(4) {
		case 0:
			z[i] = odd[rng.IntN(len(odd))]
		case 1:
			z[i] *= math.Pow(10, float64(rng.IntN(40)))
		}
	}
	return z
}

func forward(t testing.TB, g guard.Guard, z, s []float64) []float64 {
	t.Helper()
	y := make([]float64, g.Dims().Out)
	require.NoError(t, g.Forward(y, z, s), "z = %v, s = %v", z, s)
	return y
}

// checkGradient compares Backward with central differences of Forward.
func checkGradient(t *testing.T, rng *rand.Rand, g guard.Guard, z, s []float64) {
	t.Helper()
	dy := normal(rng, g.Dims().Out)
	loss := func(z []float64) float64 { return floats.Dot(dy, forward(t, g, z, s)) }
	want := fd.Gradient(nil, loss, z, &fd.Settings{Formula: fd.Central, Step: 1e-6})
	got := normal(rng, len(z))
	g.Backward(got, dy, z, s)
	require.InDeltaSlice(t, want, got, 1e-6)
}

func TestIntervalHoldsExactly(t *testing.T) {
	rng := seeded(1)
	for range 100_000 {
		z := hostile(rng, 1)[0]
		low := rng.NormFloat64() * math.Pow(10, float64(rng.IntN(60)-30))
		high := low + float64(rng.IntN(3))*math.Pow(10, float64(rng.IntN(60)-30))
		if y, slope := guard.Interval(z, low, high); !(low <= y && y <= high && slope >= 0) {
			t.Fatalf("Interval(%v, %v, %v) = %v, %v", z, low, high, y, slope)
		}
		low32, high32 := float32(low), float32(high)
		if y, slope := guard.Interval(float32(z), low32, high32); !(low32 <= y && y <= high32 && slope >= 0) {
			t.Fatalf("in float32, Interval(%v, %v, %v) = %v, %v", z, low, high, y, slope)
		}
	}
}

func TestIntervalIsThePolytopeInOneDimension(t *testing.T) {
	segment, s := guard.Polytope{Dim: 1, Vertices: 2}, []float64{-3.5, 2}
	for _, z := range []float64{math.NaN(), math.Inf(-1), -50, -2, 0, 0.3, 50, math.Inf(1)} {
		y, slope := guard.Interval(z, s[0], s[1])
		logits, dz := []float64{0, z}, make([]float64, 2)
		segment.Backward(dz, []float64{1}, logits, s)
		assert.InDelta(t, forward(t, segment, logits, s)[0], y, 1e-14, "z = %v", z)
		assert.InDelta(t, dz[1], slope, 1e-14, "z = %v", z)
	}
}

// A point is in a convex hull if it is in no direction beyond every vertex.
func TestPolytopeHolds(t *testing.T) {
	rng := seeded(2)
	for range 5000 {
		g := guard.Polytope{Dim: 1 + rng.IntN(5), Vertices: 1 + rng.IntN(7)}
		scale := math.Pow(10, float64(rng.IntN(40)-20))
		var vertices [][]float64
		for i := range g.Vertices {
			v := normal(rng, g.Dim)
			if i > 0 && rng.IntN(2) == 0 { // repeated or collinear
				floats.AddScaledTo(v, vertices[0], float64(rng.IntN(2))/scale, vertices[i-1])
				floats.Scale(1/(scale+floats.Norm(v, 2)), v)
			}
			slices.Sort(v)
			floats.Scale(scale, v)
			vertices = append(vertices, v)
		}
		s := slices.Concat(vertices...)
		y := forward(t, g, hostile(rng, g.Vertices), s)
		require.True(t, slices.IsSorted(y), "an ordering of the coordinates holds exactly")
		for range 20 {
			direction, support := normal(rng, g.Dim), math.Inf(-1)
			for _, v := range vertices {
				support = max(support, floats.Dot(direction, v))
			}
			if !(floats.Dot(direction, y) <= support+1e-14*scale) {
				t.Fatalf("%v is outside the hull of %v", y, vertices)
			}
		}
	}
}

func TestSectorHolds(t *testing.T) {
	rng := seeded(3)
	for range 20_000 {
		radius := float64(rng.IntN(4)) * rng.Float64()
		opening := min(float64(rng.IntN(8))*rng.Float64(), 2*math.Pi)
		s := append(normal(rng, 2), radius, opening)
		y := forward(t, guard.Sector{}, hostile(rng, 2), s)
		dx, dy := y[0]-s[0], y[1]-s[1]
		r := math.Hypot(dx, dy)
		require.LessOrEqual(t, r, radius+1e-14)
		require.GreaterOrEqual(t, dy, r*math.Cos(opening/2)-1e-14)
	}
}

func TestGradients(t *testing.T) {
	rng := seeded(4)
	triangle := guard.Polytope{Dim: 2, Vertices: 3}
	for _, g := range []guard.Guard{
		triangle,
		guard.Polytope{Dim: 4, Vertices: 9},
		guard.Sector{},
		guard.Product{triangle, guard.Product{guard.Sector{}}, guard.Polytope{Dim: 1, Vertices: 2}},
	} {
		for range 20 {
			s := make([]float64, g.Dims().Param)
			for i := range s {
				s[i] = 3 * rng.Float64()
			}
			checkGradient(t, rng, g, normal(rng, g.Dims().In), s)
		}
	}
}

func TestProductJoinsItsParts(t *testing.T) {
	segment := guard.Polytope{Dim: 1, Vertices: 2}
	y := forward(t, guard.Product{segment, guard.Sector{}}, make([]float64, 4), []float64{2, 4, 10, 20, 6, 1})
	assert.Equal(t, []float64{3, 10, 23}, y)
}

func TestInvalidParameters(t *testing.T) {
	y, z := make([]float64, 2), make([]float64, 2)
	assert.ErrorIs(t, guard.Polytope{Dim: 2, Vertices: 2}.Forward(y, z, []float64{0, 0, math.Inf(1), 0}), guard.ErrParam)
	for _, s := range [][]float64{{0, 0, -1, 1}, {0, 0, 1, -1}, {0, 0, 1, 7}, {math.NaN(), 0, 1, 1}} {
		assert.ErrorIs(t, guard.Product{guard.Sector{}}.Forward(y, z, s), guard.ErrParam)
	}
	assert.Panics(t, func() { _ = guard.Sector{}.Forward(y, z, nil) })
}

func TestIntervalFollowsTheSigmoid(t *testing.T) {
	for z := -39.99; z < 45; z += 0.01 {
		y, _ := guard.Interval(z, 0, 1)
		require.InEpsilon(t, 1/(1+math.Exp(-z)), y, 1e-14, "z = %v", z)
	}
}

func BenchmarkInterval(b *testing.B) {
	z := normal(seeded(1), 256)
	for i := 0; b.Loop(); i++ {
		guard.Interval(float32(z[i%256]), -3.5, 2)
	}
}
