package openscenario

import "strings"

// readController reads an ObjectController. Whatever the ego's is, the controller
// under test takes its place. Another object's does nothing until an action activates it.
func (w *world) readController(e element, o *object) {
	o.controlled = true
	if w.err != nil {
		return
	}
	controller, name := e.within("Controller"), ""
	if reference, ok := e.optional("CatalogReference"); ok {
		name = reference.text("entryName")
		controller = w.resolve(reference, "Controller")
	}
	for p := range controller.within("Properties").children() {
		switch {
		case p.name == "File":
			name += p.text("filepath")
		case p.name != "Property":
		case p.text("name") == "esminiController":
			name += p.text("value")
		case p.text("name") == "mode":
			o.overrides = p.text("value") == "override"
		}
	}
	w.err = nil // files often come without the catalog of a controller that is not needed
	if strings.Contains(strings.ToLower(name), "sumo") {
		e.fail("the SUMO controller of %s is not supported: its traffic is not in this file", o.name)
	}
}

// commandEgo returns the effect of a SpeedAction on an ego that has a controller.
// As in esmini, that takes the speed for its set speed, unless its mode is "override".
func (w *world) commandEgo(e element, target func() float64) effect {
	return func() *motion {
		if w.manual {
			e.fail("%s on %s is not supported while its controller is inactive, except as a step in Init", e.name, w.ego.name)
		} else if !w.ego.overrides {
			w.setSpeed = new(target())
		}
		return nil
	}
}

// controllerAction reads a ControllerAction, which in version 1.0 holds several parts.
func (w *world) controllerAction(holder element, o *object) (result effect) {
	for e := range holder.children() {
		var part effect
		switch e.name {
		case "ActivateControllerAction":
			part = w.activation(e, o, "longitudinal", "lateral")
		case "AssignControllerAction":
			if assigned, ok := e.optional("ObjectController"); ok {
				w.readController(assigned, o)
			} else {
				w.readController(e, o)
			}
			part = w.activation(e, o, "activateLongitudinal", "activateLateral")
		case "OverrideControllerValueAction":
			for control := range e.children() {
				if control.boolean("active") {
					control.fail("an active %s in OverrideControllerValueAction is not supported", control.name)
				}
			}
		default:
			e.refuse()
		}
		if part != nil {
			result = part
		}
	}
	return result
}

// activation reads the attributes that hand an object to its controller, or take it back.
func (w *world) activation(e element, o *object, longitudinal, lateral string) effect {
	on := e.has(longitudinal) && e.boolean(longitudinal)
	// An object that has no controller of its own keeps the default one, which follows the story.
	if o != w.ego && o.controlled && (on || e.has(lateral) && e.boolean(lateral)) {
		e.fail("%s on %s is not supported: only the ego, %s, can have a controller", e.name, o.name, w.ego.name)
	}
	if o != w.ego || !e.has(longitudinal) {
		return nil
	}
	w.manual = w.manual || on // the controller waits for its turn
	return func() *motion { w.manual = !on; return nil }
}
