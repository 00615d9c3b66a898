package safety

import "math"

// A plan is a way to stop: after one more step, brake as hard as these allow.
type plan struct {
	braking float64 // m/s², positive
	jerk    float64 // m/s³; 0 means at once
}

// The closed forms below remove the lag. With p = x + τv and q = v + τa,
// dp/dt = q and dq/dt = u. Where x peaks, v = 0 and x = p, so the peak of p, at
// q = 0, bounds it. Keeping q at zero or above covers a car that comes to rest
// and so sheds its braking.

// reach returns how far p still rises, and until when, if the car holds the
// command u for one step and then follows the plan. Seen from a faster lead, q is
// negative.
func (s *Shield) reach(q, accel, u float64, p plan) (distance, time float64) {
	dt := s.car.Step
	time = dt
	if q >= 0 && q+u*dt < 0 {
		time = q / -u
	}
	distance = time * (q + u*time/2)
	q = max(0, q+u*dt)

	if p.jerk > 0 {
		// The plan's commands lie under a ramp that starts here. One step along
		// the plan leaves the same ramp, so a safe state has a safe successor.
		start := accel + s.car.Response()*(u-accel) - p.jerk*(s.commandPerJerk-dt)
		if start > -p.braking {
			t := min(start+p.braking, start+math.Sqrt(start*start+2*p.jerk*q)) / p.jerk
			distance += t * (q + t*(start/2-t*p.jerk*(1.0/6)))
			q = max(0, q+t*(start-t*p.jerk/2))
			time += t
		}
	}
	t := q / p.braking
	return max(0, distance+t*q/2), time + t
}

// stopping bounds the distance in which the car stops, after u, by the plan.
func (s *Shield) stopping(x *State, u float64, p plan) float64 {
	distance, _ := s.reach(s.settling(x), x.Accel, u, p)
	return s.car.Lag*x.Speed + distance
}

// settling returns q, the speed at which the car settles under a command of zero.
func (s *Shield) settling(x *State) float64 { return max(0, x.Speed+s.car.Lag*x.Accel) }

// closest bounds from below every future minimum of the gap, if the ego holds u
// for one step and then follows the plan, while the lead brakes to rest at b ≥ 0.
// It falls as u rises.
func (s *Shield) closest(x *State, u float64, p plan, b float64) float64 {
	gap := math.Inf(1)
	stopped := x.LeadSpeed <= 0
	if stopped || b > 0 {
		gap = x.Gap - s.stopping(x, u, p)
		if stopped {
			return gap
		}
		gap += x.LeadSpeed * x.LeadSpeed / (2 * b)
	}
	if b >= p.braking && x.Accel >= -b {
		return gap // the gap is concave in time, so it is least now or at rest
	}
	// The ego brakes harder, now or later, so the gap can be least while both
	// move: the same problem, seen from the lead.
	moving := s.overrun(x)
	if b < p.braking {
		distance, time := s.reach(s.settling(x)-x.LeadSpeed+s.car.Lag*b, x.Accel+b, u+b, plan{p.braking - b, p.jerk})
		if b*time <= x.LeadSpeed { // or else the lead stops first
			moving -= distance
		}
	}
	return min(gap, moving)
}

// overrun returns the gap that is left once the lag has run its course.
func (s *Shield) overrun(x *State) float64 { return x.Gap - s.car.Lag*(x.Speed-x.LeadSpeed) }

// largest returns the largest command in the interval whose margin, a falling
// function in m, is positive, or else its low end. It errs on the safe side.
func largest(in Interval, margin func(u float64) float64) float64 {
	const (
		pad      = 1e-6 // m; so that rounding along the boundary never crosses it
		halvings = 24   // to a millionth of a m/s²
	)
	if margin(in.High) >= pad {
		return in.High
	}
	for range halvings {
		if mid := (in.Low + in.High) / 2; margin(mid) >= pad {
			in.Low = mid
		} else {
			in.High = mid
		}
	}
	return in.Low
}
