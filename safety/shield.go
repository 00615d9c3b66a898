package safety

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// rounding is the shortfall of a margin, in m, that is put down to arithmetic.
const rounding = 1e-9

// A Shield decides on the safe interval, once per step, for one ideal car.
type Shield struct {
	set         Settings
	car         dynamics
	comfortable plan
	full        plan
	sight       float64 // m
	topSpeed    float64 // m/s from which the car can stop within sight
	robust      *Robust // nil for an ideal car, whose state is no mere estimate

	guaranteed bool
	cramped    bool    // too close to stop in comfort if the lead brakes
	keep       float64 // m; below MinGap only after a cut-in that leaves no choice
}

// New returns a shield, ready for its first step, for valid settings.
func New(set Settings, car vehicle.Params) *Shield { return newShield(set, car, nil) }

func newShield(set Settings, car vehicle.Params, robust *Robust) *Shield {
	var flaws Flaws
	if robust != nil {
		flaws = robust.flaws
	}
	braking := -car.MinAccel - flaws.Pull()
	s := &Shield{
		set:         set,
		car:         newDynamics(car),
		comfortable: plan{min(set.Braking.least(), braking), set.Jerk.least()},
		full:        plan{braking: braking},
		sight:       math.Inf(1),
		topSpeed:    math.Inf(1),
		robust:      robust,
	}
	if set.SensorRange > 0 {
		const spare = 1 // m, so that cruising and not the guarantee limits the speed
		lost := braking*(car.Lag+flaws.LagSpread+car.Step+flaws.BlindTime()) + 2*flaws.Pull()*(car.Step+flaws.DeadTime)
		s.sight = set.SensorRange
		s.topSpeed = math.Sqrt(lost*lost+2*braking*(s.sight-set.MinGap-spare)) - lost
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
	fastest := x.Speed
	if s.robust != nil { // the limits hold when a command is given as well as when it acts
		fastest = max(fastest, s.robust.ego.now.Speed)
	}
	// The limit on acceleration falls with speed, so the lag must be led down it.
	limit := s.set.Accel.At(fastest)
	soon := s.set.Accel.At(fastest + s.car.Step*limit)
	ease := max(0, x.Accel+(soon-x.Accel)/s.car.Response())
	allowed := Interval{
		Low:  max(-s.set.Braking.At(fastest), s.car.MinAccel),
		High: min(limit, ease, s.car.MaxAccel),
	}
	change := s.set.Jerk.At(fastest) * s.car.commandPerJerk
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
		return Decision{Interval: Interval{s.car.MinAccel, s.car.MinAccel}, Mode: Emergency, Reason: NotFinite}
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
		if high = s.follow(&x, comfort); s.robust != nil && high > comfort.Low {
			high = s.robust.keepClear(&x, Interval{comfort.Low, high})
		}
	}
	high, reason := s.guarantee(&x, comfort.Low, high)

	d := Decision{Interval: Interval{min(comfort.Low, high), high}, Guaranteed: s.guaranteed, Reason: reason}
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
			return s.car.closest(x, u, s.comfortable, max(0, -x.LeadAccel)) - s.set.MinGap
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
	return s.car.closest(x, u, s.comfortable, max(s.set.OrdinaryBraking, -x.LeadAccel)) - s.set.MinGap
}

// graded returns the highest command that keeps the gap if the lead holds its
// present braking: a comfortable one, or else the least constant braking that does.
func (s *Shield) graded(x *State, comfort Interval) float64 {
	b := max(0, -x.LeadAccel)
	if best := s.car.closest(x, s.car.MinAccel, s.full, b); best < s.keep-rounding {
		// Out of reach. Settle once on a gap that leaves some braking in reserve.
		s.keep = max(s.set.LastGap, (best+s.set.LastGap)/2)
	}
	gently := func(u float64) float64 { return s.car.closest(x, u, s.comfortable, b) - s.keep }
	if gently(comfort.Low) >= -rounding {
		return largest(comfort, gently)
	}
	high := s.steadily(x, Interval{s.car.MinAccel, comfort.High}, s.keep)
	switch {
	case s.robust == nil:
		return high
	case s.guaranteed:
		return s.robust.cushioned(x, comfort, high, -gently(comfort.Low))
	}
	// With no guarantee to fall back on, braking that comes late cannot be made up.
	doubted := s.robust.doubted(*x)
	return s.steadily(&doubted, Interval{s.car.MinAccel, high}, s.set.LastGap)
}

// steadily returns the least constant braking that keeps a gap if the lead holds
// its present braking.
func (s *Shield) steadily(x *State, in Interval, keep float64) float64 {
	const slightest = -0.01 // m/s²; a constant command must brake to end in a stop
	in.High = min(in.High, slightest)
	return largest(in, func(u float64) float64 {
		return s.car.closest(x, u, plan{braking: -u}, max(0, -x.LeadAccel)) - keep
	})
}

// guarantee lowers high as far as the worst case demands. Where the guarantee
// does not hold, it says why, and lowers high, but not below low, so as to regain it.
func (s *Shield) guarantee(x *State, low, high float64) (float64, Reason) {
	exact, reason := s.robust == nil, TooClose
	switch {
	case exact && x.HasLead && x.LeadAccel < -s.set.LeadBraking-rounding:
		s.guaranteed, reason = false, LeadBraking
	case !s.guaranteed:
		// Not at the first moment that full braking could keep it: that would end
		// a gentle recovery with a stab of the brakes.
		s.guaranteed = s.proves(x, min(high, max(low, min(x.Accel, 0))))
	case exact && x.HasLead && x.Gap < s.set.MinGap-rounding:
		s.guaranteed, reason = false, GapLost
	}
	if s.guaranteed {
		margin := func(u float64) float64 { return s.margin(x, u) }
		s.keep = s.set.MinGap
		low = min(low, high)
		if capped := largest(Interval{low, high}, margin); capped > low || margin(low) >= 0 {
			return capped, NoReason
		}
		// Full braking keeps the true margin, even where its bound has gone negative.
		if !exact || margin(s.car.MinAccel) >= -rounding {
			return largest(Interval{s.car.MinAccel, low}, margin), NoReason
		}
		s.guaranteed, reason = false, LeadJumped
	}
	if high <= low || !x.HasLead {
		return high, reason
	}
	return s.reopen(x, Interval{low, high}, worstRoom), reason
}

// proves says whether the guarantee can begin with the command u.
func (s *Shield) proves(x *State, u float64) bool {
	if s.robust != nil {
		return s.robust.settled() && s.robust.margin(u) >= 0
	}
	return (!x.HasLead || x.Gap >= s.set.MinGap-rounding) && s.worstMargin(x, u) >= 0
}

// margin bounds the worst-case margin of the true state.
func (s *Shield) margin(x *State, u float64) float64 {
	if s.robust != nil {
		return s.robust.margin(u)
	}
	return s.worstMargin(x, u)
}

// worstMargin is the room to spare, in m, if the car brakes in full after u, and
// both the lead and whatever is just out of sight do their worst.
func (s *Shield) worstMargin(x *State, u float64) float64 {
	return s.car.worstGap(x, u, s.full, s.set.LeadBraking, s.sight) - s.set.MinGap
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
	in.Low = in.Clamp(-s.comfortable.braking)
	return s.steer(x, in, room, now+(surplus-now)*s.car.Step/s.set.RecoveryTime)
}

// steer returns the highest command that leaves the wanted room one step on.
func (s *Shield) steer(x *State, in Interval, room room, want float64) float64 {
	lead := vehicle.State{Position: x.Gap, Speed: x.LeadSpeed, Accel: x.LeadAccel}.Hold(s.car.Step)
	next := State{HasLead: true, LeadSpeed: lead.Speed, LeadAccel: lead.Accel}
	return largest(in, func(u float64) float64 {
		ego := s.car.Next(vehicle.State{Speed: x.Speed, Accel: x.Accel}, u)
		next.Speed, next.Accel, next.Gap = ego.Speed, ego.Accel, lead.Position-ego.Position
		return room(s, next) - want
	})
}
