package openscenario

import (
	"slices"
	"strings"
)

// A state is that of a part of the storyboard, or of a motion.
type state uint8

const (
	dormant state = iota // its parent is not running
	standby
	running
	complete
	stopped // of a motion only: cut short
)

type transition uint8

const (
	started transition = iota
	ended
	halted
	skipped
)

// A part is an element of the storyboard: a story, act, maneuver group, maneuver,
// event or action. All share one state machine.
type part struct {
	kind, name  string
	parent      *part
	parts       []*part
	start, stop trigger // with no condition to start it, it starts with its parent
	priority    string  // of an event
	maxRuns     int
	effects     []effect // of an action, one for each actor

	state    state
	since    float64              // s, when it came to that state
	runs     int                  // starts and skips
	latest   [skipped + 1]int     // serial number of the last transition of each kind
	latestAt [skipped + 1]float64 // s, and its time
	motions  []*motion
}

// newPart adds an element to the storyboard.
func (w *world) newPart(e element, parent *part) *part {
	w.count(e)
	p := &part{kind: e.name, name: e.text("name"), parent: parent, maxRuns: 1}
	if e.has("maximumExecutionCount") {
		p.maxRuns = e.integer("maximumExecutionCount")
	}
	p.start, p.stop = w.readTrigger(e.within("StartTrigger")), w.readTrigger(e.within("StopTrigger"))
	parent.parts, w.parts[p.name] = append(parent.parts, p), append(w.parts[p.name], p)
	return p
}

func (w *world) readStory(e element) {
	e = e.declare(nil).only("ParameterDeclarations", "Act")
	story := w.newPart(e, &w.storyboard)
	for a := range e.children("Act") {
		w.referenced = nil
		act := w.newPart(a.only("ManeuverGroup", "StartTrigger", "StopTrigger"), story)
		byEntity := w.referenced != nil
		for g := range a.children("ManeuverGroup") {
			w.readGroup(g, act, byEntity)
		}
	}
}

func (w *world) readGroup(e element, act *part, triggeredByEntity bool) {
	group := w.newPart(e.only("Actors", "CatalogReference", "Maneuver"), act)
	list := e.child("Actors").only("EntityRef")
	if list.boolean("selectTriggeringEntities") && triggeredByEntity {
		list.fail("selectTriggeringEntities is not supported; name the actors")
	}
	var actors []*object
	for ref := range list.children() {
		actors = append(actors, w.reference(ref))
	}
	for m := range e.children("CatalogReference", "Maneuver") {
		m = w.resolve(m, "Maneuver").only("ParameterDeclarations", "Event")
		maneuver := w.newPart(m, group)
		for ev := range m.children("Event") {
			event := w.newPart(ev.only("Action", "StartTrigger"), maneuver)
			event.priority = ev.oneOf("priority", "override", "overwrite", "parallel", "skip")
			for a := range ev.children("Action") {
				w.newPart(a, event).effects = w.readAction(a.choice(), actors)
			}
		}
	}
}

// readAction reads a GlobalAction, or a PrivateAction for each actor.
func (w *world) readAction(e element, actors []*object) (effects []effect) {
	switch {
	case e.name == "GlobalAction":
		effects = append(effects, w.globalAction(e))
	case e.name != "PrivateAction":
		e.refuse()
	case actors == nil:
		e.fail("PrivateAction has no actor: its ManeuverGroup names none")
	default:
		for _, o := range actors {
			if w.count(e); e.err == nil {
				effects = append(effects, w.privateAction(e, o))
			}
		}
	}
	return slices.DeleteFunc(effects, func(start effect) bool { return start == nil })
}

// findPart finds a part by its name, which its ancestors' may qualify, as in "Story::Act::Event".
func (w *world) findPart(e element, kind, qualified string) (found *part) {
	path := strings.Split(qualified, "::")
	for _, p := range w.parts[path[len(path)-1]] {
		rest := path[:len(path)-1]
		for up := p.parent; up != nil && len(rest) > 0; up = up.parent {
			if up.name == rest[len(rest)-1] {
				rest = rest[:len(rest)-1]
			}
		}
		if len(rest) > 0 || !strings.EqualFold(p.kind, kind) {
			continue
		}
		if found != nil {
			e.fail("more than one %s is named %q; put the names of its parents before it, as in Act::%[2]s", kind, qualified)
			break
		}
		found = p
	}
	if found == nil {
		e.fail("no %s is named %q", kind, qualified)
	}
	return found
}

// pass records a transition, at a time in the last step.
func (w *world) pass(p *part, by transition, to state, at float64) {
	w.transitions++
	p.latest[by], p.latestAt[by], p.state, p.since = w.transitions, at, to, at
}

// arm puts a part on standby.
func (p *part) arm(at float64) {
	p.state, p.since = standby, at
	p.start.rearm()
	p.stop.rearm()
}

// actAt makes the actions that follow take effect as of a time in the last step.
func (w *world) actAt(time float64) {
	if w.late = w.time - time; w.late < rounding {
		w.late = 0
	}
}

// play takes a part through this step's transitions.
func (w *world) play(p *part) {
	if p.state == complete {
		return
	}
	if at, fired := w.fires(p.stop); fired {
		w.halt(p, at)
	}
	if p.state == standby {
		if at, fired := w.fires(p.start); fired {
			w.start(p, max(at, p.since))
		} else if p.start == nil {
			w.start(p, max(p.since, w.time-w.step))
		}
	}
	if p.state != running {
		return
	}

	over, at := true, max(p.since, w.time-w.step)
	for _, child := range p.parts {
		w.play(child)
		over, at = over && child.state == complete, max(at, child.since)
	}
	for _, m := range p.motions {
		if m.state == stopped { // another action has taken the object
			w.halt(p, w.time)
			return
		}
		over, at = over && m.state == complete, max(at, w.time-max(0, m.overrun))
	}
	if over {
		if w.pass(p, ended, complete, at); p.runs < p.maxRuns {
			p.arm(w.time)
		}
	}
}

// start runs a part that is on standby, if its priority among the events of its maneuver allows.
func (w *world) start(p *part, at float64) {
	p.runs++
	var rivals []*part
	if p.priority != "" && p.priority != "parallel" {
		rivals = p.parent.parts
	}
	for _, other := range rivals {
		switch {
		case other.state != running:
		case p.priority != "skip":
			w.halt(other, at)
		case p.runs < p.maxRuns:
			w.pass(p, skipped, standby, at)
			return
		default:
			w.pass(p, skipped, complete, at)
			return
		}
	}
	w.pass(p, started, running, at)
	p.motions = p.motions[:0]
	for _, child := range p.parts {
		child.runs = 0
		child.arm(at)
	}
	w.actAt(at)
	for _, start := range p.effects {
		if m := start(); m != nil {
			p.motions = append(p.motions, m)
		}
	}
}

// halt stops a part, and all in it, for good.
func (w *world) halt(p *part, at float64) {
	if p.state == complete {
		return
	}
	at = max(at, p.since)
	for _, child := range p.parts {
		w.halt(child, at)
	}
	w.actAt(at)
	for _, m := range p.motions {
		switch o := m.owner; m {
		case o.along:
			w.backdate(o, m.stop)
		case o.across:
			o.t -= o.sideways * w.late
			m.stop()
		}
	}
	w.pass(p, halted, complete, at)
}

// expecting says whether a trigger in the part is on its way to firing.
func (w *world) expecting(p *part) bool {
	switch p.state {
	case standby:
		return w.coming(p.start) || w.coming(p.stop)
	case running:
		return w.coming(p.stop) || slices.ContainsFunc(p.parts, w.expecting)
	}
	return false
}

// due returns the name of the first part in this one that is on its way to starting.
func (w *world) due(p *part) string {
	if p.state == standby && w.coming(p.start) {
		return p.name
	}
	for _, child := range p.parts {
		if name := w.due(child); name != "" {
			return name
		}
	}
	return ""
}
