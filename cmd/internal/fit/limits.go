package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A limit is one past which a car delivers no more of its command.
type limit int

// Full throttle and full power can pass for each other. Power is the likelier, so it is tried first.
const (
	fullPower limit = iota
	fullBraking
	fullThrottle
	limits // their number
)

// none is the value of a limit that no command reaches.
func (l limit) none() float64 {
	if l == fullBraking {
		return math.Inf(-1)
	}
	return math.Inf(1)
}

// sustained is how long, in s, commands must last to show what the car can deliver.
// A briefer one may be a fault of the log.
const sustained = 0.5

// asked returns the most that the commands ask of each limit for some seconds on end.
func (d *drive) asked(seconds float64) (most [limits]float64) {
	for _, span := range d.spans {
		throttle := d.Command.within(span)
		power := Series{throttle.Times, d.Speed.at(throttle.Times)}
		floats.Mul(power.Values, throttle.Values)
		braking := Series{throttle.Times, floats.ScaleTo(make([]float64, throttle.len()), -1, throttle.Values)}
		most = [...]float64{max(most[fullPower], power.held(seconds)), min(most[fullBraking], -braking.held(seconds)), max(most[fullThrottle], throttle.held(seconds))}
	}
	return most
}

// saturate finds the limits that the car reached. It fits them all, since one that
// is left out spoils the fit of the others, and then drops those that explain little.
func (e *estimator) saturate() {
	const rounds, points, leastShare = 4, 10, 0.1
	asked, unlimited := e.asked(sustained), *e
	// A car stays at a limit for seconds, which a short memory would take for a hill.
	e.memory = 8
	e.rescale(e.innovations(e.model, e.memory))
	// A low gain stands in for a limit that is left out, and would hide it.
	e.gain, e.brakeGain = max(1, e.gain), max(1, e.brakeGain)
	reach := 1.0
	for range rounds {
		for l := range limits {
			if share := min(1, e.limit[l]/asked[l]); asked[l] != 0 {
				values := floats.Span(make([]float64, points), max(leastShare, share-reach)*asked[l], min(1, share+reach)*asked[l])
				e.model = e.best(e.model, func(m *model) *float64 { return &m.limit[l] }, values)
			}
		}
		if e.effect(unlimited.limit) == nil {
			*e = unlimited
			return
		}
		e.descend()
		reach /= 3
	}
	for l := limits - 1; l >= 0; l-- {
		if !e.needs(l, asked[l]) {
			e.limit[l] = l.none()
		}
	}
	e.solve()
}

// effect returns the samples at which other limits would make a plain difference.
func (e *estimator) effect(other [limits]float64) (samples []int) {
	const plainly = 0.25 // m/s²
	m := e.model
	m.limit = other
	ours := e.accel(e.model, e.response.Times)
	for i, theirs := range e.accel(m, e.response.Times) {
		if math.Abs(ours[i]-theirs) > plainly {
			samples = append(samples, i)
		}
	}
	return samples
}

// needs says that the best fit with a limit raised to what was asked is much worse where that limit acts.
func (e *estimator) needs(l limit, asked float64) bool {
	free := *e
	free.limit[l] = asked
	samples := e.effect(free.limit)
	if samples == nil {
		return false
	}
	free.descend()
	ours, theirs := e.innovations(e.model, e.memory), e.innovations(free.model, e.memory)
	var with, without float64
	for _, i := range samples {
		with, without = with+ours[i]*ours[i], without+theirs[i]*theirs[i]
	}
	return with < 0.7*without
}
