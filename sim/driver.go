package sim

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// A driver takes a car through one random manoeuvre after another, or follows the car ahead.
type driver struct {
	rng
	jitter rng // apart, so that the manoeuvres do not depend on the number of steps
	vehicle.State
	flow
	// noise is the greatest random acceleration, in m/s², at a steady speed. Real
	// cars and real measurements have some, and a follower must not copy it.
	noise    float64
	sway     sway
	follower follower
	follows  bool // it has manoeuvres of its own only now and then, unless the road ahead is clear

	until  float64 // s; the manoeuvre ends then, or once it reaches its speed if that is later
	target float64 // m/s
	resume float64 // m/s; unless 0, it returns to this speed at once after a dip
	rate   float64 // m/s², positive
	jerk   float64 // m/s³, positive
	wave   wave
	steady bool // it has reached its speed
}

// A flow is the traffic on one road, which all its drivers share.
type flow struct {
	top float64 // m/s
	// slowest is the least speed that a driver chooses, as a share of top.
	slowest float64
	// The probabilities of the manoeuvres. The rest are changes of speed.
	stop, brake, dip, swing, creep float64
	// platoon is a line of cars, whose first soon returns to its speed.
	platoon bool
}

var (
	motorway  = flow{slowest: 0.6, stop: 0.06, brake: 0.03, dip: 0.15, swing: 0.27}
	platoon   = flow{slowest: 0.6, stop: 0.07, brake: 0.01, dip: 0.32, swing: 0.14, platoon: true}
	town      = flow{slowest: 0.2, stop: 0.35, brake: 0.06, dip: 0.05, swing: 0.12, creep: 0.1}
	stopAndGo = flow{slowest: 0.1, stop: 0.4, brake: 0.04, dip: 0.1, swing: 0.1, creep: 0.4}
)

// drawFlow returns the traffic that a driver with a set speed, in m/s, meets.
func drawFlow(d *rng, setSpeed float64) (f flow) {
	top := setSpeed * d.uniform(0.75, 1.05)
	if d.chance(0.15) { // faster traffic, which the ego lets go
		top *= 1.4
	}
	switch fast, kind := d.chance((setSpeed-10)/50), d.uniform(0, 1); {
	case fast:
		f = motorway
	case kind < 0.62:
		f, top = platoon, min(top, setSpeed-2, d.uniform(8, 25))
	case kind < 0.82:
		f, top = town, min(top, 20)
	default:
		f, top = stopAndGo, min(top, d.uniform(4, 14))
	}
	f.top = top
	return f
}

// pace draws a speed that suits the road, in m/s.
func (f *flow) pace(d *rng) float64 { return f.top * d.uniform(f.slowest, 1) }

// A wave swings the speed about where it started.
type wave struct {
	start     float64 // s
	frequency float64 // rad/s
	accel     float64 // m/s², the amplitude; 0 for no wave
}

// newDriver returns the driver of a car that appears at a time. Most first keep their speed.
func newDriver(seed uint64, f flow, follows bool, time, dt float64, car vehicle.State) driver {
	d := driver{rng: rng{seed: seed}, jitter: rng{seed: ^seed}, State: car, flow: f, follows: follows, target: car.Speed, steady: true}
	d.rewind()
	d.jitter.rewind()
	d.until, d.follower = time+max(0, d.uniform(-6, 30)), drawFollower(&d.rng, dt)
	switch kind := d.uniform(0, 1); {
	case follows && kind < 0.25: // a cruise control that does just what its law says
	case follows:
		d.sway = newSway(d.logUniform(0.05, 0.45), d.uniform(0.4, 4), dt)
		d.noise = d.uniform(0, 1.3)
	case f.platoon:
		d.sway = newSway(d.logUniform(0.04, 0.6), d.uniform(0.6, 2), dt)
	case kind < 0.55: // a person, whose foot is never still
		d.sway = newSway(d.uniform(0.15, 0.5), d.uniform(1.2, 3), dt)
	case kind < 0.75:
		d.noise = d.uniform(0, 1)
	}
	return d
}

// choose picks the car's acceleration at a time, for a step of dt. The car ahead
// is at a gap, in m, or nil.
func (d *driver) choose(time, dt float64, ahead *vehicle.State, gap float64) {
	const sight = 150 // m
	before, following := d.Accel, d.follows && ahead != nil && gap < sight
	if time >= d.until && d.steady {
		d.pick(time, following)
	}
	sway := d.sway.next(&d.jitter) * min(1, d.Speed/5)
	if following && d.steady {
		d.Accel, d.target = d.follower.accel(&d.State, ahead, gap, sway, d.noise*d.jitter.uniform(-1, 1)*min(1, d.Speed/5)), d.Speed
	} else {
		d.manoeuvre(time, dt, sway)
	}
	if ahead != nil {
		const urgent, fastest = 2.5, 15 // m/s², m/s³
		if need := brakingToMiss(&d.State, ahead, gap); need > urgent || need > 0 && gap < 3*leastSpacing {
			d.Accel = min(d.Accel, max(-need, before-fastest*dt))
		}
	}
	if d.Speed == 0 {
		d.Accel = max(0, d.Accel)
	}
}

// manoeuvre sets the acceleration of the present manoeuvre.
func (d *driver) manoeuvre(time, dt, sway float64) {
	const arrived = 1e-9 // m/s
	switch left := d.target - d.Speed; {
	case d.wave.accel > 0:
		d.Accel, d.steady = d.wave.accel*math.Cos(d.wave.frequency*(time-d.wave.start)), true
	case d.steady && d.sway.gain > 0 && d.target > 3:
		const easing, roughness = 0.5, 0.4 // s, m/s²
		settling := 20.0                   // s
		if d.platoon {
			settling = 8
		}
		d.Accel += (left/settling + sway + roughness*d.jitter.uniform(-1, 1) - d.Accel) * dt / easing
	case d.steady && d.target > 3:
		d.Accel = min(max(left, -2), 2) + d.noise*d.jitter.uniform(-1, 1)
	case math.Abs(left) < arrived && d.resume > 0:
		d.target, d.resume, d.rate, d.Accel = d.resume, 0, min(d.rate, 1.3), 0
	case math.Abs(left) < arrived:
		d.Speed, d.Accel, d.steady = d.target, 0, true
	default:
		// Ease in and out at the driver's jerk, and land on the target exactly.
		toward := math.Copysign(1, left)
		d.Accel = toward * min(d.rate, toward*d.Accel+d.jerk*dt, math.Sqrt(2*d.jerk*math.Abs(left)), math.Abs(left)/dt)
	}
}

// pick draws the next manoeuvre.
func (d *driver) pick(time float64, following bool) {
	kind, rest := d.uniform(0, 1), d.uniform(1, 20)
	d.target, d.rate, d.jerk, d.wave = d.pace(&d.rng), d.uniform(0.3, 1.8), d.logUniform(1, 20), wave{}
	d.steady = false
	severity, depth, luck := d.uniform(0, 1), d.uniform(0, 1), d.uniform(0, 1)
	if d.sway.gain > 0 && !d.platoon { // people drive more smoothly than a test's script
		d.rate, d.jerk, rest = 0.6*d.rate, 0.3*d.jerk, 2*rest
	}

	switch {
	case following && luck < 0.015:
		d.target, d.rate, d.jerk = d.Speed*depth, 1+7*severity*severity, 20
	case following:
		d.target, d.steady = d.Speed, true
	case d.Speed < 1 && d.Speed > 0: // a creep ends
		d.target = 0
	case d.Speed == 0 && kind < d.creep:
		d.target, d.rate, rest = 0.18+0.8*depth*depth, 0.3+0.7*severity, 30*luck*luck
	case d.Speed == 0:
		d.target = max(d.target, 1.5)
	case kind < d.stop:
		d.target, d.rate, rest = 0, 0.8+2.7*severity, 5+rest
	case kind < d.stop+d.brake:
		d.target, d.jerk = d.Speed*max(0, 1.2*depth-0.3), 100
		d.rate = 3 + 7*severity*severity
	case kind < d.stop+d.brake+d.dip:
		d.target, d.resume = max(d.Speed/3, d.Speed-2-5*depth), d.Speed
		d.rate, d.jerk, rest = 0.7+2.8*severity*severity, 1+3*severity, 8+rest
	case kind < d.stop+d.brake+d.dip+d.swing:
		period := 5 + 60*severity
		d.wave = wave{start: time, frequency: 2 * math.Pi / period}
		d.wave.accel = min(1.2, d.wave.frequency*min(0.3+2.5*depth*depth, d.Speed/2))
		d.target, rest = d.Speed, 1.5*period+rest
	case d.sway.gain == 0: // long enough for a follower to settle
		rest += 60 * luck
	}
	d.until = time + math.Abs(d.target-d.Speed)/d.rate + rest
}
