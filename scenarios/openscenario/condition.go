package openscenario

import (
	"math"
	"slices"
	"strings"
)

// readTest reads a ByValueCondition or ByEntityCondition.
func (w *world) readTest(holder element) test {
	if holder.name == "ByEntityCondition" {
		return w.entityTest(holder)
	}
	switch e := holder.choice(); e.name {
	case "SimulationTimeCondition":
		g := &gauge{measure: func() float64 { return w.time }, rule: e.rule(), threshold: e.number("value")}
		return test{gauges: []*gauge{g}, holds: func() bool {
			g.last, g.lastAt = w.time-w.step, w.time-w.step // which is known even at a first check
			return w.read(g)
		}}
	case "ParameterCondition":
		return cellTest(e, &e.find(e.parameterName("parameterRef")).value)
	case "VariableCondition":
		return cellTest(e, w.variable(e))
	case "StoryboardElementStateCondition":
		return w.stateTest(e)
	default:
		e.refuse()
		return test{}
	}
}

func cellTest(e element, cell *value) test {
	rule, operand := e.rule(), e.value("value")
	return test{holds: func() bool { return rule.relates(*cell, operand) }}
}

func (w *world) stateTest(e element) test {
	kind := e.oneOf("storyboardElementType", "story", "act", "maneuverGroup", "maneuver", "event", "action")
	name := e.text("storyboardElementRef")
	var p *part
	w.links = append(w.links, func() { p = w.findPart(e, kind, name) }) // it may come later in the file

	word := e.oneOf("state", "standbyState", "runningState", "completeState", "startTransition", "endTransition", "stopTransition", "skipTransition")
	if strings.HasSuffix(word, "State") {
		wanted := map[string]state{"standbyState": standby, "runningState": running, "completeState": complete}[word]
		return test{holds: func() bool {
			w.changedAt = p.since
			return p.state == wanted
		}}
	}
	// A transition counts once, at the first check after it.
	wanted := map[string]transition{"startTransition": started, "endTransition": ended, "stopTransition": halted, "skipTransition": skipped}[word]
	seen := 0
	return test{
		rearm: func() { seen = w.transitionsBefore },
		holds: func() bool {
			happened := p.latest[wanted] > seen
			if seen = w.transitions; happened {
				w.changedAt = p.latestAt[wanted]
			}
			return happened
		},
	}
}

func (w *world) entityTest(e element) test {
	entities := e.child("TriggeringEntities").only("EntityRef")
	all := entities.oneOf("triggeringEntitiesRule", "any", "all") == "all"
	entities.child("EntityRef")
	var gauges, guides []*gauge
	for ref := range entities.children() {
		w.count(ref)
		o := w.reference(ref)
		asked := e.child("EntityCondition").choice()
		g := w.entityGauge(asked, o)
		measure := g.measure
		g.measure = func() float64 {
			if !o.present {
				return math.NaN()
			}
			return measure()
		}
		gauges, guides = append(gauges, g), append(guides, w.guides(asked, o)...)
	}
	return test{gauges: slices.Concat(gauges, guides), holds: func() bool {
		for _, g := range guides {
			w.read(g)
		}
		met := 0
		for _, g := range gauges {
			if w.read(g) {
				met++
			}
		}
		return met == len(gauges) || met > 0 && !all
	}}
}

// entityGauge reads an EntityCondition for one triggering object.
func (w *world) entityGauge(e element, o *object) *gauge {
	atLeast, atMost := rule{equal: true, greater: true}, rule{less: true, equal: true}
	compare := func(measure func() float64) *gauge {
		return &gauge{measure: measure, rule: e.rule(), threshold: e.number("value")}
	}
	e.option("direction", "longitudinal")

	switch e.name {
	case "SpeedCondition":
		return compare(func() float64 { return o.Speed })
	case "AccelerationCondition":
		return compare(func() float64 { return o.Accel })
	case "RelativeSpeedCondition":
		other := w.reference(e)
		return compare(func() float64 { return o.Speed - other.Speed })
	case "StandStillCondition":
		return &gauge{measure: func() float64 { return w.time - o.restingSince }, rule: atLeast, threshold: e.size("duration")}
	case "TraveledDistanceCondition":
		return &gauge{measure: func() float64 { return o.Position }, rule: atLeast, threshold: e.size("value")}
	case "CollisionCondition":
		others := w.obstacles(e.choice(), o)
		touches := func(other *object) bool {
			along, _ := o.distance(other, true)
			return other.present && along == 0 && o.clearance(other) < 0
		}
		return &gauge{measure: func() float64 { return truth(slices.ContainsFunc(others, touches)) }, rule: atLeast, threshold: 1}
	case "ReachPositionCondition":
		return w.reachGauge(o, w.marker(e.child("Position")), atMost, e.size("tolerance"))
	case "DistanceCondition":
		return compare(distance(e, o, w.marker(e.child("Position"))))
	case "RelativeDistanceCondition":
		return compare(distance(e, o, itself(w.reference(e))))
	case "TimeHeadwayCondition":
		other := w.reference(e)
		length := distance(e, o, itself(other))
		return compare(func() float64 { return timeToCover(length(), o.Speed*truth(o.isBehind(other))) })
	case "TimeToCollisionCondition":
		var target func() *object
		if goal := e.child("TimeToCollisionConditionTarget").choice(); goal.name == "Position" {
			target = w.marker(goal)
		} else {
			target = itself(w.reference(goal))
		}
		e.option("relativeDistanceType", "longitudinal", "euclidianDistance", "cartesianDistance")
		length := distance(e, o, target)
		return compare(func() float64 {
			other := target()
			return timeToCover(length(), (o.velocity().s-other.velocity().s)*math.Copysign(1, other.s-o.s))
		})
	}
	e.refuse()
	return &gauge{}
}

// guides returns gauges that foretell when a distance or headway will cross its
// threshold. Its own pace cannot while one object has yet to pass the other: it falls
// before it rises, or has no value. The signed gaps ahead and behind keep their pace.
func (w *world) guides(e element, o *object) (guides []*gauge) {
	var target func() *object
	switch {
	case e.has("relativeDistanceType") && e.text("relativeDistanceType") == "lateral":
		return nil
	case e.name == "DistanceCondition":
		target = w.marker(e.child("Position"))
	case e.name == "RelativeDistanceCondition", e.name == "TimeHeadwayCondition":
		target = itself(w.reference(e))
	default:
		return nil
	}
	headway := e.name == "TimeHeadwayCondition"
	for _, direction := range []float64{1, -1} {
		guides = append(guides, &gauge{threshold: e.number("value"), measure: func() float64 {
			switch other := target(); {
			case !o.present || !other.present:
				return math.NaN()
			case headway:
				return timeToCover(o.gapTo(other, direction), o.Speed*direction*o.direction())
			default:
				return o.gapTo(other, direction)
			}
		}})
	}
	return guides
}

// timeToCover returns a length over a speed, or NaN if it is never covered.
func timeToCover(length, speed float64) float64 {
	if speed <= 0 {
		return math.NaN()
	}
	return length / speed
}

// reachGauge measures from a point to the stretch that an object covered in the
// last step, so that a long step cannot leap over a small tolerance.
func (w *world) reachGauge(o *object, target func() *object, rule rule, tolerance float64) *gauge {
	return &gauge{rule: rule, threshold: tolerance, measure: func() float64 {
		ahead := target().minus(o.point).rotated(-o.course.t, o.course.s)
		return math.Hypot(max(0, ahead.s, -ahead.s-o.Speed*min(w.step, w.time)), ahead.t)
	}}
}

func itself(o *object) func() *object { return func() *object { return o } }

// marker returns a Position as an object of no size.
func (w *world) marker(e element) func() *object {
	at, marker := w.position(e), &object{present: true}
	return func() *object {
		marker.point = at().point
		return marker
	}
}

// distance reads the way in which a condition measures from an object to a target.
func distance(e element, o *object, target func() *object) func() float64 {
	e.option("coordinateSystem", "entity", "lane", "road") // they agree on a straightened road
	freespace := e.boolean("freespace")
	kind := e.option("relativeDistanceType", "euclidianDistance", "cartesianDistance", "longitudinal", "lateral")
	if !e.has("relativeDistanceType") && e.has("alongRoute") && e.boolean("alongRoute") {
		kind = "longitudinal"
	}
	return func() float64 {
		other := target()
		switch along, across := o.distance(other, freespace); {
		case !other.present:
			return math.NaN()
		case kind == "longitudinal":
			return along
		case kind == "lateral":
			return across
		default:
			return math.Hypot(along, across)
		}
	}
}

// obstacles returns the objects that a CollisionCondition names, by EntityRef or ByType.
func (w *world) obstacles(e element, o *object) (others []*object) {
	if e.name == "EntityRef" {
		return []*object{w.reference(e)}
	}
	kind := map[string]string{"vehicle": "Vehicle", "pedestrian": "Pedestrian", "miscellaneous": "MiscObject"}[e.oneOf("type", "vehicle", "pedestrian", "miscellaneous")]
	for _, other := range w.objects {
		if other != o && other.kind == kind {
			w.count(e)
			others = append(others, other)
		}
	}
	return others
}
