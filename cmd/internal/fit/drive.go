package fit

import (
	"fmt"
	"math"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

const (
	// rolling is the speed, in m/s, under which a car may be held by its brakes,
	// and so not answer its commands.
	rolling = 0.5
	// settling is how long, in s, a car must have rolled under known commands
	// before its earlier state no longer matters.
	settling = 4
	// leastDriving is the shortest usable time, in s, that a jackknife can work on.
	leastDriving = 3 * jackknifeBlock
	// slowestSampling is the longest interval between samples, in s, that can show a dead time.
	slowestSampling = 0.5
)

// A drive is the part of a log in which the car answers its commands.
type drive struct {
	*Log
	spans        []Span
	commandSpeed []float64 // m/s, at each command
	// response is the acceleration within the spans or, if the log has none, the speed.
	response      Series
	responseSpeed []float64 // m/s
	starts        []int     // where each span begins in response, and then its length
}

func newDrive(log *Log) (*drive, error) {
	d := &drive{Log: log, commandSpeed: log.Speed.at(log.Command.Times)}
	response := log.Accel
	if !d.hasAccel() {
		response = log.Speed
	}
	if interval := max(log.Command.interval(), response.interval(), log.Speed.interval()); interval > 1.01*slowestSampling {
		return nil, fmt.Errorf("its samples are %.3g s apart, too far to show a dead time; log at 10 Hz or more, or if the times are not in seconds, name their unit as in --columns time=NAME:ms", interval)
	}
	usable := intersect(unbroken(log.Speed, rolling), intersect(unbroken(log.Command, math.Inf(-1)), unbroken(response, math.Inf(-1))))
	seconds := 0.0
	for _, span := range usable {
		if span.From += settling; span.To-span.From < settling {
			continue
		}
		part := response.within(span)
		d.spans, d.starts, seconds = append(d.spans, span), append(d.starts, d.response.len()), seconds+span.To-span.From
		d.response = Series{append(d.response.Times, part.Times...), append(d.response.Values, part.Values...)}
	}
	if seconds < leastDriving {
		return nil, fmt.Errorf("it has too little driving: %.0f s in which the car has rolled under known commands for %d s or more, where %d s are needed; %s",
			seconds, settling, leastDriving, advice)
	}
	d.starts, d.responseSpeed = append(d.starts, d.response.len()), log.Speed.at(d.response.Times)
	return d, d.checkUnits()
}

// advice says how to make a log that shows enough.
const advice = "record a few minutes on the move, with steps of 1 m/s² or more in the command, to both throttle and brake"

func (d *drive) hasAccel() bool { return d.Accel.len() > 0 }

// unbroken returns the spans in which a series has no hole and stays above a floor.
func unbroken(s Series, floor float64) (spans []Span) {
	const hole = 2.5 * slowestSampling // s
	lately := 0.0
	for i, t := range s.Times {
		if s.Values[i] <= floor {
			lately = 0
			continue
		}
		spans, lately = extend(spans, t, lately), hole
	}
	return spans
}

// A model is a car's answer to its commands.
type model struct {
	deadTime, lag, brakeLag float64 // s
	// The shield's model leaves these three to the disturbance. They are fitted so
	// that they do not pass for lag.
	gain, brakeGain float64 // the share of a command that is delivered
	drag            float64 // m/s², at dragSpeed

	limit [limits]float64 // W/kg or m/s²
}

const dragSpeed = 30 // m/s

// simulate shows visit the model's motion at each of some rising times. Its speed
// is the integral of its acceleration, so it differs from the car's by a drift.
func (d *drive) simulate(m model, times []float64, visit func(i int, s vehicle.State)) {
	engine := safety.Flaws{Power: m.limit[fullPower]}
	var u, lag float64
	act := func(command int) {
		u = engine.Powered(min(max(d.Command.Values[command], m.limit[fullBraking]), m.limit[fullThrottle]), d.commandSpeed[command])
		gain := m.gain
		if lag = m.lag; u < 0 {
			gain, lag = m.brakeGain, m.brakeLag
		}
		speed := d.commandSpeed[command] / dragSpeed
		u = gain*u - m.drag*speed*speed
	}
	act(0)
	s, now, next := vehicle.State{Accel: u}, d.Command.Times[0], 1
	for i, t := range times {
		for ; next < d.Command.len() && d.Command.Times[next]+m.deadTime < t; next++ {
			then := d.Command.Times[next] + m.deadTime
			s, now = s.Follow(u, lag, then-now), then
			act(next)
		}
		visit(i, s.Follow(u, lag, max(0, t-now)))
	}
}

// accel returns the model's acceleration at some rising times.
func (d *drive) accel(m model, times []float64) []float64 {
	values := make([]float64, len(times))
	d.simulate(m, times, func(i int, s vehicle.State) { values[i] = s.Accel })
	return values
}

// speed returns the integral of the model's acceleration at some rising times.
func (d *drive) speed(m model, times []float64) []float64 {
	values := make([]float64, len(times))
	d.simulate(m, times, func(i int, s vehicle.State) { values[i] = s.Speed })
	return values
}

// innovations returns the model's errors less their slow part, which a high-pass
// filter with a memory of some seconds takes away.
func (d *drive) innovations(m model, memory float64) []float64 {
	// A disturbance that changes at a steady rate must leave nothing.
	predict, order := d.accel, 2
	if !d.hasAccel() {
		predict, order = d.speed, 3
	}
	times := d.response.Times
	errs := predict(m, times)
	for k, start := range d.starts[:len(d.spans)] {
		slow := [3]float64{d.response.Values[start] - errs[start]}
		errs[start] = 0
		for i := start + 1; i < d.starts[k+1]; i++ {
			dt := times[i] - times[i-1]
			e, share := d.response.Values[i]-errs[i], dt/(memory+dt)
			for stage := range order {
				e -= slow[stage]
				slow[stage] += share * e
			}
			errs[i] = e
		}
	}
	return errs
}
