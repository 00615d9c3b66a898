package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/safety"
)

func TestHoldGripsAndReleasesWithHysteresis(t *testing.T) {
	a := NewAssist(V1.Hold())
	for _, step := range []struct {
		why                   string
		speed, gap, leadSpeed float64
		holds                 bool
	}{
		{"still rolling up", 1, 4.5, 0, false},
		{"too far to park", 0.3, 6, 0, false},
		{"crawling close behind", 0.3, 4.5, 0, true},
		{"the lead inches on", 0, 4.6, 0.4, true},
		{"and stops again", 0, 6, 0, true},
		{"the gap is too long", 0, 7, 0, false},
		{"closed up", 0.2, 4.2, 0, true},
		{"the lead leaves", 0, 4.5, 1.1, false},
	} {
		free := safety.Interval{Low: -2, High: 2}
		request, holds := a.Override(&safety.Observation{
			State:   safety.State{Speed: step.speed, HasLead: true, Gap: step.gap, LeadSpeed: step.leadSpeed},
			TimeGap: 1.5, GapToKeep: 4 + 1.5*step.speed, Interval: free, Comfort: free,
		})
		assert.Equal(t, step.holds, holds, step.why)
		assert.True(t, !holds || request < 0, step.why)
	}
}
