package judge

import (
	"fmt"
	"math"
	"sort"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// A Failure is one expectation that an episode did not meet. In JSON it is its text.
type Failure struct {
	Key  string  // of the expectation, such as "min_gap"
	Time float64 // s, of the worst moment
	Text string  // what happened, when, and by how much it missed
}

func (f Failure) String() string { return f.Key + ": " + f.Text }

// MarshalText implements [encoding.TextMarshaler].
func (f Failure) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// rounding is the miss that is put down to arithmetic.
const rounding = 1e-6

// instant is the difference between times, in s, that is put down to rounding.
const instant = 1e-9

// A gauge reads one quantity at row i of a trace, or NaN where it does not exist.
type gauge struct {
	noun, unit string
	read       func(t sim.Trace, i int) float64
}

var (
	speedGauge = gauge{"the speed", " m/s", func(t sim.Trace, i int) float64 { return t[i].Ego.Speed }}
	accelGauge = gauge{"acceleration", " m/s²", func(t sim.Trace, i int) float64 { return t[i].Ego.Accel }}
	decelGauge = gauge{"deceleration", " m/s²", func(t sim.Trace, i int) float64 { return -t[i].Ego.Accel }}
	jerkGauge  = gauge{"jerk", " m/s³", func(t sim.Trace, i int) float64 {
		if i == 0 || comesToRest(&t[i-1], &t[i]) {
			return math.NaN()
		}
		return math.Abs(t[i].Ego.Accel-t[i-1].Ego.Accel) / (t[i].Time - t[i-1].Time)
	}}
	gapGauge      = gauge{"the gap", " m", func(t sim.Trace, i int) float64 { return gap(&t[i]) }}
	gapErrorGauge = gauge{"the error in the gap", "%", func(t sim.Trace, i int) float64 {
		return 100 * math.Abs(gap(&t[i])/t[i].GapToKeep-1)
	}}
	timeGapGauge = gauge{"the time gap", " s", func(t sim.Trace, i int) float64 {
		if t[i].Ego.Speed <= 1 {
			return math.NaN()
		}
		return gap(&t[i]) / t[i].Ego.Speed
	}}
	ttcGauge = gauge{"the time to collision", " s", func(t sim.Trace, i int) float64 {
		return gap(&t[i]) / max(0, t[i].Ego.Speed-t[i].Lead.Speed)
	}}
)

// comesToRest says that the car stops in a step, even if it moves off again before the next row.
func comesToRest(from, to *sim.Row) bool {
	return to.Ego.Speed == 0 || from.Command > 0 && from.Ego.Speed+from.Ego.Accel*(to.Time-from.Time) < 0
}

// gap is infinite on an empty road.
func gap(r *sim.Row) float64 {
	if !r.HasLead {
		return math.Inf(1)
	}
	return max(0, r.Lead.Gap)
}

// A side says which way a limit may not be passed.
type side float64

const (
	atLeast side = -1
	atMost  side = 1
)

// A checker collects the failures of one trace.
type checker struct {
	trace    sim.Trace
	from, to int // the rows under judgement, the last excluded
	failures []Failure
}

func (j *checker) fail(key string, row int, format string, args ...any) {
	j.failures = append(j.failures, Failure{Key: key, Time: j.trace[row].Time, Text: fmt.Sprintf(format, args...)})
}

// Check returns the expectations that a trace does not meet, but for those on
// collisions, which need a [Runner] to tell what was avoidable.
func Check(e *scenarios.Expect, trace sim.Trace) []Failure {
	j := checker{trace: trace, to: len(trace)}
	j.limits(&e.Limits)
	if e.MaxMoveOff != nil {
		j.moveOff(float64(*e.MaxMoveOff))
	}
	for i := range e.During {
		w := &e.During[i]
		j.from, j.to = j.firstRowFrom(float64(w.From)-instant), len(trace)
		if w.To != nil {
			j.to = j.firstRowFrom(float64(*w.To) + instant)
		}
		j.limits(&w.Limits)
	}
	if last := len(trace) - 1; last >= 0 && !trace[last].Collision() {
		j.from, j.to = last, last+1
		if !trace[last].HasLead && e.FinalGap != (scenarios.Range[scenarios.Metres]{}) {
			j.fail("final_gap", last, noLead, seconds(trace[last].Time))
		} else {
			bound(&j, "final_gap", gapGauge, atLeast, e.FinalGap.Min)
			bound(&j, "final_gap", gapGauge, atMost, e.FinalGap.Max)
		}
		bound(&j, "final_speed", speedGauge, atLeast, e.FinalSpeed.Min)
		bound(&j, "final_speed", speedGauge, atMost, e.FinalSpeed.Max)
	}
	return j.failures
}

func (j *checker) firstRowFrom(time float64) int {
	return sort.Search(len(j.trace), func(i int) bool { return j.trace[i].Time >= time })
}

func (j *checker) limits(l *scenarios.Limits) {
	bound(j, "min_gap", gapGauge, atLeast, l.MinGap)
	bound(j, "max_gap", gapGauge, atMost, l.MaxGap)
	if l.MaxGapError != nil {
		bound(j, "max_gap_error", gapErrorGauge, atMost, new(100**l.MaxGapError))
	}
	bound(j, "min_time_gap", timeGapGauge, atLeast, l.MinTimeGap)
	bound(j, "min_ttc", ttcGauge, atLeast, l.MinTTC)
	bound(j, "min_speed", speedGauge, atLeast, l.MinSpeed)
	bound(j, "max_speed", speedGauge, atMost, l.MaxSpeed)
	bound(j, "max_accel", accelGauge, atMost, l.MaxAccel)
	bound(j, "max_decel", decelGauge, atMost, l.MaxDecel)
	bound(j, "max_jerk", jerkGauge, atMost, l.MaxJerk)
	if l.ISOLimits {
		for _, rule := range isoRules {
			j.iso(rule)
		}
	}
	if l.NoEmergency {
		j.noEmergency()
	}
}

// bound checks a gauge against a limit, if there is one.
func bound[T ~float64](j *checker, key string, g gauge, s side, limit *T) {
	if limit == nil {
		return
	}
	worst, miss := -1, rounding
	for i := j.from; i < j.to; i++ {
		if by := float64(s) * (g.read(j.trace, i) - float64(*limit)); by > miss {
			worst, miss = i, by
		}
	}
	if worst >= 0 {
		j.miss(key, worst, g.noun, g.unit, g.read(j.trace, worst), float64(*limit))
	}
}

const noLead = "there was no lead at %s"

// miss records a value on the wrong side of its limit.
func (j *checker) miss(key string, row int, noun, unit string, value, limit float64) {
	if math.IsInf(value, 1) {
		j.fail(key, row, noLead, seconds(j.trace[row].Time))
		return
	}
	where := "above"
	if value < limit {
		where = "below"
	}
	j.fail(key, row, "%s was %.4g%s at %s, %.3g%s %s the limit of %.4g%s",
		noun, value, unit, seconds(j.trace[row].Time), math.Abs(value-limit), unit, where, limit, unit)
}

func seconds(time float64) string { return fmt.Sprintf("%.7g s", time) }

// An isoRule limits the mean rate at which a quantity changes over a span of time.
type isoRule struct {
	noun, unit string
	span       float64 // s
	limit      safety.Limit
	change     func(from, to *sim.Row) float64
}

// isoRules are stated apart from the shield's settings, which they must be able to fail.
var isoRules = []isoRule{
	{"mean deceleration over 2 s", " m/s²", 2, safety.Limit{Slow: 5, Fast: 3.5}, func(a, b *sim.Row) float64 { return a.Ego.Speed - b.Ego.Speed }},
	{"mean acceleration over 2 s", " m/s²", 2, safety.Limit{Slow: 4, Fast: 2}, func(a, b *sim.Row) float64 { return b.Ego.Speed - a.Ego.Speed }},
	{"mean negative jerk over 1 s", " m/s³", 1, safety.Limit{Slow: 5, Fast: 2.5}, func(a, b *sim.Row) float64 { return a.Ego.Accel - b.Ego.Accel }},
}

// iso checks each span against the limit at the lower of its first and last speeds.
func (j *checker) iso(rule isoRule) {
	var worst int
	var value, limit float64
	for start, i := j.from, j.from; i < j.to; i++ {
		last := &j.trace[i]
		for j.trace[start].Time < last.Time-rule.span-instant {
			start++
		}
		first := &j.trace[start]
		v, l := rule.change(first, last)/rule.span, rule.limit.At(min(first.Ego.Speed, last.Ego.Speed))
		if v-l > value-limit {
			worst, value, limit = i, v, l
		}
	}
	if value > limit+rounding {
		j.miss("iso_limits", worst, rule.noun, rule.unit, value, limit)
	}
}

func (j *checker) noEmergency() {
	first, total, hardest := -1, 0.0, 0.0
	for i := j.from; i < j.to; i++ {
		if row := &j.trace[i]; row.Mode == safety.Emergency {
			if first < 0 {
				first = i
			}
			total += j.trace[min(i+1, len(j.trace)-1)].Time - row.Time
			hardest = min(hardest, row.Command)
		}
	}
	if first >= 0 {
		j.fail("no_emergency", first, "the shield braked beyond comfort from %s, for %.3g s in all, asking for up to %.3g m/s²",
			seconds(j.trace[first].Time), total, -hardest)
	}
}

// moveOff checks each wait of a standing ego behind a lead that has left.
func (j *checker) moveOff(limit float64) {
	const moving = 0.5 // m/s
	var queued bool    // both have stood since the ego last moved
	left := -1         // the row at which the lead moved off
	worst, longest := -1, -1.0
	for i := range j.trace {
		row := &j.trace[i]
		leadStands := row.HasLead && row.Lead.Speed < moving
		if queued && !leadStands && left < 0 {
			left = i
		}
		if left >= 0 && row.Time-j.trace[left].Time > longest {
			worst, longest = i, row.Time-j.trace[left].Time
		}
		if row.Ego.Speed >= moving {
			queued, left = false, -1
		} else if leadStands {
			queued, left = true, -1
		}
	}
	switch {
	case worst < 0:
		j.fail("max_move_off", len(j.trace)-1, "the car never stood behind a lead that then moved off")
	case longest > limit+rounding:
		j.miss("max_move_off", worst, "the wait to move off", " s", longest, limit)
	case left >= 0:
		j.fail("max_move_off", len(j.trace)-1, "the car had not moved off by the end, after a lead that left at %s", seconds(j.trace[left].Time))
	}
}
