package soap

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"
)

// The inputs are nearly collinear, so that the scales of single weights are no help.
func TestFitsAnIllConditionedRegression(t *testing.T) {
	fit := func(o *Optimiser) float64 {
		const steps, inputs, batch = 400, 6, 32
		rng := rand.New(rand.NewPCG(1, 1))
		miss := mat.NewDense(2, inputs, []float64{1, -1, 2, -2, 0.5, 0, -1, 0, 1, 1, -2, 1})
		for step := range steps {
			x := mat.NewDense(inputs, batch, nil)
			for j := range batch {
				shared := rng.NormFloat64()
				for i := range inputs {
					x.Set(i, j, shared+0.01*rng.NormFloat64())
				}
			}
			var g mat.Dense
			g.Product(miss, x, x.T())
			move := o.Direction(&g)
			move.Scale(0.1*(1-float64(step)/steps), move)
			miss.Sub(miss, move)
		}
		return mat.Norm(miss, 2)
	}
	adam := New(2, 6)
	adam.Rows, adam.Cols = Side{}, Side{}
	assert.Less(t, fit(New(2, 6)), 0.05)
	assert.Greater(t, fit(adam), 1.0)
}
