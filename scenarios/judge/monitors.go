package judge

import (
	"fmt"
	"math"
	"slices"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// An excess is the moment at which a value was farthest past its limit.
type excess struct {
	moment
	value, limit, by float64
	cause            cause
}

// note keeps a value that is past its limit by more than any so far.
func (e *excess) note(r *sim.Row, value, limit, by float64, cause cause) {
	if by > e.by {
		*e = excess{momentOf(r), value, limit, by, cause}
	}
}

// failure words the excess, if there is one.
func (e *excess) failure(noun, unit string) Failure {
	f := Failure{Time: e.time, cause: e.cause, value: e.value, limit: e.limit, moment: e.moment}
	switch {
	case !(e.by > rounding):
		return Failure{}
	case math.IsInf(e.value, 1):
		f.Text = "there was no lead at " + seconds(e.time)
		return f
	}
	where := "above"
	if e.value < e.limit {
		where = "below"
	}
	f.Miss, f.Text = e.by, fmt.Sprintf("%s was %.4g%s at %s, %.3g%s %s the limit of %.4g%s",
		noun, e.value, unit, seconds(e.time), e.by, unit, where, e.limit, unit)
	return f
}

// inRange keeps a gauge between two limits, of which either may be infinite.
type inRange struct {
	*gauge
	low, high float64
	widen     *car // if set, high grows as its shield widens the gap to keep
	worst     excess
}

func newRange[T ~float64](g *gauge, least, most *T, allowance float64) inRange {
	m := inRange{gauge: g, low: math.Inf(-1), high: math.Inf(1)}
	if least != nil {
		m.low = float64(*least) - allowance
	}
	if most != nil {
		m.high = float64(*most) + allowance
	}
	return m
}

func (m *inRange) add(before *step, r *sim.Row) {
	if v, high := m.read(before, r), m.high; v < m.low {
		m.worst.note(r, v, m.low, m.low-v, m.below)
	} else if v > high {
		if m.widen != nil {
			high += m.widen.widening(r.Ego.Speed, r.GapToKeep)
		}
		m.worst.note(r, v, high, v-high, m.above)
	}
}

func (m *inRange) failure() Failure { return m.worst.failure(m.noun, m.unit) }

type gapError struct {
	car   *car
	limit float64 // %
	worst excess
}

func (m *gapError) add(_ *step, r *sim.Row) {
	if percent := 100 * m.car.gapError(r); percent > 0 {
		m.worst.note(r, percent, m.limit, percent-m.limit, tooFar)
	} else { // no envelope bounds this, since the gap to keep falls with the speed
		m.worst.note(r, -percent, m.limit, -percent-m.limit, other)
	}
}

func (m *gapError) failure() Failure { return m.worst.failure("the error in the gap", "%") }

// finalGap also fails on an empty road, which meets any other least gap.
type finalGap struct{ inRange }

func (m *finalGap) add(before *step, r *sim.Row) {
	if m.inRange.add(before, r); !r.HasLead {
		m.worst = excess{moment: momentOf(r), value: math.Inf(1), by: math.Inf(1)}
	}
}

// An isoRule limits the mean rate at which a quantity changes over a span of time.
type isoRule struct {
	noun, unit string
	span       float64 // s
	limit      safety.Limit
	// The quantity is speed and acceleration, weighted by these.
	speed, accel float64
	cause        cause
}

// isoRules are stated apart from the shield's settings, which they must be able to fail.
var isoRules = []isoRule{
	{"mean deceleration over 2 s", " m/s²", 2, safety.Limit{Slow: 5, Fast: 3.5}, -1, 0, tooHarsh},
	{"mean acceleration over 2 s", " m/s²", 2, safety.Limit{Slow: 4, Fast: 2}, 1, 0, other},
	{"mean negative jerk over 1 s", " m/s³", 1, safety.Limit{Slow: 5, Fast: 2.5}, 0, -1, tooHarsh},
}

// isoMean checks each span against the limit at the lower of its first and last speeds.
type isoMean struct {
	*isoRule
	allowance float64
	recent    []isoSample // those from start on lie within the span
	start     int
	worst     excess
}

type isoSample struct{ time, speed, level float64 }

func (m *isoMean) add(_ *step, r *sim.Row) {
	if len(m.recent) == cap(m.recent) { // make room, and keep the cost of copying constant
		kept := m.recent[m.start:]
		m.recent, m.start = append(slices.Grow(m.recent[:0], max(64, 3*len(kept))), kept...), 0
	}
	level := m.speed*r.Ego.Speed + m.accel*r.Ego.Accel
	m.recent = append(m.recent, isoSample{r.Time, r.Ego.Speed, level})
	for from := r.Time - m.span - instant; m.recent[m.start].time < from; {
		m.start++
	}
	if first := &m.recent[m.start]; level-first.level > m.span*m.limit.Fast { // the lower of the two
		mean, limit := (level-first.level)/m.span, m.limit.At(min(first.speed, r.Ego.Speed))+m.allowance
		m.worst.note(r, mean, limit, mean-limit, m.cause)
	}
}

func (m *isoMean) failure() Failure { return m.worst.failure(m.noun, m.unit) }

type noEmergency struct {
	seen, lasting bool    // there has been one; the row before was one
	first, total  float64 // s
	hardest       float64 // m/s²
}

func (m *noEmergency) add(before *step, r *sim.Row) {
	if m.lasting {
		m.total += r.Time - before.time
	}
	if m.lasting = r.Mode == safety.Emergency; m.lasting {
		if !m.seen {
			m.seen, m.first = true, r.Time
		}
		m.hardest = max(m.hardest, -r.Command)
	}
}

func (m *noEmergency) failure() Failure {
	if !m.seen {
		return Failure{}
	}
	return Failure{Time: m.first, Miss: m.total, cause: tooHarsh, Text: fmt.Sprintf(
		"the shield braked beyond comfort from %s, for %.3g s in all, asking for up to %.3g m/s²", seconds(m.first), m.total, m.hardest)}
}

// moveOff times each wait of a standing ego behind a lead that has left.
type moveOff struct {
	limit           float64 // s
	queued          bool    // both have stood since the ego last moved
	waiting, waited bool    // the lead has left since then; it has ever done so
	left, now       float64 // s
	worst           excess
}

func (m *moveOff) add(_ *step, r *sim.Row) {
	const moving = 0.5 // m/s
	m.now = r.Time
	leadStands := r.HasLead && r.Lead.Speed < moving
	if m.queued && !leadStands && !m.waiting {
		m.waiting, m.waited, m.left = true, true, r.Time
	}
	if wait := r.Time - m.left; m.waiting {
		m.worst.note(r, wait, m.limit, wait-m.limit, tooFar)
	}
	if r.Ego.Speed >= moving || leadStands {
		m.queued, m.waiting = r.Ego.Speed < moving, false
	}
}

func (m *moveOff) failure() Failure {
	switch f := m.worst.failure("the wait to move off", " s"); {
	case !m.waited:
		return Failure{Time: m.now, Text: "the car never stood behind a lead that then moved off"}
	case f.Text == "" && m.waiting:
		return Failure{Time: m.now, Text: "the car had not moved off by the end, after a lead that left at " + seconds(m.left)}
	default:
		return f
	}
}

// stops counts the halts that a passenger would notice.
type stops struct {
	limit, count int
	rolling      bool
	last         float64 // s
}

func (m *stops) add(_ *step, r *sim.Row) {
	const halted, rolling = 0.05, 0.1 // m/s
	if m.rolling && r.Ego.Speed < halted {
		m.rolling, m.count, m.last = false, m.count+1, r.Time
	}
	m.rolling = m.rolling || r.Ego.Speed > rolling
}

func (m *stops) failure() Failure {
	if m.count <= m.limit {
		return Failure{}
	}
	return Failure{Time: m.last, Miss: float64(m.count - m.limit), Text: fmt.Sprintf(
		"the car made stop number %d at %s, and the limit is %d", m.count, seconds(m.last), m.limit)}
}

// softStop limits the deceleration with which the car comes to rest.
type softStop struct {
	limit   float64 // m/s²
	stopped bool
	now     float64 // s
	worst   excess
}

func (m *softStop) add(before *step, r *sim.Row) {
	if m.now = r.Time; before.ego.Speed > 0 && comesToRest(before, r) {
		m.stopped = true
		m.worst.note(r, -before.ego.Accel, m.limit, -before.ego.Accel-m.limit, other)
	}
}

func (m *softStop) failure() Failure {
	if !m.stopped {
		return Failure{Time: m.now, Text: "the car never came to rest"}
	}
	return m.worst.failure("deceleration on coming to rest", " m/s²")
}
