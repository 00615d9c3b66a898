package safety_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/safety"
)

func TestACrawlIsToldFromRestThroughNoise(t *testing.T) {
	const gapNoise, speedNoise, settled, steps = 0.5, 0.8, 150, 1000
	for _, speed := range []float64{0, 0.25} {
		d, shield := newDice(3), flawed(t, safety.Flaws{GapNoise: gapNoise, SpeedNoise: speedNoise, EstimateLeadAccel: true}, 0)
		var seen []float64
		for step := range steps {
			gap := 10 + speed*0.1*float64(step)
			obs := shield.Observe(&safety.Reading{TimeGap: 1.5, State: safety.State{
				SetSpeed: 25, HasLead: true, Gap: gap + d.in(-gapNoise, gapNoise), LeadSpeed: speed + d.in(-speedNoise, speedNoise),
			}})
			shield.Bypass(0)
			if step >= settled {
				seen = append(seen, obs.LeadSpeed)
			}
		}
		assert.InDelta(t, speed, stat.Mean(seen, nil), speed/10)
		assert.Equal(t, speed == 0, slices.Contains(seen, 0), "at %v m/s", speed)
	}
}
