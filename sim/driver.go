package sim

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// A driver takes a lead car through one random manoeuvre after another.
type driver struct {
	dice
	jitter dice // apart, so that the manoeuvres do not depend on the number of steps
	vehicle.State
	top  float64 // m/s
	road roadKind
	// fidget is the greatest random acceleration, in m/s², at a steady speed. Real
	// cars and real measurements have some, and a follower must not copy it.
	fidget float64

	until  float64 // s; the manoeuvre ends then, or once it reaches its speed if that is later
	target float64 // m/s
	rate   float64 // m/s², positive
	jerk   float64 // m/s³, positive
	wave   wave
	steady bool // it has reached its speed
}

// A roadKind is the mix of manoeuvres that drivers make on a road, as probabilities. The
// rest are changes of speed.
type roadKind struct {
	slowest                  float64 // share of the top speed
	stop, brake, wave, creep float64
}

var (
	motorway  = roadKind{slowest: 0.6, stop: 0.02, brake: 0.06, wave: 0.2}
	town      = roadKind{slowest: 0.2, stop: 0.2, brake: 0.06, wave: 0.15, creep: 0.1}
	stopAndGo = roadKind{slowest: 0.1, stop: 0.4, brake: 0.04, wave: 0.1, creep: 0.4}
)

// A wave swings the speed about where it started.
type wave struct {
	start     float64 // s
	frequency float64 // rad/s
	accel     float64 // m/s², the amplitude; 0 for no wave
}

func (d *driver) start(seed uint64, setSpeed float64) {
	d.seed, d.jitter.seed = seed, ^seed
	d.rewind()
	d.jitter.rewind()
	d.top = setSpeed * d.uniform(0.75, 1.05)
	if d.chance(0.15) { // faster traffic, which the ego lets go
		d.top *= 1.4
	}
	d.fidget = max(0, d.uniform(-1, 1))
	switch kind := d.uniform(0, 1); {
	case kind < 0.5:
		d.road = motorway
	case kind < 0.75:
		d.road, d.top = town, min(d.top, 20)
	default:
		d.road, d.top = stopAndGo, min(d.top, d.uniform(4, 14))
	}
}

// pace draws a speed that suits the road, in m/s.
func (d *driver) pace() float64 { return d.top * d.uniform(d.road.slowest, 1) }

// appear hands the driver a car, which first holds its speed for a while.
func (d *driver) appear(time float64, car vehicle.State) {
	d.State, d.target, d.wave, d.steady = car, car.Speed, wave{}, true
	d.until = time + d.uniform(3, 20)
}

// drive moves the car on by dt, to the time, and picks its next acceleration.
func (d *driver) drive(time, dt float64, hold bool) {
	const arrived = 1e-9 // m/s
	d.State = d.Hold(dt)
	if hold {
		return
	}
	if time >= d.until && d.steady {
		d.pick(time)
	}

	switch left := d.target - d.Speed; {
	case d.wave.accel > 0:
		d.Accel, d.steady = d.wave.accel*math.Cos(d.wave.frequency*(time-d.wave.start)), true
	case d.steady && d.target > 3:
		d.Accel = left + d.fidget*d.jitter.uniform(-1, 1)
	case math.Abs(left) < arrived:
		d.Speed, d.Accel, d.steady = d.target, 0, true
	default:
		// Ease in and out at the driver's jerk, and land on the target exactly.
		size := min(d.rate, math.Abs(d.Accel)+d.jerk*dt, math.Sqrt(2*d.jerk*math.Abs(left)), math.Abs(left)/dt)
		d.Accel = math.Copysign(size, left)
	}
	if d.Speed == 0 {
		d.Accel = max(0, d.Accel)
	}
}

// pick draws the next manoeuvre.
func (d *driver) pick(time float64) {
	kind, rest := d.uniform(0, 1), d.uniform(1, 20)
	d.target, d.rate, d.jerk, d.wave = d.pace(), d.uniform(0.3, 1.8), math.Exp(d.uniform(0, 3)), wave{}
	d.steady = false
	severity, depth := d.uniform(0, 1), d.uniform(0, 1)

	switch r := d.road; {
	case d.Speed < 1 && d.Speed > 0: // a creep ends
		d.target = 0
	case d.Speed == 0 && kind < r.creep:
		d.target, d.rate, rest = 0.3+0.65*depth, 0.3+0.7*severity, 3*severity
	case d.Speed == 0:
		d.target = max(d.target, 1.5)
	case kind < r.stop:
		d.target, d.rate, rest = 0, 0.8+2.7*severity*severity, 5+rest
	case kind < r.stop+r.brake:
		d.target, d.jerk = d.Speed*max(0, 1.2*depth-0.3), 100
		d.rate = 3 + 7*severity*severity
	case kind < r.stop+r.brake+r.wave:
		period := 5 * math.Pow(12, severity)
		d.wave = wave{start: time, frequency: 2 * math.Pi / period}
		d.wave.accel = min(1.2, d.wave.frequency*min(0.3+2.5*depth, d.Speed/2))
		d.target, rest = d.Speed, 15+rest
	}
	d.until = time + math.Abs(d.target-d.Speed)/d.rate + rest
}
