package safety

import (
	"math"

	"github.com/headway/headway/safety/internal/proof"
	"github.com/headway/headway/vehicle"
)

// A plan is a way to stop: after one more step, brake as hard as these allow.
type plan struct {
	braking float64 // m/s², positive
	jerk    float64 // m/s³; 0 means at once
}

// dynamics gives the stopping distances that comfort plans with, in closed form, for
// a car whose lag τ is known. With p = x + τv and q = v + τa, as in package proof,
// dp/dt = q and dq/dt = u. Where x peaks, v = 0 and x = p, so the peak of p bounds it.
type dynamics struct {
	vehicle.Model
	commandPerJerk float64 // s; a jerk limit J is the bound |u − a| ≤ J·commandPerJerk
}

func newDynamics(car vehicle.Params) dynamics {
	model := vehicle.New(car)
	return dynamics{model, car.Step / model.Response()}
}

// reach returns how far p still rises, and until when, if the car holds the
// command u for one step and then follows the plan. Seen from a faster lead, q is
// negative.
func (d *dynamics) reach(q, accel, u float64, p plan) (distance, time float64) {
	dt := d.Step
	distance, time, q = proof.Travel(q, u, dt)
	if p.jerk > 0 {
		// The plan's commands lie under a ramp that starts here. One step along
		// the plan leaves the same ramp, so a safe state has a safe successor.
		start := accel + d.Response()*(u-accel) - p.jerk*(d.commandPerJerk-dt)
		if start > -p.braking {
			t := (start + p.braking) * (1 / p.jerk)
			if q+t*(start-p.braking)/2 < 0 { // it stops before the ramp ends
				t = (start + math.Sqrt(start*start+2*p.jerk*q)) / p.jerk
			}
			distance += t * (q + t*(start/2-t*p.jerk*(1.0/6)))
			q = max(0, q+t*(start-t*p.jerk/2))
			time += t
		}
	}
	t := q * (1 / p.braking)
	return max(0, distance+t*q/2), time + t
}

// stopping bounds the distance in which the car stops, after u, by the plan.
func (d *dynamics) stopping(x *State, u float64, p plan) float64 {
	distance, _ := d.reach(d.settling(x), x.Accel, u, p)
	return d.Lag*x.Speed + distance
}

// settling returns q, the speed at which the car settles under a command of zero.
func (d *dynamics) settling(x *State) float64 { return max(0, x.Speed+d.Lag*x.Accel) }

// closest bounds from below every future minimum of the gap, if the ego holds u
// for one step and then follows the plan, while the lead brakes to rest at b ≥ 0.
// It falls as u rises.
func (d *dynamics) closest(x *State, u float64, p plan, b float64) float64 {
	gap := math.Inf(1)
	stopped := x.LeadSpeed <= 0
	if stopped || b > 0 {
		gap = x.Gap - d.stopping(x, u, p)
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
	moving := x.Gap - d.Lag*(x.Speed-x.LeadSpeed)
	if b < p.braking {
		distance, time := d.reach(d.settling(x)-x.LeadSpeed+d.Lag*b, x.Accel+b, u+b, plan{p.braking - b, p.jerk})
		if b*time <= x.LeadSpeed { // or else the lead stops first
			moving -= distance
		}
	}
	return min(gap, moving)
}
