package safety

import "github.com/headway/headway/vehicle"

// Comfort works on estimates, and the guarantee rests on none of it.

// Comfort returns the commands that the comfort limits and the set speed allow in a
// state, whatever lies ahead. After an emergency, the limit on braking wins over that
// on jerk; after the driver's pedal, that on jerk wins over that on acceleration.
func (s *Shield) Comfort(x *State) Interval {
	throttle, brakes := &s.ego.quickThrottle, &s.ego.quickBrakes
	fastest := x.Speed
	if s.ego.sent.depth > 0 { // the limits hold when a command is given as well as when it acts
		fastest = max(fastest, s.ego.now.Speed)
	}
	// The limit on acceleration falls with speed, so the lag must be led down it.
	limit := s.set.Accel.At(fastest)
	soon := s.set.Accel.At(fastest + throttle.Step*limit)
	ease := max(0, x.Accel+(soon-x.Accel)/throttle.Response())

	// A jerk limit is a bound on |u − a|, by the lag of whichever actuator u goes to.
	jerk := s.set.Jerk.At(fastest)
	in := around(x.Accel, jerk*throttle.commandPerJerk)
	braking := around(x.Accel, jerk*brakes.commandPerJerk)
	if in.Low < s.ego.push {
		in.Low = min(braking.Low, s.ego.push)
	}
	if braking.High < s.ego.push {
		in.High = braking.High
	}
	allowed := Interval{max(-s.set.Braking.At(fastest), throttle.MinAccel), min(max(min(limit, ease), in.Low), throttle.MaxAccel)}
	if beyond := allowed.Low - x.Accel; beyond > 0 {
		// At the limit on jerk, to release full braking would shed 10 m/s for nothing.
		const settled = 0.2 // m/s² beyond the limit that noise may account for
		const briskly = 2   // m/s² of release for each m/s² beyond that
		in.High = max(in.High, min(0, allowed.Low+briskly*(beyond-settled)))
	}
	in = Interval{allowed.Clamp(in.Low), allowed.Clamp(max(in.Low, in.High))}
	in.High = in.Clamp(s.cruise(x))
	return in
}

// cruise returns the highest command that the set speed allows. The speed tends to
// v + τa, so to cap that is to rule out overshoot.
func (s *Shield) cruise(x *State) float64 {
	spare := min(x.SetSpeed, s.topSpeed) - (x.Speed + s.ego.model(x.Accel).Lag*x.Accel)
	return max(s.set.CruiseGain*spare, -s.set.CruiseBraking)
}

// comfortCap returns the highest command that leaves room for ordinary braking by a
// car ahead. It is below comfort only if that car's present braking demands it.
func (s *Shield) comfortCap(t *track, x *State, comfort Interval) float64 {
	t.tooClose = t.tooClose && s.room(comfortRoom, *x) < 0
	high := comfort.High
	if !t.tooClose {
		f := largest(comfort)
		for !f.done {
			f.take(s.comfortMargin(x, f.at))
		}
		high, t.tooClose = f.at, !f.found && !(s.comfortMargin(x, f.at) >= -rounding)
	}
	if t.tooClose {
		high = min(s.reopen(x, comfort, comfortRoom), s.graded(t, x, comfort))
	}
	if s.uncertain && high > comfort.Low {
		return s.keepClear(t, x, Interval{comfort.Low, high})
	}
	return high
}

// comfortMargin is the room to spare, in m, in a comfortable stop after u.
func (s *Shield) comfortMargin(x *State, u float64) float64 {
	return s.car().closest(x, u, s.comfortable, max(s.set.OrdinaryBraking, -x.LeadAccel)) - s.set.MinGap
}

// graded returns the highest command that keeps the gap if the lead holds its
// present braking: a comfortable one, or else the least constant braking that does.
func (s *Shield) graded(t *track, x *State, comfort Interval) float64 {
	car, b := s.car(), max(0, -x.LeadAccel)
	if best := car.closest(x, car.MinAccel, s.full, b); best < t.keep-rounding {
		// Out of reach. Settle once on a gap that leaves some braking in reserve.
		t.keep = max(s.set.LastGap, (best+s.set.LastGap)/2)
	}
	short := t.keep - car.closest(x, comfort.Low, s.comfortable, b)
	if short <= rounding {
		f := largest(comfort)
		for !f.done {
			f.take(car.closest(x, f.at, s.comfortable, b) - t.keep)
		}
		return f.at
	}

	// The comfortable plan uses the least limit on braking. The higher one at low speeds
	// makes up a shortfall of more than forgiven, in m.
	v := min(x.Speed, fastSpeed)
	forgiven := v * v / 3 * (1/s.comfortable.braking - 1/min(s.set.Braking.At(2*v/3), s.full.braking))
	in := Interval{car.MinAccel, comfort.High}
	high := s.steadily(x, in, t.keep)
	if x.Accel >= comfort.Low && b <= s.set.OrdinaryBraking && (high >= comfort.Low || short <= forgiven && t.Guaranteed && s.uncertain) {
		in.Low = comfort.Low
	}
	// Leave the proof its allowance for errors, which it would otherwise take by hard
	// braking at the end, but start no emergency for that.
	return min(max(high, in.Low), s.steadily(x, in, t.keep+s.errorAllowance(x.Speed)))
}

// steadily returns the least constant braking that keeps a gap if the lead holds
// its present braking.
func (s *Shield) steadily(x *State, in Interval, keep float64) float64 {
	const slightest = -0.01 // m/s²; a constant command must brake to end in a stop
	f := largest(Interval{min(in.Low, slightest), min(in.High, slightest)})
	for !f.done {
		f.take(s.car().closest(x, f.at, plan{braking: -f.at}, max(0, -x.LeadAccel)) - keep)
	}
	return f.at
}

// reopen returns the highest command, short of harsh braking, under which a lack of
// room decays with the recovery time. Once the gap opens, to ease off is enough.
func (s *Shield) reopen(x *State, in Interval, kind roomKind) float64 {
	const surplus = 0.5            // m; aiming past zero gets there in a finite time
	const easing, opening = 0.4, 1 // m/s² more than the lead brakes; m/s
	now, haste := s.room(kind, *x), Interval{0, 1}.Clamp(1-(x.LeadSpeed-x.Speed)/opening)
	in.Low = in.Clamp(-min(s.comfortable.braking, easing+max(0, -x.LeadAccel)+haste*s.comfortable.braking))
	return s.steer(x, in, kind, now+(surplus-now)*s.bounds.Step/s.set.RecoveryTime)
}

// steer returns the highest command that leaves the wanted room one step on.
func (s *Shield) steer(x *State, in Interval, kind roomKind, want float64) float64 {
	lead := vehicle.State{Position: x.Gap, Speed: x.LeadSpeed, Accel: x.LeadAccel}.Hold(s.bounds.Step)
	next := State{HasLead: true, LeadSpeed: lead.Speed, LeadAccel: lead.Accel}
	f := largest(in)
	for !f.done {
		ego := s.car().Next(vehicle.State{Speed: x.Speed, Accel: x.Accel}, f.at)
		next.Speed, next.Accel, next.Gap = ego.Speed, ego.Accel, lead.Position-ego.Position
		f.take(s.room(kind, next) - want)
	}
	return f.at
}
