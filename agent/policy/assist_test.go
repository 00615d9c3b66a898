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

func TestSoftHoldEndsAStopGentlyAndThenBrakesFirmly(t *testing.T) {
	a, obs := NewAssist(V2.Hold()), following(0.3, 4.4, 0)
	request, holds := a.Override(&obs)
	assert.True(t, holds)
	assert.Equal(t, -0.25, request)
	obs = following(0, 4.2, 0)
	for range 12 {
		request, _ = a.Override(&obs)
	}
	assert.Equal(t, -1.5, request)

	obs.Second = safety.Neighbour{Seen: true, Gap: 12, Speed: 1}
	_, holds = a.Override(&obs)
	assert.False(t, holds, "the queue starts")
}

func TestSoftHoldTakesNoNoisyCrawlForAStop(t *testing.T) {
	a := NewAssist(V2.Hold())
	for step := range 200 {
		obs := following(max(0.2, 3-0.1*float64(step)), 4.4, 0.4*float64(step%2))
		_, holds := a.Override(&obs)
		assert.False(t, holds, "step %d", step)
	}
}

func TestAssistCruisesBehindALeadThatItMayNotCatch(t *testing.T) {
	for _, c := range []struct {
		gap, leadSpeed float64
		cruises        bool
	}{{60, 30, true}, {60, 29, false}, {40, 30, false}} {
		a, obs := NewAssist(V2.Hold()), following(28, c.gap, c.leadSpeed)
		_, cruises := a.Override(&obs)
		assert.Equal(t, c.cruises, cruises, "%+v", c)
	}
}

func following(speed, gap, leadSpeed float64) safety.Observation {
	return safety.Observation{
		State:   safety.State{Speed: speed, SetSpeed: 30, HasLead: true, Gap: gap, LeadSpeed: leadSpeed},
		TimeGap: 1.5, GapToKeep: 4 + 1.5*speed, Interval: safety.Interval{Low: -2, High: 2}, Step: 0.1,
	}
}
