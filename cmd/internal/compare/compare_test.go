package compare

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/sim"
)

func TestDifferencesArePaired(t *testing.T) {
	var c Comparison
	missing := sim.Measure(math.NaN())
	c.Add("a", []sim.Result{{Tracking: 1}, {Tracking: 5}, {Tracking: 9}, {Tracking: missing}})
	c.Add("b", []sim.Result{{Tracking: 1.5}, {Tracking: 5.5}, {Tracking: 9.5}, {Tracking: 5.5, Collision: true}})
	a, b := c.Controllers[0], c.Controllers[1]

	assert.Nil(t, a.Differences)
	assert.Greater(t, a.Intervals["tracking"].High, b.Intervals["tracking"].Mean, "alone, the intervals overlap")
	difference := b.Differences["tracking"]
	assert.Equal(t, 3, difference.N)
	assert.InDelta(t, 0.5, float64(difference.Low), 1e-12)
	assert.InDelta(t, 0.5, float64(difference.High), 1e-12)

	assert.Equal(t, b.Tracking, b.Intervals["tracking"].Mean)
	assert.Equal(t, sim.Measure(0.25), b.Intervals["collision_rate"].Mean)
	assert.Positive(t, a.Intervals["collision_rate"].High, "four episodes prove little")
}
