package openscenario

// The actions of Init happen at once, in no order that a file can rely on. They
// run in phases, and within one, after those of the objects that they refer to.
type phase uint8

const (
	placing phase = iota
	speeding
	adjusting
)

type setupAction struct {
	element
	start effect
	phase phase
	actor *object // nil for a global action
	needs []*object
	state state
}

type setup struct {
	actions []*setupAction
	byActor map[*object][]*setupAction
}

func (w *world) readInit(e element) setup {
	s := setup{byActor: map[*object][]*setupAction{}}
	add := func(e element, phase phase, actor *object) {
		w.referenced = nil
		for _, start := range w.readAction(e, []*object{actor}) {
			a := &setupAction{element: e, start: start, phase: phase, actor: actor, needs: w.referenced}
			s.actions, s.byActor[actor] = append(s.actions, a), append(s.byActor[actor], a)
		}
	}
	for child := range e.children() {
		if w.count(child); child.name != "Private" {
			add(child, adjusting, nil)
			continue
		}
		actor := w.reference(child)
		for action := range child.only("PrivateAction").children() {
			phase := adjusting
			if _, ok := action.optional("TeleportAction"); ok || action.holds("FollowTrajectoryAction") {
				phase = placing
			} else if _, ok := action.within("LongitudinalAction").optional("SpeedAction"); ok {
				phase = speeding
			}
			add(action, phase, actor)
		}
	}
	return s
}

func (s setup) run() {
	for phase := range adjusting + 1 {
		for _, a := range s.actions {
			if a.phase == phase {
				s.perform(a)
			}
		}
	}
}

func (s setup) perform(a *setupAction) {
	if a.state == complete || a.err != nil {
		return
	}
	a.state = running
	for _, needed := range a.needs {
		if a.actor == nil || needed == a.actor && a.phase != placing {
			continue
		}
		for _, first := range s.byActor[needed] {
			if first.phase == a.phase && first.state == running {
				a.fail("the starts of %s and %s refer to each other in a cycle", a.actor.name, needed.name)
			} else if first.phase == a.phase {
				s.perform(first)
			}
		}
		if !needed.present {
			a.fail("the start of %s refers to %s, which Init gives no position", a.actor.name, needed.name)
		}
	}
	if a.state = complete; a.err == nil {
		a.start()
	}
}
