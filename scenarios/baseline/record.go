package baseline

import (
	"fmt"
	"math"
	"slices"

	"github.com/headway/headway/scenarios/judge"
)

// A record is what is compared of one case.
type record struct {
	name, source string
	failures     []judge.Failure
	events       [len(events)]bool
	figures      [len(figures)]float64
}

var unknown = math.NaN()

// events are what may newly happen. One that ends an episode early comes first.
var events = [...]struct {
	text string
	of   func(*judge.Outcome) bool
}{
	collision:   {"it now collides", func(o *judge.Outcome) bool { return o.Collision }},
	sideContact: {"it now has a side contact", func(o *judge.Outcome) bool { return o.SideContact != nil }},
	cutShort:    {"it is now cut short", func(o *judge.Outcome) bool { return o.CutShort != "" }},
	avoidable:   {"its collision is now avoidable", func(o *judge.Outcome) bool { return o.Impact != nil && !o.Impact.Unavoidable }},
	outOfReach:  {"it is now out of reach", func(o *judge.Outcome) bool { return o.OutOfReach != "" }},
	{"the shield now withdraws its guarantee", func(o *judge.Outcome) bool { return o.Contradicted != "" }},
}

const (
	collision = iota
	sideContact
	cutShort
	avoidable
	outOfReach
)

// figures are what may worsen by degrees. A change within the floor is of no account
// to a passenger. A figure with a ceiling is worse when less, and alike beyond it.
var figures = [...]struct {
	noun, unit     string
	floor, ceiling float64
	of             func(*judge.Outcome) float64
}{
	{"impact speed", " m/s", 0.1, 0, func(o *judge.Outcome) float64 {
		if o.Impact == nil {
			return unknown
		}
		return o.Impact.Speed
	}},
	{"least gap", " m", 0.1, 200, func(o *judge.Outcome) float64 { return max(0, float64(o.MinGap)) }},
	{"least time to collision", " s", 0.1, 10, func(o *judge.Outcome) float64 { return float64(o.MinTTC) }},
	{"greatest deceleration", " m/s²", 0.1, 0, func(o *judge.Outcome) float64 { return o.MaxDecel }},
	{"RMS acceleration", " m/s²", 0.02, 0, func(o *judge.Outcome) float64 { return o.RMSAccel }},
	{"RMS jerk", " m/s³", 0.02, 0, func(o *judge.Outcome) float64 { return o.RMSJerk }},
	{"time in emergency", " s", 0.15, 0, func(o *judge.Outcome) float64 { return o.Emergency }},
	{"the tracking score", "", 0.05, 0, func(o *judge.Outcome) float64 { return float64(o.Tracking) }},
}

// missFloor is the growth of a failure's miss that is of no account, in its own unit.
const missFloor = 0.1

func newRecord(o *judge.Outcome) record {
	r := record{name: o.Name, source: o.Source, failures: o.Failures}
	for i, e := range events {
		r.events[i] = e.of(o)
	}
	for i, f := range figures {
		if r.figures[i] = f.of(o); f.ceiling > 0 && !(r.figures[i] < f.ceiling) { // or there was nothing to measure
			r.figures[i] = f.ceiling
		}
	}
	return r
}

// misses returns those of the failures of one expectation.
func (r *record) misses(key string) (misses []float64) {
	for _, f := range r.failures {
		if f.Key == key {
			misses = append(misses, f.Miss)
		}
	}
	return misses
}

// A change is one way in which a case has got worse.
type change struct {
	text    string
	contact bool // it is a new contact, or a worse one
	// A change by degrees has the figure that changed, and by how much.
	figure func(*record) float64
	by     float64
}

// changes returns how a case is worse than it was. The tolerance is a share of the old value.
func changes(was, is *record, tolerance float64) []change {
	var all []change
	for i, e := range events {
		implied := i == avoidable && !was.events[collision] || i == outOfReach && len(was.failures) > 0
		if is.events[i] && !was.events[i] && !implied {
			all = append(all, change{text: e.text, contact: i == collision || i == sideContact || i == avoidable})
		}
	}
	all = append(all, failureChanges(was, is, tolerance)...)
	if !slices.Equal(was.events[:avoidable], is.events[:avoidable]) { // one episode ended early
		return all
	}
	for i, f := range figures {
		old, now, from := was.figures[i], is.figures[i], "from"
		by := now - old
		if f.ceiling > 0 {
			if by = -by; old == f.ceiling {
				from = "from over"
			}
		}
		if by > max(f.floor, tolerance*old) {
			text := fmt.Sprintf("%s went %s %.2f to %.2f%s", f.noun, from, old, now, f.unit)
			all = append(all, change{text: text, by: by, figure: func(r *record) float64 { return r.figures[i] }})
		}
	}
	return all
}

func failureChanges(was, is *record, tolerance float64) (all []change) {
	for i, f := range is.failures {
		again := slices.ContainsFunc(is.failures[:i], func(g judge.Failure) bool { return g.Key == f.Key })
		if again || f.Key == "collision" && !was.events[collision] {
			continue
		}
		old, now := was.misses(f.Key), is.misses(f.Key)
		if len(now) > len(old) {
			all = append(all, change{text: "it now fails " + f.Key})
		} else if old, now := slices.Max(old), slices.Max(now); now-old > max(missFloor, tolerance*old) {
			all = append(all, change{
				text: fmt.Sprintf("it now misses %s by %.3g, and not %.3g", f.Key, now, old), by: now - old,
				figure: func(r *record) float64 { return slices.Max(append(r.misses(f.Key), 0)) },
			})
		}
	}
	return all
}
