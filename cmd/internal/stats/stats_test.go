package stats

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/sim"
)

func meanOf(values ...float64) Estimate {
	return Mean(len(values), func(i int) sim.Measure { return sim.Measure(values[i]) })
}

func TestMeanMatchesStudentsTable(t *testing.T) {
	e := meanOf(1, 2, math.NaN(), 3, 4, 5, math.Inf(1), 6)
	assert.Equal(t, 6, e.N)
	assert.InDelta(t, 3.5, float64(e.Mean), 1e-12)
	assert.InDelta(t, 2.5706*math.Sqrt(3.5/6), float64(e.margin()), 1e-4)

	assert.Equal(t, Estimate{2, 2, 2, 2}, meanOf(2, 2))
	assert.True(t, meanOf(1).Mean.Exists())
	assert.False(t, meanOf(1).Low.Exists())
	assert.False(t, meanOf().Mean.Exists())
}

func TestShareMatchesTheBinomial(t *testing.T) {
	none, all, some := Share(0, 1000), Share(1000, 1000), Share(1, 10)
	assert.Zero(t, none.Low)
	assert.InDelta(t, tail, math.Pow(1-float64(none.High), 1000), 1e-9)
	assert.InDelta(t, tail, math.Pow(float64(all.Low), 1000), 1e-9)
	assert.InDelta(t, tail, 1-math.Pow(1-float64(some.Low), 10), 1e-9)
	p := float64(some.High)
	assert.InDelta(t, tail, math.Pow(1-p, 10)+10*p*math.Pow(1-p, 9), 1e-9)
}
