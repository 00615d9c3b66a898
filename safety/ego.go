package safety

import (
	"math"

	"github.com/headway/headway/internal/delay"
	"github.com/headway/headway/vehicle"
)

// pullRate is the fastest change in gravity's pull that the estimates expect, in
// m/s³: about 1% of grade a second. The guarantee does not rest on it.
const pullRate = 0.1

// An egoFilter estimates the car's lag and the pull of the grade.
//
// One step changes the acceleration a by α(u + pull − a), where α is the lag's
// response. Each step so confines α and the pull to a range, and the estimates
// move only as far as they must to stay in it.
type egoFilter struct {
	flaws    *Flaws
	limits   vehicle.Params
	steepest float64  // m/s², the bound on the pull
	declared Interval // of α

	now     vehicle.State
	guessed bool                // now was not measured
	pending delay.Line[float64] // commands on their way to the actuators
	acting  float64             // m/s², what the actuators deliver from now on

	response Interval // what is left of declared
	pull     float64  // m/s²
	// The last step's u − a and change in a, if the car rolled throughout.
	rolled         bool
	drive, reacted float64
}

func (f *egoFilter) start(now vehicle.State) {
	f.now, f.response, f.pull, f.rolled, f.guessed = now, f.declared, 0, false, false
	f.pending.Fill(now.Accel)
}

// compensate returns the command to the actuators under which the car does u in
// spite of the grade. It never eases full braking.
func (f *egoFilter) compensate(u float64) float64 {
	if u <= f.limits.MinAccel {
		return f.limits.MinAccel
	}
	return f.limits.Clamp(u - f.pull)
}

func (f *egoFilter) send(command float64) {
	f.acting = f.flaws.Powered(f.pending.Pass(command), f.now.Speed)
}

// update takes the state one step on, and says whether the declared car explains it.
func (f *egoFilter) update(now vehicle.State) (explained bool) {
	const tolerance = 1e-6 // m/s²
	before, guessed := f.now, f.guessed
	f.now, f.guessed = now, false
	if guessed || now.Speed <= 0 || before.Speed+min(before.Accel, now.Accel, 0)*f.limits.Step <= 0 {
		f.rolled = false // coming to rest sheds acceleration, which tells nothing
		return true
	}
	drive, reacted := f.acting-before.Accel, now.Accel-before.Accel
	if f.rolled {
		f.narrow(drive-f.drive, reacted-f.reacted)
	}
	f.rolled, f.drive, f.reacted = true, drive, reacted

	pulls := func(response Interval) Interval {
		return between(reacted/response.Low-drive, reacted/response.High-drive)
	}
	f.pull = Interval{-f.steepest, f.steepest}.Clamp(pulls(f.response).Clamp(f.pull))
	return math.Abs(pulls(f.declared).Clamp(0)) <= f.steepest+tolerance
}

// guess takes the place of update when the reading is unusable. It returns the position.
func (f *egoFilter) guess(car *vehicle.Model) float64 {
	f.now, f.guessed = car.Roll(f.now, f.acting+f.pull), true
	return f.now.Position
}

// narrow confines α by the difference of two steps, from which the pull drops out.
func (f *egoFilter) narrow(drive, reacted float64) {
	drift := pullRate * f.limits.Step
	if math.Abs(drive) <= 2*drift {
		return
	}
	fits := between(reacted/(drive-drift), reacted/(drive+drift))
	f.response = Interval{max(f.response.Low, fits.Low), min(f.response.High, fits.High)}
	if f.response.Low > f.response.High { // the road has changed abruptly
		f.response = f.declared
	}
}

// lag returns the shortest lag that fits, in s: that keeps the jerk within its limit.
func (f *egoFilter) lag() float64 {
	return max(f.limits.Lag-f.flaws.LagSpread, -f.limits.Step/math.Log1p(-f.response.High))
}

// lagDoubt returns how much longer the lag may be, in s.
func (f *egoFilter) lagDoubt() float64 { return -f.limits.Step/math.Log1p(-f.response.Low) - f.lag() }

// predict returns the likely state when the next command starts to act.
func (f *egoFilter) predict(car *vehicle.Model) vehicle.State {
	s := f.now
	for _, u := range f.pending {
		s = car.Roll(s, f.flaws.Powered(u, s.Speed)+f.pull)
	}
	return s
}

// worst returns a steady state that will travel no less than the true car does
// once the next command starts to act, if it has the given lag. It also bounds the
// distance covered until then.
func (f *egoFilter) worst(lag float64) (s vehicle.State, covered float64) {
	dt := f.limits.Step
	p, q := f.now.Position+lag*f.now.Speed, max(0, f.now.Speed+lag*f.now.Accel)
	fastest := max(f.now.Speed, q)
	for _, u := range f.pending {
		distance, _, next := hold(q, u+f.steepest, dt)
		p, q, fastest = p+distance, next, max(fastest, next)
	}
	return vehicle.State{Position: p - lag*q, Speed: q}, fastest * dt * float64(len(f.pending))
}

func between(a, b float64) Interval { return Interval{min(a, b), max(a, b)} }
