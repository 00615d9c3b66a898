package safety

import (
	"math"

	"github.com/headway/headway/safety/internal/proof"
	"github.com/headway/headway/vehicle"
)

// A history holds the last values of a signal.
type history struct {
	values [proof.MaxDelay + 1]float64
	newest int
	depth  int // steps that it goes back
}

func (h *history) fill(v float64) {
	for i := range h.depth + 1 {
		h.values[i] = v
	}
}

func (h *history) push(v float64) {
	if h.newest++; h.newest > h.depth {
		h.newest = 0
	}
	h.values[h.newest] = v
}

// ago returns the value so many steps before the newest.
func (h *history) ago(steps int) float64 {
	if steps > h.newest {
		return h.values[h.newest-steps+h.depth+1]
	}
	return h.values[h.newest-steps]
}

// An egoFilter estimates the car's motion, the push of the road, and how far the
// lags lie from the declared ones. The guarantee rests on none of it.
//
// The last two, with the acceleration a, are the state of an extended Kalman filter:
// one step changes a by α(u + push − a), where α is the lag's response.
type egoFilter struct {
	flaws   Flaws
	limits  vehicle.Params
	maxPush float64 // m/s²
	exact   bool    // there is nothing to estimate

	sent   history       // to the actuators; as deep as the likely dead time
	acted  float64       // m/s², the command of the last step
	now    vehicle.State // at position 0
	push   float64       // m/s²
	offset float64       // s, of both lags
	cov    [3][3]float64 // of a, push and offset

	// The car at the likely lags, and at the shortest that are plausible, which keep
	// the jerk within its limit.
	throttle, brakes           vehicle.Model
	quickThrottle, quickBrakes dynamics
}

func (f *egoFilter) start(speed, accel float64) {
	f.now, f.acted, f.push, f.offset = vehicle.State{Speed: max(0, speed), Accel: accel}, accel, 0, 0
	f.sent.fill(accel)
	f.cov = [3][3]float64{}
	f.cov[0][0], f.cov[1][1], f.cov[2][2] = square(f.flaws.AccelNoise), square(f.maxPush/2), square(f.flaws.LagSpread/2)
	f.remodel()
}

func square(v float64) float64 { return v * v }

// remodel brings the models up to the estimate of the lags.
func (f *egoFilter) remodel() {
	throttle, brakes := f.limits, f.limits.Braking()
	throttle.Lag, brakes.Lag = throttle.Lag+f.offset, brakes.Lag+f.offset
	f.throttle, f.brakes = vehicle.New(throttle), vehicle.New(brakes)
	shorter := f.lagError()
	throttle.Lag, brakes.Lag = throttle.Lag-shorter, brakes.Lag-shorter
	f.quickThrottle, f.quickBrakes = newDynamics(throttle), newDynamics(brakes)
}

// lagError returns how much shorter than their estimates the lags may be, in s.
func (f *egoFilter) lagError() float64 {
	return min(3*math.Sqrt(f.cov[2][2]), f.offset+f.flaws.LagSpread)
}

// compensate returns the command to the actuators under which the car does u in
// spite of the road. It never eases full braking.
func (f *egoFilter) compensate(u float64) float64 {
	if u <= f.limits.MinAccel {
		return f.limits.MinAccel
	}
	return f.limits.Clamp(u - f.push)
}

// model returns the car while the actuators get a command.
func (f *egoFilter) model(command float64) *vehicle.Model {
	if command < 0 {
		return &f.brakes
	}
	return &f.throttle
}

// roll returns the likely state one step after s, while the actuators get a command.
func (f *egoFilter) roll(s vehicle.State, command float64) vehicle.State {
	return f.model(command).Roll(s, f.flaws.Powered(command, s.Speed)+f.push)
}

// advance moves on by a step, at whose start a command was sent. It takes the
// readings at its end, if they are usable.
func (f *egoFilter) advance(sent float64, r *Reading, usable bool) {
	f.sent.push(sent)
	if usable && f.exact {
		f.now.Speed, f.now.Accel = max(0, r.Speed), r.Accel
		return
	}
	const speedGain = 0.2
	before, acting := f.now, f.sent.ago(f.sent.depth)
	f.now = f.roll(before, acting)
	f.now.Position = 0
	if usable {
		// Coming to rest sheds acceleration, which tells nothing of the road or the lags.
		if min(r.Speed, before.Speed)-2*f.flaws.EgoSpeedNoise+min(before.Accel, f.now.Accel, 0)*f.limits.Step > 0 {
			f.correct(r.Accel, before, acting)
		} else {
			f.cov[0], f.cov[1][0], f.cov[2][0] = [3]float64{square(2 * f.flaws.AccelNoise), 0, 0}, 0, 0
		}
		if f.now.Speed > 0 {
			f.now.Speed += speedGain * (r.Speed - f.now.Speed)
		}
		f.now.Speed = max(0, around(r.Speed, f.flaws.EgoSpeedNoise).Clamp(f.now.Speed))
		f.now.Accel = around(r.Accel, f.flaws.AccelNoise).Clamp(f.now.Accel)
	}
	f.acted = acting
}

// correct is one step of the Kalman filter, after the estimate has been rolled on.
func (f *egoFilter) correct(reading float64, before vehicle.State, acting float64) {
	const (
		pushDrift = 0.05  // m/s² in 1 s
		leastMiss = 0.003 // m/s², of the model in one step
		outlier   = 5     // standard errors
		change    = 0.002 // s; a lesser one is not worth new models
	)
	car, dt, p := f.model(acting), f.limits.Step, &f.cov
	alpha, drive := car.Response(), f.flaws.Powered(acting, before.Speed)+f.push-before.Accel
	slope := [3]float64{1 - alpha, alpha, -(1 - alpha) * dt / square(car.Lag) * drive} // of the next a

	var cov [3]float64 // of the next a with each of the three
	for i := range 3 {
		cov[i] = slope[0]*p[0][i] + slope[1]*p[1][i] + slope[2]*p[2][i]
	}
	mistimed := alpha * (acting - f.acted) * f.flaws.DeadTimeSpread / dt
	cov[0] = slope[0]*cov[0] + slope[1]*cov[1] + slope[2]*cov[2] + square(leastMiss) + square(mistimed)
	for i := range 3 {
		p[0][i], p[i][0] = cov[i], cov[i]
	}
	p[1][1] += square(min(pushDrift, f.maxPush)) * dt

	variance := cov[0] + square(f.flaws.AccelNoise)/3
	miss := around(0, outlier*math.Sqrt(variance)).Clamp(reading-f.now.Accel) / variance
	f.now.Accel += cov[0] * miss
	f.push = around(0, f.maxPush).Clamp(f.push + cov[1]*miss)
	f.offset = around(0, f.flaws.LagSpread).Clamp(f.offset + cov[2]*miss)
	for i := range 3 {
		gain := cov[i] / variance
		for j := range 3 {
			p[i][j] -= gain * cov[j]
		}
	}
	p[2][2] = max(0, p[2][2])
	if math.Abs(f.limits.Lag+f.offset-f.lagError()-f.quickThrottle.Lag) > change || math.Abs(f.limits.Lag+f.offset-f.throttle.Lag) > change {
		f.remodel()
	}
}

// predict returns the likely state when the next command starts to act.
func (f *egoFilter) predict() vehicle.State {
	s := f.now
	for i := f.sent.depth - 1; i >= 0; i-- {
		s = f.roll(s, f.sent.ago(i))
	}
	return s
}

func around(centre, width float64) Interval { return Interval{centre - width, centre + width} }
