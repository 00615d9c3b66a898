package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// A plant is a car that shares no code with Headway's. It moves by Euler's method
// in milliseconds, drag and wind act beside its actuators and not through them, and
// its noise is Gaussian.
type plant struct {
	deadTime, lag, brakeLag float64 // s
	gain, brakeGain         float64
	fullBraking, power      float64 // m/s², W/kg
	rolling, drag, wind     float64 // m/s², 1/m, m/s²
	grade                   float64 // m/s², the most pull, which the accelerometer misses
	// Standard deviations, and the step to which the speed is rounded.
	accelNoise, gapNoise, leadNoise, speedStep float64
	sensorDelay                                float64 // s

	random           *rand.Rand
	ticks            int
	commands         []float64 // at each tick so far
	ahead            []sighting
	x, v, a, applied float64
	leadX, leadV     float64
}

type sighting struct{ gap, speed float64 }

const tick = 0.001 // s

func between(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }

func randomPlant(seed uint64) *plant {
	r := rand.New(rand.NewPCG(seed, 14))
	return &plant{
		deadTime: between(r, 0.05, 0.4), lag: between(r, 0.3, 1), brakeLag: between(r, 0.2, 0.6),
		gain: 1, brakeGain: 1, fullBraking: -9, power: math.Inf(1),
		rolling: between(r, 0.05, 0.15), drag: between(r, 2e-4, 5e-4), wind: between(r, 0, 0.05),
		accelNoise: between(r, 0.02, 0.15), gapNoise: between(r, 0.05, 0.3), leadNoise: between(r, 0.05, 0.2),
		speedStep: []float64{0.01, 0.1 / 3.6, 0.1, 1 / 3.6}[r.IntN(4)],
		random:    r,
	}
}

func (p *plant) start(speed, gap float64) {
	p.ticks, p.commands, p.ahead = 0, p.commands[:0], append(p.ahead[:0], sighting{gap, speed})
	p.x, p.v, p.a, p.applied, p.leadX, p.leadV = 0, speed, -p.resistance(speed), 0, gap, speed
}

func (p *plant) time() float64 { return float64(p.ticks) * tick }
func (p *plant) pull() float64 { return p.grade * math.Sin(p.x/400) }

func (p *plant) resistance(speed float64) float64 {
	return p.rolling + p.drag*speed*speed + p.wind*math.Sin(p.time()/3)
}

// hold keeps a command and the lead's acceleration for some seconds.
func (p *plant) hold(command, leadAccel, seconds float64) {
	for range int(math.Round(seconds / tick)) {
		p.commands = append(p.commands, command)
		u := 0.0
		if late := p.ticks - int(math.Round(p.deadTime/tick)); late >= 0 {
			u = p.commands[late]
		}
		if u < 0 {
			p.applied += (p.brakeGain*max(u, p.fullBraking) - p.applied) * tick / p.brakeLag
		} else {
			p.applied += (p.gain*min(u, p.power/max(p.v, 1)) - p.applied) * tick / p.lag
		}
		if p.a = p.applied - p.resistance(p.v) + p.pull(); p.v == 0 && p.a < 0 {
			p.a = 0
		}
		p.x, p.v = p.x+p.v*tick, max(0, p.v+p.a*tick)
		p.leadX, p.leadV = p.leadX+p.leadV*tick, max(0, p.leadV+leadAccel*tick)
		p.ticks, p.ahead = p.ticks+1, append(p.ahead, sighting{p.leadX - p.x, p.leadV})
	}
}

type reading struct{ speed, accel, gap, leadSpeed float64 }

func (p *plant) read() reading {
	seen := p.ahead[max(0, p.ticks-int(math.Round(p.sensorDelay/tick)))]
	return reading{
		speed:     p.speedStep * math.Round(p.v/p.speedStep),
		accel:     p.a - p.pull() + p.accelNoise*p.random.NormFloat64(),
		gap:       seen.gap + p.gapNoise*p.random.NormFloat64(),
		leadSpeed: seen.speed + p.leadNoise*p.random.NormFloat64(),
	}
}

// A wanderer is a lead that heads for one random speed after another.
type wanderer struct {
	random              *rand.Rand
	slowest, fastest    float64 // m/s
	target, rate, until float64
}

func (w *wanderer) accel(time, speed float64) float64 {
	if time >= w.until {
		w.target, w.rate = between(w.random, w.slowest, w.fastest), between(w.random, 0.5, 2)
		w.until = time + between(w.random, 6, 20)
	}
	return min(max(w.target-speed, -w.rate), min(w.rate, 1.5))
}

// A driver gives the commands, ten times a second.
type driver func(p *plant, r reading) float64

// following is an ordinary cruise control, whose commands are smooth and depend on the noise.
func following(_ *plant, r reading) float64 {
	return min(max(0.15*(r.gap-12-1.8*r.speed)+0.6*(r.leadSpeed-r.speed), -4), 2)
}

// stepping adds a test driver's steps to that.
func stepping() driver {
	var step, until float64
	return func(p *plant, r reading) float64 {
		if p.time() >= until {
			step, until = between(p.random, -1.5, 1.5), p.time()+between(p.random, 1, 5)
		}
		return following(p, r) + step
	}
}

const header = "time_s,ego_speed_mps,ego_accel_mps2,command_mps2,gap_m,lead_speed_mps\n"

// alone drives with commands that depend on the time alone, and returns a log without a lead.
func (p *plant) alone(seconds float64, command func(time float64) float64) string {
	return strings.Replace(p.log(seconds, 10, func(p *plant, _ reading) float64 { return command(p.time()) }), "gap_m,lead_speed_mps", "x,y", 1)
}

// log drives for some seconds behind a lead that may stop, and returns CSV at a rate in Hz.
func (p *plant) log(seconds float64, rate int, drive driver) string {
	var text strings.Builder
	text.WriteString(header)
	lead, command := wanderer{random: p.random, slowest: -2, fastest: 32}, 0.0
	p.start(20, 40)
	for row := range int(seconds) * rate {
		r := p.read()
		if row%max(1, rate/10) == 0 {
			command = drive(p, r)
		}
		fmt.Fprintf(&text, "%.3f,%.3f,%.3f,%.3f,%.2f,%.2f\n", p.time(), r.speed, r.accel, command, r.gap, r.leadSpeed)
		p.hold(command, lead.accel(p.time(), p.leadV), 1/float64(rate))
	}
	return text.String()
}
