package sim

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// leastSpacing is the gap, in m, that a driver brakes to keep from the car ahead.
const leastSpacing = 1.0

// A follower is a delayed linear law, a = kv·(v′ − v) + kg·(gap − s₀ − T·v). Its
// ranges are those of fits to the production cars of the OpenACC platoons.
type follower struct {
	speedGain, gapGain  float64 // 1/s, 1/s²
	standstill, timeGap float64 // m, s
	// The delay is three equal lags in series, of which the car's acceleration is the last.
	response float64
	lagged   [2]float64 // m/s²
}

func drawFollower(d *rng, dt float64) follower {
	delay := d.logUniform(0.6, 2)
	return follower{
		speedGain: d.uniform(0.35, 0.6) / (delay + dt/2), gapGain: d.logUniform(0.015, 0.06),
		standstill: d.uniform(2.5, 6), timeGap: delay * d.uniform(0.9, 1.9),
		response: min(1, dt/(delay/3+dt/2)),
	}
}

// gap returns the gap, in m, that it keeps at a speed.
func (f *follower) gap(speed float64) float64 { return f.standstill + f.timeGap*speed }

// accel returns the car's next acceleration, in m/s², with a sway of its own
// added before the delay, and noise after most of it.
func (f *follower) accel(car, ahead *vehicle.State, gap, sway, noise float64) float64 {
	const crawl = 0.7 // m/s
	excess := gap - f.gap(car.Speed)
	want := min(f.speedGain*(ahead.Speed-car.Speed)+f.gapGain*min(excess, 30)+sway, 2)
	if ahead.Speed == 0 && car.Speed < crawl && excess < 5 { // the law alone would never come to rest
		want = -0.5
	}
	f.lagged[0] += f.response * (want - f.lagged[0])
	f.lagged[1] += f.response * (f.lagged[0] - f.lagged[1])
	return car.Accel + f.response*(f.lagged[1]+noise-car.Accel)
}

// brakingToMiss returns the steady braking, in m/s², that keeps a car behind one at a gap.
func brakingToMiss(car, ahead *vehicle.State, gap float64) float64 {
	const hard = 4 // m/s²; a car that brakes harder is taken to be stopping
	room, closing := max(gap-leastSpacing, 0.01), car.Speed-ahead.Speed
	need := 0.0
	if closing > 0 {
		need = closing * closing / (2 * room)
	}
	if ahead.Accel < -hard {
		need = max(need, car.Speed*car.Speed/(2*room-ahead.Speed*ahead.Speed/ahead.Accel))
	}
	return need
}

// A sway is a smooth random acceleration: white noise through two equal lags.
type sway struct {
	gain, response float64
	lagged         [2]float64 // m/s²
}

// newSway returns one with an RMS value, in m/s², and a lag, in s, for steps of dt.
func newSway(rms, lag, dt float64) sway {
	// The lags pass dt/(4·lag) of the noise's variance, which is gain²/3.
	return sway{gain: rms * math.Sqrt(12*lag/dt), response: dt / (lag + dt/2)}
}

func (s *sway) next(d *rng) float64 {
	if s.gain > 0 {
		s.lagged[0] += s.response * (s.gain*d.uniform(-1, 1) - s.lagged[0])
		s.lagged[1] += s.response * (s.lagged[0] - s.lagged[1])
	}
	return s.lagged[1]
}
