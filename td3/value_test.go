package td3

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValuationRoundTripsAndHasTheRightGradient(t *testing.T) {
	for _, knee := range []float64{0, 0.03, 2} {
		v := newValueScale(Problem{ActionCost: 0.2}, Config{ValueKnee: knee})
		for _, value := range []float32{-40, -1, -0.01, 0, 0.3, 7} {
			action := []float32{0.5, -0.8}
			p := v.prediction(value, action)
			assert.InDelta(t, value, v.value(p, action), 1e-4)

			// At one prediction, the cost's slope over that of the value.
			const h = 1e-3
			perAction := v.cost([]float32{0.5 + h, -0.8}) - v.cost([]float32{0.5 - h, -0.8})
			perPrediction := v.value(p+h, action) - v.value(p-h, action)
			got := []float32{0, 0}
			v.addCostGradient(got, p, action)
			assert.InEpsilon(t, perAction/perPrediction, got[0], 0.01)
		}
	}
}
