package safety

import "github.com/headway/headway/vehicle"

// The bounds on which a flawed car's guarantee rests jump with the noise, and a
// car that rode them would stab at its brakes. What follows keeps it clear of
// them, by the smooth estimate. The guarantee rests on none of it.

// keepClear returns the highest command that nears the wary margins gradually. A
// shortfall is made up as briskly if a stop is in view, and otherwise at leisure.
func (r *Robust) keepClear(x *State, in Interval) float64 {
	const approachTime, plainBraking = 1, -0.8 // s, m/s²
	const ample = 0.5                          // m; more room than this may go in one step
	s := r.shield
	stopping := x.LeadAccel < plainBraking || x.LeadSpeed < slowSpeed
	if now := waryRoom(s, *x); now > 0 || s.guaranteed && stopping {
		return s.steer(x, in, waryRoom, min(ample, now*(1-s.car.Step/approachTime)))
	}
	return s.reopen(x, in, waryRoom)
}

// waryRoom is the lesser of the two rooms, with allowance for the flaws.
func waryRoom(s *Shield, x State) float64 {
	// The guarantee's room must also outlast the speed that a lead sheds, in ordinary
	// braking, before the filter is sure of it and while the ego's braking builds up.
	const sure, buildUp = 5, 0.25 // noises, s
	r := s.robust
	shed := sure*r.flaws.SpeedNoise + buildUp*s.set.OrdinaryBraking
	return min(comfortRoom(s, r.wary(x, s.set.OrdinaryBraking)), r.waryWorstRoom(x, shed))
}

// waryWorstRoom is the guarantee's room once the lead has shed some speed, in m/s.
func (r *Robust) waryWorstRoom(x State, shed float64) float64 {
	s := r.shield
	x = r.wary(x, s.set.LeadBraking)
	x.LeadSpeed = max(0, x.LeadSpeed-shed)
	x.Speed += (r.ego.steepest - r.ego.pull) * (r.flaws.DeadTime + s.car.Step)
	return s.car.closest(&x, x.Accel, s.full, s.set.LeadBraking) - s.set.MinGap
}

// wary returns the state if the lead is nearer and slower than it seems, and began
// to brake at b as long ago as can have gone unanswered.
func (r *Robust) wary(x State, b float64) State {
	t := r.flaws.BlindTime()
	lead := vehicle.State{Speed: max(0, x.LeadSpeed-2*r.flaws.SpeedNoise), Accel: -max(0, b+x.LeadAccel)}.Hold(t)
	x.Gap, x.LeadSpeed = x.Gap-r.cushion(x.Speed)+lead.Position-x.LeadSpeed*t, lead.Speed
	return x
}

// doubted returns the state if the estimates all err on the hopeful side. It nears
// the estimate as a new lead's readings come in, and as braking shows the lag.
func (r *Robust) doubted(x State) State {
	harder := min(plainly*r.lead.doubt(min(r.lead.memory, r.lead.readings), r.shield.car.Step), max(0, r.shield.set.LeadBraking+x.LeadAccel))
	t := r.flaws.BlindTime()
	lead := vehicle.State{Speed: max(0, x.LeadSpeed-r.flaws.SpeedNoise), Accel: -harder}.Hold(t)
	x.Gap += lead.Position - x.LeadSpeed*t - r.flaws.GapNoise - r.ego.lagDoubt()*max(0, x.Speed-x.LeadSpeed)
	x.LeadSpeed, x.LeadAccel = lead.Speed, x.LeadAccel-harder
	return x
}

// cushioned adapts graded braking, which is high where a comfortable stop falls
// short by so many metres. It leaves the guarantee its cushion, which it would
// otherwise take with a stab at the end, but starts no emergency for that.
func (r *Robust) cushioned(x *State, comfort Interval, high, short float64) float64 {
	s, in := r.shield, comfort
	// The higher limit on braking at low speeds makes up more than this.
	v := min(x.Speed, fastSpeed)
	forgiven := v * v / 3 * (1/s.comfortable.braking - 1/min(s.set.Braking.At(2*v/3), s.full.braking))
	if x.Accel < in.Low || -x.LeadAccel > s.set.OrdinaryBraking || high < in.Low && short > forgiven {
		in.Low = s.car.MinAccel
	}
	return min(max(high, in.Low), s.steadily(x, in, s.keep+r.cushion(x.Speed)))
}

// cushion is the gap, in m, that the noise and the longest lag can take from a bound.
func (r *Robust) cushion(speed float64) float64 {
	return 2*r.flaws.GapNoise + (r.corners[0].Lag-r.shield.car.Lag)*speed
}
