package policy

import (
	"math"

	"github.com/headway/headway/safety"
)

// v2Hold ends a stop softly, rolls behind a lead that crawls, and lets go early.
var v2Hold = Hold{
	CruiseAccel: 1.5, CruiseRise: 0.5, CruiseTrim: 0.15, CruiseSlack: 0.205, Speed: 0.5, Braking: 1.5, SoftBraking: 0.25, Smoothing: 1.2,
	GripGap: 0.802, GripSpeed: 0.105, ReleaseGap: 2.498, ReleaseSpeed: 0.305, CreepGap: 0.898, CreepSpeed: 0.605, QueueGap: 12.05,
}

// The numbers of filters on the speeds of the lead and of the car ahead of it.
const leadLags, secondLags = 6, 3

// The lags of its averages, in s.
const quick, slow = 2, 20

// memory is what [V2] keeps from step to step. It is zero at the start of a drive, and
// starts again with each new car. It depends on the other cars alone.
type memory struct {
	hasLead, hasSecond bool

	leadSpeeds [leadLags]float64 // m/s, through lags of 0.3 to 29 s
	activity   float64           // m/s², the size of the lead's acceleration over the last 20 s
	expected   float64           // m/s, the lead's speed if its last acceleration has held
	noise      float64           // from 0 to 1, by how far its speed has missed that over the last 2 s

	secondSpeeds [secondLags]float64 // m/s, through lags of 0.4 to 3.6 s
	spacing      float64             // m, between the two, as last seen
	usualSpacing float64             // m, the same over the last 20 s
}

// lagged returns the output of a first-order lag one step on. Both times are in s.
func lagged(output, input, lag, step float64) float64 {
	return output + (input-output)*step/(lag+step/2)
}

func (m *memory) update(obs *safety.Observation) {
	const plain = 0.03 // m/s; a miss that only noise explains
	if !m.hasLead || obs.NewLead {
		for i := range leadLags {
			m.leadSpeeds[i] = obs.LeadSpeed
		}
		m.expected, m.hasSecond = obs.LeadSpeed, false
	}
	lag := 0.3
	for i := range leadLags {
		m.leadSpeeds[i] = lagged(m.leadSpeeds[i], obs.LeadSpeed, lag, obs.Step)
		lag *= 2.5
	}
	m.activity = lagged(m.activity, min(math.Abs(m.leadSpeeds[1]-m.leadSpeeds[2]), 2), slow, obs.Step)
	if obs.HasLead && obs.LeadSpeed > 0 {
		m.noise = lagged(m.noise, min(math.Abs(obs.LeadSpeed-m.expected)/plain, 1), quick, obs.Step)
	}
	m.expected = obs.LeadSpeed + obs.LeadAccel*obs.Step

	if obs.Second.Seen {
		m.followSecond(obs)
	}
	m.hasLead, m.hasSecond = obs.HasLead, obs.HasLead && obs.Second.Seen
}

func (m *memory) followSecond(obs *safety.Observation) {
	const another = 4 // m; a jump in the spacing that shows another car
	spacing := obs.Second.Gap - obs.Gap
	if !m.hasSecond || math.Abs(spacing-m.spacing) > another {
		for i := range secondLags {
			m.secondSpeeds[i] = obs.Second.Speed
		}
		m.usualSpacing = spacing
	}
	lag := 0.4
	for i := range secondLags {
		m.secondSpeeds[i] = lagged(m.secondSpeeds[i], obs.Second.Speed, lag, obs.Step)
		lag *= 3
	}
	m.spacing, m.usualSpacing = spacing, lagged(m.usualSpacing, spacing, slow, obs.Step)
}

// v2Ego is the number of features, at the start of the set, that depend on the ego's motion.
const v2Ego = 16

// trafficFeaturesV2 clears those and fills in the rest, which say how the cars ahead are likely to move.
func trafficFeaturesV2(x *[MaxFeatures]float32, obs *safety.Observation, m *memory) {
	*x = [MaxFeatures]float32{}
	if m.hasLead {
		// Neighbouring filters differ by the lead's acceleration over a band of time.
		x[16] = soften(obs.LeadAccel)
		speed, scale := obs.LeadSpeed, 3.0
		for i := range leadLags {
			band := scale * (speed - m.leadSpeeds[i])
			if i < 4 {
				x[17+i] = soften(band)
			} else { // a long change of speed must not weigh for a minute
				x[17+i] = overRoot(band, 1+band*band)
			}
			speed, scale = m.leadSpeeds[i], scale*0.6
		}
		x[23] = float32(2 * m.activity)
		x[24] = float32(m.noise)
	}
	if m.hasSecond {
		// A car far ahead of the lead says little about it.
		heed := float32(min(max(2-m.spacing/(12+3*obs.LeadSpeed), 0), 1))
		x[25] = heed
		x[26] = heed * soften(m.secondSpeeds[0]-m.leadSpeeds[0])
		speed, scale := obs.Second.Speed, 2.0
		for i := range secondLags {
			x[27+i] = heed * soften(scale*(speed-m.secondSpeeds[i]))
			speed, scale = m.secondSpeeds[i], scale*0.6
		}
		x[30] = heed * float32(m.spacing/(4+1.8*obs.LeadSpeed)-1)
		x[31] = heed * soften((m.spacing-m.usualSpacing)/6)
	}
}

// egoFeaturesV2 fills in the features that depend on the ego's motion, for the
// interval that the actor is to keep to.
func egoFeaturesV2(x *[MaxFeatures]float32, obs *safety.Observation, in safety.Interval) {
	const (
		far       = 200  // m; an empty road looks like a car this far ahead, at the ego's speed
		ample     = 6    // m/s; more room than this below the set speed makes no difference
		slack     = 0.05 // m/s²; keeps the logarithm finite
		clearance = 0.1  // m beyond the shortest gap that the shield allows
	)
	v, a := obs.Speed, obs.Accel
	gap, opening := float64(far), 0.0
	if obs.HasLead {
		gap, opening = obs.Gap, obs.LeadSpeed-v
	}
	aim, closing := max(obs.GapToKeep, obs.ShortestGap+clearance), max(0, -opening)
	below, above := a-in.Low, in.High-a

	x[0] = squash(6 * (min(gap/aim, 6) - 1))
	x[1] = squash((gap-aim)/4) / 2
	x[2] = soften(opening)
	x[3] = squash(10 * opening / max(gap, 1))              // rate of looming, the inverse of the time to collision
	x[4] = squash(closing * closing / (2 * max(gap-3, 1))) // braking needed to match speeds
	x[5] = soften(1.5 * a)
	x[6] = float32(v/15 - 1)
	x[7] = float32(4 / (2 + max(v, 0))) // tells a crawl from a stop
	x[8] = float32(obs.TimeGap - 1.75)
	x[9] = squash(min(obs.SetSpeed-v, ample)-ample) / 2
	x[10] = squash(min(obs.SetSpeed-v-opening, ample)-ample) / 2

	// The rescaled interval, and where in it the present acceleration lies.
	x[11] = squash(below) - 1
	x[12] = squash(above) - 1
	x[13] = float32(math.Log((max(0, below)+slack)/(max(0, above)+slack)) / 2)

	// A car that is moving in counts as far as it is nearer than the lead and than twice the gap to aim for.
	x[14], x[15] = 0, 0
	if obs.Entering.Seen && obs.Entering.Gap < gap {
		near := max(0, 2-obs.Entering.Gap/aim)
		x[14], x[15] = float32(near/2), float32(near/2)*soften(obs.Entering.Speed-v)
	}
}

// soften is [squash] with a linear range four times as wide.
func soften(v float64) float32 { return overRoot(v, 1+math.Abs(v)/4) }
