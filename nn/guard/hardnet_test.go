package guard_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/headway/headway/nn/guard"
)

func TestHardNet(t *testing.T) {
	rng := seeded(13)
	for range 300 {
		n := 1 + rng.IntN(5)
		m := 1 + rng.IntN(n)
		g, err := guard.NewHardNet(n, m)
		require.NoError(t, err)
		a, f := mat.NewDense(m, n, normal(rng, m*n)), normal(rng, n)
		correction := times(a, f)
		var s []float64
		var lows, highs []float64
		for i, value := range correction {
			low := rng.NormFloat64()
			high := low + []float64{0, 1, math.Inf(1)}[rng.IntN(3)]
			s = append(append(s, a.RawRowView(i)...), low, high)
			lows, highs = append(lows, low), append(highs, high)
			correction[i] = max(0, low-value) - max(0, value-high)
		}
		inverse, _ := pseudoInverse(a)
		want := times(inverse, correction)
		floats.Add(want, f)
		require.InDeltaSlice(t, want, forward(t, g, f, s), 1e-8)
		checkGradient(t, rng, g, f, s)

		y := forward(t, g, hostile(rng, n), s)
		for i, value := range times(a, y) {
			slack := 1e-12 * floats.Norm(a.RawRowView(i), 2) * floats.Norm(y, 2)
			require.True(t, lows[i]-slack <= value && value <= highs[i]+slack, "row %d at %v", i, y)
		}
	}
}

func TestHardNetRefusesWhatItCannotKeep(t *testing.T) {
	_, err := guard.NewHardNet(2, 3)
	require.Error(t, err)
	g, err := guard.NewHardNet(2, 2)
	require.NoError(t, err)
	y, z := make([]float64, 2), make([]float64, 2)
	assert.ErrorIs(t, g.Forward(y, z, []float64{1, 2, 0, 1, 2, 4, 0, 1}), guard.ErrParam)
	assert.ErrorIs(t, g.Forward(y, z, []float64{1, 0, 0, math.NaN(), 0, 1, 0, 1}), guard.ErrParam)
	assert.ErrorIs(t, g.Forward(y, z, []float64{1, 0, 2, 1, 0, 1, 0, 1}), guard.ErrEmpty)
}
