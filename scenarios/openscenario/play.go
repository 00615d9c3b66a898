package openscenario

import "slices"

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
	if p.stop != nil {
		if at, fired := w.fires(p.stop); fired {
			w.halt(p, at)
		}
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

	over := true
	for _, child := range p.parts {
		w.play(child)
		over = over && child.state == complete
	}
	for _, m := range p.motions {
		if m.state == stopped { // another action has taken the object, or deleted it
			w.halt(p, w.time)
			return
		}
		over = over && m.state == complete
	}
	if over {
		w.end(p)
	}
}

// end completes a run of a part, as of the end of the last thing in it.
func (w *world) end(p *part) {
	at := max(p.since, w.time-w.step)
	for _, child := range p.parts {
		at = max(at, child.since)
	}
	for _, m := range p.motions {
		at = max(at, w.time-max(0, m.overrun))
	}
	if w.pass(p, ended, complete, at); p.runs < p.maxRuns {
		p.arm(w.time)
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
