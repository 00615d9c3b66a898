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
	// Speed is the crawl from which the hold takes over, in m/s.
	Speed float64 `json:"speed"`
	// Braking is how hard it brakes, in m/s².
	Braking float64 `json:"braking"`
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
}

// DefaultHold returns the hold of the classical controllers.
func DefaultHold() Hold { return v1Hold }

// Validate reports the first impossible setting.
func (h Hold) Validate() error {
	return cmp.Or(
		check.Range("cruise_accel", h.CruiseAccel, 0.01, 15),
		check.Range("cruise_rise", h.CruiseRise, 0.01, 15),
		check.Range("speed", h.Speed, 0.01, 10),
		check.Range("braking", h.Braking, 0.01, 15),
		check.Range("release_gap", h.ReleaseGap, h.GripGap, 100),
	)
}

// An Assist does what Headway's own controllers have in common. It cruises on an
// empty road, and, since a smooth control law would creep for ever, brings the
// car to a full stop behind a stopped lead and holds it there.
type Assist struct {
	hold    Hold
	holding bool
}

// NewAssist returns an assist at the start of a drive.
func NewAssist(h Hold) Assist { return Assist{hold: h} }

// Override returns the request, in m/s², if it is not the control law's turn.
// It must see every step.
func (a *Assist) Override(obs *safety.Observation) (request float64, ok bool) {
	h := &a.hold
	if !obs.HasLead {
		a.holding = false
		return allowed(obs).Clamp(min(h.CruiseAccel, max(0, obs.Accel)+h.CruiseRise)), true
	}
	spare := obs.Gap - obs.GapToKeep + obs.TimeGap*obs.Speed
	if a.holding {
		leaving := obs.LeadSpeed > h.CreepSpeed || obs.LeadSpeed > h.ReleaseSpeed && spare > h.CreepGap
		a.holding = !leaving && spare < h.ReleaseGap
	} else {
		a.holding = obs.Speed < h.Speed && obs.LeadSpeed < h.GripSpeed && spare < h.GripGap
	}
	return allowed(obs).Clamp(-h.Braking), a.holding
}

// allowed returns the interval in which Headway's own controllers ask: the
// shield's or, with the shield off, that of comfort and the set speed.
func allowed(obs *safety.Observation) safety.Interval {
	if obs.Comfort.Low == 0 && obs.Comfort.High == 0 { // an observation made by hand may leave it out
		return obs.Interval
	}
	return safety.Interval{Low: obs.Clamp(obs.Comfort.Low), High: obs.Clamp(obs.Comfort.High)}
}
