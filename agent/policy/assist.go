package policy

import (
	"cmp"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/safety"
)

// Hold has the constants of an [Assist]. A policy's file stores those that it was trained with.
type Hold struct {
	// CruiseAccel is the most acceleration on an empty road, in m/s².
	CruiseAccel float64 `json:"cruise_accel"`
	// CruiseRise is the most by which cruising leads the present acceleration, in m/s².
	CruiseRise float64 `json:"cruise_rise"`
	// CruiseTrim is the rate, in m/s³, at which cruising asks for more while the car gains little speed, as on an undeclared hill.
	CruiseTrim float64 `json:"cruise_trim,omitempty"`
	// CruiseSlack, unless it is 0, also lets it cruise behind a lead that is beyond the gap
	// to keep, is not braking, and is at most this far under the set speed, in m/s.
	CruiseSlack float64 `json:"cruise_slack,omitempty"`
	// Speed is the crawl from which the hold takes over, in m/s.
	Speed float64 `json:"speed"`
	// Braking is how hard it brakes, in m/s².
	Braking float64 `json:"braking"`
	// SoftBraking, unless it is 0, is the least braking with which it ends a stop, in
	// m/s². It then brakes as the gap needs, and in full only once the car is at rest.
	SoftBraking float64 `json:"soft_braking,omitempty"`
	// Smoothing is the lag, in s, on the lead's speed as it is compared with GripSpeed,
	// so that noise does not make a crawling lead seem stopped.
	Smoothing float64 `json:"smoothing,omitempty"`
	// It grips within GripGap, in m, past the gap to keep at rest, behind a lead
	// slower than GripSpeed, in m/s.
	GripGap   float64 `json:"grip_gap"`
	GripSpeed float64 `json:"grip_speed"`
	// It lets go past ReleaseGap, or past CreepGap behind a lead faster than
	// ReleaseSpeed, or behind a lead faster than CreepSpeed.
	ReleaseGap   float64 `json:"release_gap"`
	ReleaseSpeed float64 `json:"release_speed"`
	CreepGap     float64 `json:"creep_gap"`
	CreepSpeed   float64 `json:"creep_speed"`
	// It also lets go as a queue starts: while the car ahead of the lead is faster than
	// CreepSpeed, and within QueueGap of the lead, in m.
	QueueGap float64 `json:"queue_gap,omitempty"`
}

// DefaultHold returns the hold of the classical controllers.
func DefaultHold() Hold { return v2Hold }

// Validate reports the first impossible setting.
func (h Hold) Validate() error {
	return cmp.Or(
		check.Range("cruise_accel", h.CruiseAccel, 0.01, 15),
		check.Range("cruise_rise", h.CruiseRise, 0.01, 15),
		check.Range("cruise_trim", h.CruiseTrim, 0, 10),
		check.Range("cruise_slack", h.CruiseSlack, 0, 10),
		check.Range("speed", h.Speed, 0.01, 10),
		check.Range("braking", h.Braking, 0.01, 15),
		check.Range("soft_braking", h.SoftBraking, 0, h.Braking),
		check.Range("smoothing", h.Smoothing, 0, 60),
		check.Range("release_gap", h.ReleaseGap, h.GripGap, 100),
	)
}

// An Assist does what Headway's own controllers have in common. It cruises on an
// empty road, and, since a smooth control law would creep for ever, brings the
// car to a full stop behind a stopped lead and holds it there.
type Assist struct {
	hold              Hold
	holding, cruising bool
	leadSpeed         float64 // m/s, smoothed, and at most the hold's Speed
	rested            float64 // s for which it has held the car at rest
	laboured          float64 // s of this cruise in which it gained little speed
}

// NewAssist returns an assist at the start of a drive.
func NewAssist(h Hold) Assist { return Assist{hold: h} }

// Override returns the request, in m/s², if it is not the control law's turn.
// It must see every step.
func (a *Assist) Override(obs *safety.Observation) (request float64, ok bool) {
	a.update(obs)
	return a.request(obs)
}

// spare returns the gap beyond that to keep at rest, in m.
func spare(obs *safety.Observation) float64 { return obs.Gap - obs.GapToKeep + obs.TimeGap*obs.Speed }

// update grips or lets go.
func (a *Assist) update(obs *safety.Observation) {
	const resting = 0.08 // m/s, above the noise in a speedometer
	h, room := &a.hold, spare(obs)
	if h.Smoothing > 0 {
		a.leadSpeed = lagged(a.leadSpeed, min(obs.LeadSpeed, h.Speed), h.Smoothing, obs.Step)
	} else {
		a.leadSpeed = obs.LeadSpeed
	}
	leaving := obs.LeadSpeed > h.CreepSpeed || obs.LeadSpeed > h.ReleaseSpeed && room > h.CreepGap
	if second := &obs.Second; h.QueueGap > 0 && second.Seen && second.Speed > h.CreepSpeed && second.Gap-obs.Gap < h.QueueGap && room > -h.GripGap {
		leaving = true
	}
	if a.holding {
		a.holding = obs.HasLead && !leaving && room < h.ReleaseGap
	} else {
		a.holding = obs.HasLead && !leaving && obs.Speed < h.Speed && a.leadSpeed < h.GripSpeed && room < h.GripGap
	}
	a.cruising = !obs.HasLead || !a.holding && a.outOfReach(obs)
	if h.CruiseTrim > 0 {
		a.labour(obs)
	}
	if a.holding && obs.Speed < resting {
		a.rested += obs.Step
	} else if !a.holding {
		a.rested = 0
	}
}

func (a *Assist) request(obs *safety.Observation) (request float64, ok bool) {
	const (
		settling = 0.95 // s, in which soft braking takes off what the speedometer cannot show
		overrun  = 0.6  // m, the most of the gap to keep that a stop may use
	)
	h := &a.hold
	if a.cruising {
		return allowed(obs).Clamp(min(h.CruiseAccel, max(0, obs.Accel)+h.CruiseRise) + a.trim()), true
	}
	braking := h.Braking
	if a.holding && h.SoftBraking > 0 && a.rested < settling {
		braking = min(braking, max(h.SoftBraking, obs.Speed*obs.Speed/(2*max(spare(obs)+overrun, 0.2))))
	}
	return allowed(obs).Clamp(-braking), a.holding
}

// labour counts the time in which a cruising car gains little speed, and could ask for more.
func (a *Assist) labour(obs *safety.Observation) {
	const standing = 0.2 // m/s; under it, an estimate of the acceleration may be only what was asked for
	switch h := &a.hold; {
	case !a.cruising:
		a.laboured = 0
	case obs.Accel > h.CruiseAccel:
		a.laboured = max(0, a.laboured-obs.Step)
	case (obs.Accel < h.CruiseRise/2 || obs.Speed < standing) && h.CruiseRise+a.trim() < allowed(obs).High:
		a.laboured += obs.Step
	}
}

// trim returns what cruising adds for a load that the shield does not know of, in m/s².
func (a *Assist) trim() float64 {
	const release = 1 // s that the brakes may take to let go
	return a.hold.CruiseTrim * max(0, a.laboured-release)
}

// outOfReach says that the set speed, and not the lead, limits the car. A guard only
// nears the ends of its interval, so a policy would fall ever further behind.
func (a *Assist) outOfReach(obs *safety.Observation) bool {
	// Scripts start at the very gap to keep, and brake at round rates. Rounding must not decide those.
	const braking, short = -0.405, 0.002 // m/s², m
	slack := a.hold.CruiseSlack
	return slack > 0 && obs.LeadSpeed > obs.SetSpeed-slack && obs.LeadAccel > braking && obs.Gap > obs.GapToKeep-short
}

// allowed returns the interval in which Headway's own controllers ask: the
// shield's or, with the shield off, that of comfort and the set speed.
func allowed(obs *safety.Observation) safety.Interval {
	if obs.Comfort.Low == 0 && obs.Comfort.High == 0 { // an observation made by hand may leave it out
		return obs.Interval
	}
	return safety.Interval{Low: obs.Clamp(obs.Comfort.Low), High: obs.Clamp(obs.Comfort.High)}
}
