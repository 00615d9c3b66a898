package fit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
)

func TestQuantileIsGonums(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		values, distinct := make([]float64, 1+random.IntN(200)), 1+random.IntN(300)
		for i := range values {
			values[i] = float64(random.IntN(distinct))
		}
		for _, share := range []float64{0, 0.5, 0.99, 1} {
			require.Equal(t, stat.Quantile(share, stat.Empirical, slices.Sorted(slices.Values(values)), nil), quantile(share, values))
		}
	}
}
