package judge

import (
	"fmt"
	"math"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// A Failure is one expectation that an episode did not meet. In JSON it is its text.
type Failure struct {
	Key  string  // of the expectation, such as "min_gap"
	Time float64 // s, of the worst moment
	Miss float64 // how far past its limit, in the unit of the text; 0 if there is no such figure
	Text string  // what happened, when, and by how much it missed

	cause        cause
	value, limit float64
	moment       moment
}

// A cause is the way in which a drive went wrong.
type cause int

const (
	other cause = iota
	tooNear
	tooHarsh // in its braking
	tooFar
	tooSlow
)

func (f Failure) String() string { return f.Key + ": " + f.Text }

// MarshalText implements [encoding.TextMarshaler].
func (f Failure) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

const (
	rounding = 1e-6 // the miss that is put down to arithmetic
	instant  = 1e-9 // s, likewise between times
)

// A monitor follows one expectation through the rows of its window.
type monitor interface {
	add(before *step, r *sim.Row)
	// failure has no text if the expectation was met. Its key is left to the caller.
	failure() Failure
}

// A check is a monitor with its key and its window.
type check struct {
	monitor
	key string
	window
	needs int     // rows, to measure anything
	span  float64 // s, that they must cover too

	rows        int
	first, last float64 // s, the times of those rows
}

// A window is the part of an episode in which a check holds.
type window struct {
	from, to float64 // s
	final    bool    // only the last row, unless that is a contact
}

var (
	throughout = window{to: math.Inf(1)}
	atTheEnd   = window{to: math.Inf(1), final: true}
)

func (w *window) holds(r *sim.Row) bool {
	if w.final {
		return r.Last && r.Contact == nil
	}
	return r.Time > w.from-instant && r.Time < w.to+instant
}

// A checker judges the rows of one episode as they pass, by every expectation but
// those on collisions.
type checker struct {
	car
	checks  []check
	before  step
	contact *sim.Contact
	stopped bool // the drive was given up before its end
}

func newChecker(e *scenarios.Expect, car car) *checker {
	c := &checker{car: car, before: step{time: math.NaN()}}
	c.limits(&e.Limits, throughout)
	if e.MaxMoveOff != nil {
		c.watch("max_move_off", throughout, 1, &moveOff{limit: float64(*e.MaxMoveOff) + c.time})
	}
	if e.MaxStops != nil {
		c.watch("max_stops", throughout, 1, &stops{limit: *e.MaxStops})
	}
	if e.MaxStopDecel != nil {
		c.watch("max_stop_decel", throughout, 1, &softStop{limit: float64(*e.MaxStopDecel) + c.accel})
	}
	for i := range e.During {
		w := window{from: float64(e.During[i].From), to: math.Inf(1)}
		if to := e.During[i].To; to != nil {
			w.to = float64(*to)
		}
		c.limits(&e.During[i].Limits, w)
	}
	if r := e.FinalGap; r.Min != nil || r.Max != nil {
		c.watch("final_gap", atTheEnd, 1, &finalGap{c.gapRange(r.Min, r.Max)})
	}
	c.within("final_speed", atTheEnd, c.speedRange(e.FinalSpeed.Min, e.FinalSpeed.Max))
	return c
}

func (c *checker) watch(key string, w window, needs int, m monitor) {
	c.checks = append(c.checks, check{monitor: m, key: key, window: w, needs: needs})
}

// within watches a range, unless it has no limit.
func (c *checker) within(key string, w window, m inRange) {
	needs := 1
	if m.gauge == &jerkGauge && w.from < instant { // the first row has none
		needs++
	}
	if !math.IsInf(m.low, -1) || !math.IsInf(m.high, 1) {
		c.watch(key, w, needs, new(m))
	}
}

func (c *checker) limits(l *scenarios.Limits, w window) {
	c.within("min_gap", w, c.gapRange(l.MinGap, nil))
	c.within("max_gap", w, c.gapRange(nil, l.MaxGap))
	if l.MaxGapError != nil {
		c.watch("max_gap_error", w, 1, &gapError{car: &c.car, limit: 100 * float64(*l.MaxGapError)})
	}
	c.within("min_time_gap", w, newRange(&timeGapGauge, l.MinTimeGap, nil, 0))
	c.within("min_ttc", w, newRange(&ttcGauge, l.MinTTC, nil, 0))
	c.within("min_speed", w, c.speedRange(l.MinSpeed, nil))
	c.within("max_speed", w, c.speedRange(nil, l.MaxSpeed))
	c.within("max_accel", w, newRange(&accelGauge, nil, l.MaxAccel, c.accel))
	c.within("max_decel", w, newRange(&decelGauge, nil, l.MaxDecel, c.accel))
	c.within("max_jerk", w, newRange(&jerkGauge, nil, l.MaxJerk, c.jerk))
	if l.ISOLimits {
		for i := range isoRules {
			m := &isoMean{isoRule: &isoRules[i], allowance: c.accel}
			c.checks = append(c.checks, check{monitor: m, key: "iso_limits", window: w, needs: 2, span: m.span})
		}
	}
	if l.NoEmergency {
		c.watch("no_emergency", w, 1, &noEmergency{})
	}
}

// gapRange allows nothing on a least gap, which is a matter of safety.
func (c *checker) gapRange(least, most *scenarios.Metres) inRange {
	m := newRange(&gapGauge, least, most, 0)
	if most != nil && c.anyCar {
		m.high, m.widen = m.high+c.gap, &c.car
	}
	return m
}

// speedRange allows nothing at rest, which any car can tell and hold.
func (c *checker) speedRange(least, most *scenarios.Speed) inRange {
	const rest = 0.1 // m/s
	if most != nil && *most <= rest {
		return newRange(&speedGauge, least, most, 0)
	}
	m := newRange(&speedGauge, least, most, c.speed)
	if least != nil { // nor does a car that should roll get leave to stand
		m.low = max(m.low, float64(*least)/2)
	}
	return m
}

func (c *checker) add(r *sim.Row) {
	for i := range c.checks {
		if k := &c.checks[i]; k.holds(r) {
			if k.rows++; k.rows == 1 {
				k.first = r.Time
			}
			k.last = r.Time
			k.add(&c.before, r)
		}
	}
	c.before, c.contact = step{r.Time, r.Ego, r.Command}, r.Contact
}

// failures returns the expectations that were not met. One that had too few rows to check
// is an error, unless a contact ended the episode first.
func (c *checker) failures() ([]Failure, error) {
	var failures []Failure
	for i := range c.checks {
		k := &c.checks[i]
		var f Failure
		switch {
		case k.rows >= k.needs && k.last-k.first > k.span-instant:
			f = k.failure()
		case c.stopped:
		case c.contact == nil || k.to < c.before.time:
			err := fmt.Errorf("%s checks nothing: its window, from %s to %s, holds %d of the steps",
				k.key, seconds(k.from), seconds(min(k.to, c.before.time)), k.rows)
			if k.span > 0 {
				err = fmt.Errorf("%w, too few for a mean over %s", err, seconds(k.span))
			}
			return nil, err
		case c.contact.Side: // a collision is judged in its own right
			f = Failure{Time: c.before.time, Text: fmt.Sprintf("a side contact at %.4g s ended the episode first", c.contact.Time)}
		}
		if f.Key = k.key; f.Text != "" {
			f.Text += c.shieldRemark(&f)
			failures = append(failures, f)
		}
	}
	return failures, nil
}

func seconds(time float64) string { return fmt.Sprintf("%.7g s", time) }
