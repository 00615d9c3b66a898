package safety

import "github.com/headway/headway/vehicle"

// A roomKind names a margin, in m, of a state in which the car holds its acceleration.
type roomKind uint8

const (
	comfortRoom roomKind = iota // in a comfortable stop behind ordinary braking
	worstRoom                   // in a full stop behind the hardest braking
	// clearRoom is worstRoom with allowance for the flaws. The proof's bounds jump with the noise,
	// and a car that rode them would stab at its brakes.
	clearRoom
)

func (s *Shield) room(kind roomKind, x State) float64 {
	switch kind {
	case comfortRoom:
		return s.comfortMargin(&x, x.Accel)
	case worstRoom:
		return s.car().closest(&x, x.Accel, s.full, s.set.LeadBraking) - s.set.MinGap
	}
	// The clear room should also outlast the speed that a lead sheds, in ordinary braking, before
	// the filter is sure of it and while the ego's braking builds up.
	const sure, buildUp = 2.5, 0.125 // multiples of the speed's noise, s
	shed := sure*s.flaws.SpeedNoise + buildUp*s.set.OrdinaryBraking
	room := s.likelyBound(x, s.set.LeadBraking, shed) - s.set.MinGap
	if late := s.lateAllowance(&x, s.blindTime+shed/s.set.OrdinaryBraking); late > 0 {
		return min(room, s.comfortMargin(&x, x.Accel)-late)
	}
	return room
}

// lateAllowance is the comfort room, in m, that a car which closes in keeps for ordinary braking
// that it answers some seconds late. That takes the lead's way in that time, which counts for less
// at low speeds, where the limit on braking is higher, and for half once the braking is seen. A car
// that follows steadily has about that room at its shortest gap.
func (s *Shield) lateAllowance(x *State, late float64) float64 {
	const steady, onset = 0.3, 48 // m/s of closing that count as none; m for each m/s beyond
	unseen := Interval{0, 1}.Clamp(1 + x.LeadAccel/(2*s.set.OrdinaryBraking))
	return unseen * min(onset*(x.Speed-x.LeadSpeed-steady), late*x.LeadSpeed*x.Speed/fastSpeed)
}

// keepClear returns the highest command that nears the end of the clear room gradually.
// A shortfall is made up as briskly if a stop is in view, and otherwise at leisure.
func (s *Shield) keepClear(t *track, x *State, in Interval) float64 {
	const approachTime, plainBraking = 1, -0.8 // s, m/s²
	const ample = 0.5                          // m; more room than this may go in one step
	stopping := x.LeadAccel < plainBraking || x.LeadSpeed < slowSpeed
	if now := s.room(clearRoom, *x); now > 0 || t.Guaranteed && stopping {
		return s.steer(x, in, clearRoom, min(ample, now*(1-s.bounds.Step/approachTime)))
	}
	return s.reopen(x, in, clearRoom)
}

// clearOfNoise says whether the state is so far from the proof's bound that noise will not cross it.
func (s *Shield) clearOfNoise(x State) bool {
	return !s.uncertain || s.likelyBound(x, s.set.LeadBraking, 0) >= s.set.MinGap
}

// likelyBound is a smooth stand-in for the proof's bound on the gap at its noisiest.
// The lead has shed some speed, in m/s, and began to brake at b as long ago as can
// have gone unanswered.
func (s *Shield) likelyBound(x State, b, shed float64) float64 {
	p := &s.bounds
	lead := vehicle.State{Speed: max(0, x.LeadSpeed-2*p.LeadSpeedError), Accel: -max(0, b+x.LeadAccel)}.Hold(s.blindTime)
	x.Gap += lead.Position - x.LeadSpeed*s.blindTime - s.errorAllowance(x.Speed)
	x.LeadSpeed = max(0, lead.Speed-shed)
	x.Speed += 2*(p.SpeedError+p.Braking.Time*p.AccelError) + (p.Push-s.ego.push)*float64(p.Latest+1)*p.Step
	return s.car().closest(&x, x.Accel, s.full, b)
}

// errorAllowance is the gap, in m, that the noise and the longest delays can take from a bound.
func (s *Shield) errorAllowance(speed float64) float64 {
	p := &s.bounds
	late := p.Braking.Time - s.car().Lag + float64(p.Latest-s.ego.sent.depth)*p.Step
	return 2*p.GapError + p.Slip*s.blindTime + late*speed
}
