package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// A lag of τ trails a steady change of speed by τ times its rate, at any step size.
func TestMemoryCountsSecondsAndStartsAgainWithANewLead(t *testing.T) {
	const rate = 0.05 // m/s²
	for _, step := range []float64{0.02, 0.1} {
		var m memory
		obs := following(10, 19, 10)
		obs.Step, obs.LeadAccel = step, rate
		for range int(300 / step) {
			obs.LeadSpeed += rate * step
			m.update(&obs)
		}
		for i, lag := range []float64{0.3, 0.75, 1.875, 4.6875, 11.719, 29.297} {
			assert.InDelta(t, lag, (obs.LeadSpeed-m.leadSpeeds[i])/rate, step, "step %v", step)
		}
		assert.InDelta(t, 0, m.noise, 1e-9)

		obs.NewLead, obs.LeadSpeed = true, 7
		m.update(&obs)
		assert.Equal(t, [leadLags]float64{7, 7, 7, 7, 7, 7}, m.leadSpeeds)
	}
}
