package safety

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// rounding is the shortfall of a margin, in m, that is put down to arithmetic.
const rounding = 1e-9

// A Shield decides on the safe interval, once per step, for one car.
type Shield struct {
	set            Settings
	car            vehicle.Model
	comfortable    plan
	full           plan
	commandPerJerk float64 // s; a jerk limit J is the bound |u − a| ≤ J·commandPerJerk
	sight          float64 // m
	topSpeed       float64 // m/s from which the car can stop within sight

	guaranteed bool
	cramped    bool    // too close to stop in comfort if the lead brakes
	keep       float64 // m; below MinGap only after a cut-in that leaves no choice
}

// New returns a shield, ready for its first step, for valid settings.
func New(set Settings, car vehicle.Params) *Shield {
	s := &Shield{
		set:         set,
		car:         vehicle.New(car),
		comfortable: plan{min(set.Braking.least(), -car.MinAccel), set.Jerk.least()},
		full:        plan{braking: -car.MinAccel},
		sight:       math.Inf(1),
		topSpeed:    math.Inf(1),
	}
	s.commandPerJerk = car.Step / s.car.Response()
	if set.SensorRange > 0 {
		const spare = 1 // m, so that cruising and not the guarantee limits the speed
		lost := s.full.braking * (car.Lag + car.Step)
		s.sight = set.SensorRange
		s.topSpeed = math.Sqrt(lost*lost+2*s.full.braking*(s.sight-set.MinGap-spare)) - lost
	}
	s.Reset()
	return s
}

// Reset starts a new episode.
func (s *Shield) Reset() { s.guaranteed, s.cramped, s.keep = false, false, s.set.MinGap }

// Comfort returns the commands that the comfort limits and the set speed allow,
// whatever lies ahead. After an emergency, the limit on braking wins over that
// on jerk.
func (s *Shield) Comfort(x *State) Interval {
	allowed := Interval{
		Low:  max(-s.set.Braking.At(x.Speed), s.car.MinAccel),
		High: min(s.set.Accel.At(x.Speed), s.car.MaxAccel),
	}
	change := s.set.Jerk.At(x.Speed) * s.commandPerJerk
	in := Interval{allowed.Clamp(x.Accel - change), allowed.Clamp(x.Accel + change)}

	// The speed tends to v + τa, so to cap that is to rule out overshoot.
	spare := min(x.SetSpeed, s.topSpeed) - (x.Speed + s.car.Lag*x.Accel)
	in.High = in.Clamp(max(s.set.CruiseGain*spare, -s.set.CruiseBraking))
	return in
}

// Decide returns the safe commands for this step. A state that is not finite
// gets full braking.
func (s *Shield) Decide(x State) Decision {
	if !x.finite() {
		s.Reset()
		return Decision{Interval: Interval{s.car.MinAccel, s.car.MinAccel}, Mode: Emergency}
	}
	comfort := s.Comfort(&x)
	if s.set.LeadModel == Constant {
		return s.paperRule(&x, comfort)
	}

	high := comfort.High
	if x.HasLead {
		if x.NewLead {
			s.Reset()
		}
		high = s.follow(&x, comfort)
	}
	high = s.guarantee(&x, comfort.Low, high)

	d := Decision{Interval: Interval{min(comfort.Low, high), high}, Guaranteed: s.guaranteed}
	switch {
	case high < comfort.Low:
		d.Mode = Emergency
	case !s.guaranteed:
		d.Mode = Recover
	}
	return d
}

// paperRule keeps a comfortable stop possible behind a lead that holds its
// acceleration.
func (s *Shield) paperRule(x *State, comfort Interval) Decision {
	d := Decision{Interval: comfort}
	if x.HasLead {
		margin := func(u float64) float64 {
			return s.closest(x, u, s.comfortable, max(0, -x.LeadAccel)) - s.set.MinGap
		}
		d.High = largest(comfort, margin)
		if d.High == d.Low && margin(d.Low) < -rounding {
			d.Mode = Recover
		}
	}
	return d
}

// follow returns the highest command that leaves room for ordinary braking by
// the lead. It is below comfort only if the lead's present braking demands it.
func (s *Shield) follow(x *State, comfort Interval) float64 {
	if s.cramped && comfortRoom(s, *x) >= 0 {
		s.cramped = false
	}
	if !s.cramped {
		high := largest(comfort, func(u float64) float64 { return s.comfortMargin(x, u) })
		if high > comfort.Low || s.comfortMargin(x, high) >= -rounding {
			return high
		}
		s.cramped = true
	}
	return min(s.reopen(x, comfort, comfortRoom), s.graded(x, comfort))
}

// comfortMargin is the room to spare, in m, in a comfortable stop after u.
func (s *Shield) comfortMargin(x *State, u float64) float64 {
	return s.closest(x, u, s.comfortable, max(s.set.OrdinaryBraking, -x.LeadAccel)) - s.set.MinGap
}

// graded returns the highest command that keeps the gap if the lead holds its
// present braking: a comfortable one, or else the least constant braking that does.
func (s *Shield) graded(x *State, comfort Interval) float64 {
	b := max(0, -x.LeadAccel)
	if best := s.closest(x, s.car.MinAccel, s.full, b); best < s.keep-rounding {
		// Out of reach. Settle once on a gap that leaves some braking in reserve.
		s.keep = max(s.set.LastGap, (best+s.set.LastGap)/2)
	}
	gently := func(u float64) float64 { return s.closest(x, u, s.comfortable, b) - s.keep }
	if gently(comfort.Low) >= -rounding {
		return largest(comfort, gently)
	}
	const slightest = -0.01 // m/s²; a constant command must brake to end in a stop
	return largest(Interval{s.car.MinAccel, min(slightest, comfort.High)}, func(u float64) float64 {
		return s.closest(x, u, plan{braking: -u}, b) - s.keep
	})
}

// guarantee lowers high as far as the worst case demands. Where the guarantee
// does not hold, it lowers it, but not below low, so as to regain it.
func (s *Shield) guarantee(x *State, low, high float64) float64 {
	margin := func(u float64) float64 { return s.worstMargin(x, u) }
	switch {
	case x.HasLead && (x.Gap < s.set.MinGap-rounding || x.LeadAccel < -s.set.LeadBraking-rounding):
		s.guaranteed = false
	case !s.guaranteed:
		// Not at the first moment that full braking could keep it: that would end
		// a gentle recovery with a stab of the brakes.
		s.guaranteed = margin(min(high, max(low, min(x.Accel, 0)))) >= 0
	}
	if s.guaranteed {
		s.keep = s.set.MinGap
		low = min(low, high)
		if capped := largest(Interval{low, high}, margin); capped > low || margin(low) >= 0 {
			return capped
		}
		if margin(s.car.MinAccel) >= -rounding {
			return largest(Interval{s.car.MinAccel, low}, margin)
		}
		s.guaranteed = false // the world broke an assumption
	}
	if high <= low || !x.HasLead {
		return high
	}
	return s.reopen(x, Interval{low, high}, worstRoom)
}

// worstMargin is the room to spare, in m, if the car brakes in full after u, and
// both the lead and whatever is just out of sight do their worst.
func (s *Shield) worstMargin(x *State, u float64) float64 {
	gap := s.sight - s.stopping(x, u, s.full)
	if x.HasLead {
		gap = min(gap, s.closest(x, u, s.full, s.set.LeadBraking))
	}
	return gap - s.set.MinGap
}

// A room is the margin of a state in which the car holds its acceleration.
type room func(*Shield, State) float64

func comfortRoom(s *Shield, x State) float64 { return s.comfortMargin(&x, x.Accel) }
func worstRoom(s *Shield, x State) float64   { return s.worstMargin(&x, x.Accel) }

// reopen returns the highest command, short of harsh braking, under which a
// lack of room decays with the recovery time.
func (s *Shield) reopen(x *State, in Interval, room room) float64 {
	const surplus = 0.5 // m; aiming past zero gets there in a finite time
	now := room(s, *x)
	want := now + (surplus-now)*s.car.Step/s.set.RecoveryTime

	lead := vehicle.State{Position: x.Gap, Speed: x.LeadSpeed, Accel: x.LeadAccel}.Hold(s.car.Step)
	next := State{HasLead: true, LeadSpeed: lead.Speed, LeadAccel: lead.Accel}
	in.Low = in.Clamp(-s.comfortable.braking)
	return largest(in, func(u float64) float64 {
		ego := s.car.Next(vehicle.State{Speed: x.Speed, Accel: x.Accel}, u)
		next.Speed, next.Accel, next.Gap = ego.Speed, ego.Accel, lead.Position-ego.Position
		return room(s, next) - want
	})
}
