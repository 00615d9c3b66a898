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
	p.start, p.stop = w.readTrigger(e, "StartTrigger"), w.readTrigger(e, "StopTrigger")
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
