package policy

import (
	"math"

	"github.com/headway/headway/safety"
)

// v1Hold's limits on gap and speed avoid round numbers, which a scripted lead hits
// exactly, so that rounding decides nothing.
var v1Hold = Hold{
	CruiseAccel: 1.5, CruiseRise: 0.5, Speed: 0.5, Braking: 0.6,
	GripGap: 0.802, GripSpeed: 0.145, ReleaseGap: 2.498, ReleaseSpeed: 0.305, CreepGap: 1.198, CreepSpeed: 1.005,
}

// featuresV1 fills in the actor's input, for an observation and the interval that
// the actor is to keep to.
func featuresV1(x *[MaxFeatures]float32, obs *safety.Observation, in safety.Interval) {
	const (
		far   = 200  // m; an empty road looks like a car this far ahead, at the ego's speed
		ample = 15   // m/s; more room than this below the set speed makes no difference
		slack = 0.05 // m/s²; keeps the logarithm finite
	)
	v, a := obs.Speed, obs.Accel
	gap, opening, leadAccel := float64(far), 0.0, 0.0
	if obs.HasLead {
		gap, opening, leadAccel = obs.Gap, obs.LeadSpeed-v, obs.LeadAccel
	}
	closing := max(0, -opening)
	below, above := a-in.Low, in.High-a

	x[0] = squash(8 * (min(gap/obs.GapToKeep, 6) - 1))
	x[1] = squash((gap-obs.GapToKeep)/4) / 2
	x[2] = squash(opening)
	x[3] = squash(10 * opening / max(gap, 1))              // rate of looming, the inverse of the time to collision
	x[4] = squash(closing * closing / (2 * max(gap-2, 1))) // braking needed to match speeds
	x[5] = squash(2 * leadAccel)
	x[6] = squash(2 * a)
	x[7] = float32(v/15 - 1)
	x[8] = float32(4 / (2 + v)) // tells a crawl from a stop
	x[9] = float32(obs.TimeGap - 1.75)
	x[10] = squash(min(obs.SetSpeed-v, ample)) / 2
	x[11] = squash(min(obs.SetSpeed-v-opening, ample)) / 2

	// The rescaled interval, and where in it the present acceleration lies.
	x[12] = squash(below)
	x[13] = squash(above)
	x[14] = float32(math.Log((max(0, below)+slack)/(max(0, above)+slack)) / 2)
}

// squash is linear near zero and a square root far from it, so that small errors
// are visible and large ones do not swamp them.
func squash(v float64) float32 { return overRoot(v, 1+math.Abs(v)) }

// overRoot returns v/√w. Its root and quotient are in float32, which is quicker and all that a feature holds.
func overRoot(v, w float64) float32 { return float32(v) / float32(math.Sqrt(float64(float32(w)))) }
