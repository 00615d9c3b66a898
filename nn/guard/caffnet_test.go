package guard_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/headway/headway/nn/guard"
)

func newCAffNet(t testing.TB, c guard.CAffNetConfig) *guard.CAffNet {
	t.Helper()
	g, err := guard.NewCAffNet(c)
	require.NoError(t, err)
	return g
}

func randomConfig(rng *rand.Rand) guard.CAffNetConfig {
	return guard.CAffNetConfig{Outputs: 1 + rng.IntN(4), Equalities: rng.IntN(2) * rng.IntN(3), Inequalities: 1 + rng.IntN(6)}
}

func TestCAffNetMatchesPlainEnumeration(t *testing.T) {
	rng := seeded(5)
	for trial := range 300 {
		c := randomConfig(rng)
		g, n := newCAffNet(t, c), c.Outputs
		for range 2 { // a new matrix, which must not meet the old factorisations
			p := randomSystem(rng, c, trial%2 == 0)
			for range 2 { // new bounds, with the same matrix
				shift := normal(rng, n)
				for _, row := range p.rows {
					row[n] += floats.Dot(row[:n], shift)
				}
				z, rows := normal(rng, 2*n), p.inequalities()
				want := enumerate(rows, z[:n], z[n:], upTo(min(len(rows), n))...)
				require.InDeltaSlice(t, want, forward(t, g, z, p.param()), 1e-7, "%+v, z = %v", p, z)
			}
		}
	}
}

func TestLiteMatchesPlainEnumeration(t *testing.T) {
	rng, differs := seeded(6), 0
	for range 300 {
		c := guard.CAffNetConfig{Outputs: 3 + rng.IntN(2), Inequalities: 3 + rng.IntN(5), Lite: true}
		p, n := randomSystem(rng, c, false), c.Outputs
		z, largest := normal(rng, 2*n), min(c.Inequalities, n)
		got := forward(t, newCAffNet(t, c), z, p.param())
		require.InDeltaSlice(t, enumerate(p.rows, z[:n], z[n:], 1, largest), got, 1e-7)
		if !floats.EqualApprox(got, enumerate(p.rows, z[:n], z[n:], upTo(largest)...), 1e-7) {
			differs++
		}
	}
	assert.Positive(t, differs, "Lite should miss some of the full search's candidates")
}

func TestLiteFallsBack(t *testing.T) {
	// A wedge in space has no vertex, and neither wall alone stops this proposal.
	g := newCAffNet(t, guard.CAffNetConfig{Outputs: 3, Inequalities: 3, Lite: true, ZeroW: true})
	y := forward(t, g, []float64{5, 5, 7}, []float64{1, 0, 0, 1, 0, 1, 0, 2, 1, 0, 0, 3})
	assert.Equal(t, []float64{1, 2, 7}, y)
	assert.Equal(t, []int{0, 1}, g.Active())
}

func TestCAffNetHolds(t *testing.T) {
	rng := seeded(7)
	for range 10_000 {
		c := randomConfig(rng)
		c.Lite, c.ZeroW = rng.IntN(2) == 0, rng.IntN(2) == 0
		g, p := newCAffNet(t, c), randomSystem(rng, c, true)
		size := math.Pow(10, float64(rng.IntN(13)-6)) * float64(min(1, rng.IntN(8))) // 0 makes a cone
		for _, row := range p.rows {
			row[c.Outputs] *= size
			floats.Scale(math.Pow(10, float64(rng.IntN(301)-150)), row)
		}
		for _, z := range [][]float64{hostile(rng, g.Dims().In), normal(rng, g.Dims().In)} {
			if y := forward(t, g, z, p.param()); !p.holds(y) {
				t.Fatalf("%+v: z = %v gave %v", p, z, y)
			}
		}
	}
}

// So whatever feasible function a network approximates, the guarded one does too.
func TestProjectionIsNoFartherFromAnyFeasibleTarget(t *testing.T) {
	rng := seeded(9)
	for range 2000 {
		c := randomConfig(rng)
		c.ZeroW = true
		g, p := newCAffNet(t, c), randomSystem(rng, c, true)
		target, f := forward(t, g, normal(rng, c.Outputs), p.param()), normal(rng, c.Outputs)
		require.True(t, p.holds(target))
		floats.AddScaledTo(f, target, math.Pow(10, -float64(rng.IntN(6))), f)
		require.LessOrEqual(t, floats.Distance(forward(t, g, f, p.param()), target, 2), floats.Distance(f, target, 2)+1e-8)
	}
}

func TestHugeCoordinateLoosensNoOtherBound(t *testing.T) {
	g := newCAffNet(t, guard.CAffNetConfig{Outputs: 2, Inequalities: 1})
	assert.Equal(t, []float64{1, 1e30}, forward(t, g, []float64{5, 1e30, 0, 0}, []float64{1, 0, 1}))
}

func TestFeasibleProposalIsUnchanged(t *testing.T) {
	g := newCAffNet(t, guard.CAffNetConfig{Outputs: 2, Inequalities: 3})
	triangle := []float64{1, 1, 10, -1, 0, 0, 0, -1, 0}
	for _, f := range [][]float64{{0.1, 0.7}, {3.3, 6.7}, {0, 0}} {
		assert.Equal(t, f, forward(t, g, append(slices.Clone(f), 1, -1), triangle))
		assert.Empty(t, g.Active())
	}
}

func TestEmptySetIsReported(t *testing.T) {
	rng := seeded(8)
	for name, p := range map[string]system{
		"zero row":      {rows: [][]float64{{0, 0, -1e-30}}},
		"opposed rows":  {rows: [][]float64{{1, 2, 0}, {-3, -6, -1e-3}}},
		"three rows":    {rows: [][]float64{{1, 1, -1}, {-1, 0, 0}, {0, -1, 0}}},
		"equalities":    {guard.CAffNetConfig{Equalities: 2}, [][]float64{{1, 1, 1}, {2, 2, 3}}},
		"beyond floats": {rows: [][]float64{{1e-300, 0, -1e300}}},
	} {
		p.config.Outputs, p.config.Inequalities = 2, len(p.rows)-p.config.Equalities
		g := newCAffNet(t, p.config)
		proposals := [][]float64{{2e20, -1e20, 0, 0}}
		for range 200 {
			proposals = append(proposals, hostile(rng, 4))
		}
		for _, z := range proposals {
			y, dz := []float64{7, 7}, normal(rng, 4)
			require.ErrorIs(t, g.Forward(y, z, p.param()), guard.ErrEmpty, "%s, z = %v", name, z)
			require.Equal(t, []float64{7, 7}, y)
			g.Backward(dz, y, z, p.param())
			require.Equal(t, make([]float64, 4), dz)
		}
	}
}

func TestCAffNetGradients(t *testing.T) {
	rng := seeded(9)
	for trial := range 300 {
		c := randomConfig(rng)
		c.Lite, c.ZeroW = trial%3 == 0, trial%5 == 0
		g := newCAffNet(t, c)
		checkGradient(t, rng, g, normal(rng, g.Dims().In), randomSystem(rng, c, trial%2 == 0).param())
	}
}

func TestTooManySubsets(t *testing.T) {
	_, err := guard.NewCAffNet(guard.CAffNetConfig{Outputs: 30, Inequalities: 30})
	require.ErrorIs(t, err, guard.ErrTooManySubsets)
	assert.ErrorContains(t, err, "1073741823")

	// Equalities shrink the search, but only as far as they are independent.
	g := newCAffNet(t, guard.CAffNetConfig{Outputs: 30, Equalities: 28, Inequalities: 30})
	for range 2 {
		err = g.Forward(make([]float64, 30), make([]float64, 60), make([]float64, g.Dims().Param))
		assert.ErrorIs(t, err, guard.ErrTooManySubsets)
	}
}

// With w = 0 the output is the projection: f − y is a non-negative combination
// of active rows. Here there are more subsets than the cache holds.
func TestLargeProblemMeetsOptimalityConditions(t *testing.T) {
	rng := seeded(10)
	c := guard.CAffNetConfig{Outputs: 40, Inequalities: 16, ZeroW: true}
	g, p := newCAffNet(t, c), randomSystem(rng, c, false)
	for range 3 {
		f := normal(rng, c.Outputs)
		y := forward(t, g, f, p.param())
		require.True(t, p.holds(y))
		normals := activeNormals(p, g.Active())
		inverse, _ := pseudoInverse(normals)
		floats.Sub(f, y)
		multipliers := times(inverse, f)
		assert.GreaterOrEqual(t, slices.Min(multipliers), 0.0)
		assert.InDeltaSlice(t, f, times(normals, multipliers), 1e-9)
	}
}

func TestGuardsDoNotAllocate(t *testing.T) {
	rng := seeded(11)
	c := guard.CAffNetConfig{Outputs: 3, Equalities: 1, Inequalities: 6}
	hardNet, err := guard.NewHardNet(2, 1)
	require.NoError(t, err)
	g := guard.Product{guard.Polytope{Dim: 1, Vertices: 2}, guard.Sector{}, hardNet, newCAffNet(t, c)}
	fixed := []float64{0, 1, 0, 0, 1, 1, 1, 1, 5, 6}
	first := slices.Concat(fixed, randomSystem(rng, c, false).param())
	second := slices.Concat(fixed, randomSystem(rng, c, false).param())
	y, z, dz := make([]float64, g.Dims().Out), normal(rng, g.Dims().In), make([]float64, g.Dims().In)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		err = g.Forward(y, z, first)
		g.Backward(dz, y, z, second)
	}))
	assert.NoError(t, err)
}

func BenchmarkCAffNet(b *testing.B) {
	for _, shape := range []struct {
		name   string
		config guard.CAffNetConfig
	}{
		{"2x6", guard.CAffNetConfig{Outputs: 2, Inequalities: 6}},
		{"solver", guard.CAffNetConfig{Outputs: 5, Equalities: 3, Inequalities: 5}},
		{"6x12", guard.CAffNetConfig{Outputs: 6, Inequalities: 12}},
	} {
		rng, n := seeded(12), shape.config.Outputs
		var systems []system
		var params, zs [][]float64
		for i := range 64 {
			systems = append(systems, randomSystem(rng, shape.config, false))
			params, zs = append(params, systems[i].param()), append(zs, normal(rng, 2*n))
		}
		g, y, dz := newCAffNet(b, shape.config), make([]float64, n), make([]float64, 2*n)
		run := func(matrices int) func(*testing.B) {
			return func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					z, s := zs[i%len(zs)], params[i%matrices]
					if err := g.Forward(y, z, s); err != nil {
						b.Fatal(err)
					}
					g.Backward(dz, y, z, s)
				}
			}
		}
		b.Run(shape.name+"/constant", run(1))
		b.Run(shape.name+"/changing", run(len(params)))
		b.Run(shape.name+"/enumeration", func(b *testing.B) {
			rows := systems[0].inequalities()
			for i := 0; b.Loop(); i++ {
				z := zs[i%len(zs)]
				enumerate(rows, z[:n], z[n:], upTo(n)...)
			}
		})
	}
}
