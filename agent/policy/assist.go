package policy

import (
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// Cruising and the standstill hold. The hold's limits on gap and speed avoid round
// numbers, which a scripted lead hits exactly, so that rounding decides nothing.
const (
	cruiseAccel = 1.5 // m/s², the most on an empty road
	cruiseRise  = 0.5 // m/s², the most by which cruising leads the present acceleration

	holdSpeed   = 0.5  // m/s; the hold takes over from a crawl
	holdBraking = -0.6 // m/s²
	// It grips within the first distance past the gap to keep at rest, behind a lead
	// under the first speed, and lets go past either of the second.
	gripGap, releaseGap     = 0.802, 2.498 // m
	gripSpeed, releaseSpeed = 0.145, 0.305 // m/s
	// A lead that only creeps is not followed until it has made this much room.
	creepGap, creepSpeed = 1.198, 1.005 // m, m/s
)

// An Assist does what Headway's own controllers have in common. It cruises on an
// empty road, and, since a smooth control law would creep for ever, brings the
// car to a full stop behind a stopped lead and holds it there.
type Assist struct{ holding bool }

// Override returns the request, in m/s², if it is not the control law's turn.
// It must see every step.
func (a *Assist) Override(obs *sim.Observation) (request float64, ok bool) {
	if !obs.HasLead {
		a.holding = false
		return allowed(obs).Clamp(min(cruiseAccel, max(0, obs.Accel)+cruiseRise)), true
	}
	spare := obs.Gap - obs.GapToKeep + obs.TimeGap*obs.Speed
	if a.holding {
		leaving := obs.LeadSpeed > creepSpeed || obs.LeadSpeed > releaseSpeed && spare > creepGap
		a.holding = !leaving && spare < releaseGap
	} else {
		a.holding = obs.Speed < holdSpeed && obs.LeadSpeed < gripSpeed && spare < gripGap
	}
	return allowed(obs).Clamp(holdBraking), a.holding
}

// allowed returns the interval in which Headway's own controllers ask: the
// shield's or, with the shield off, that of comfort and the set speed.
func allowed(obs *sim.Observation) safety.Interval {
	return safety.Interval{Low: obs.Clamp(obs.Comfort.Low), High: obs.Clamp(obs.Comfort.High)}
}
