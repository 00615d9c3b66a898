package openscenario

import (
	"slices"
	"strings"
)

// Limits on one scenario, with its catalog entries counted at each use.
const (
	maxObjects = 1000
	maxPieces  = 20_000 // parts of the storyboard, conditions, and actions for each actor
)

// A world is one scenario with its parameters settled: built from the file, then played once.
type world struct {
	*fault

	// For building.
	file             *File
	catalogLocations element
	network          network
	named            map[string]*object
	variables        map[string]*value
	parts            map[string][]*part
	referenced       []*object // since it was last cleared
	links            []func()  // to run once the whole storyboard is read
	pieces           int
	initialised      bool // Init has been read

	road          *road
	oneWay        bool // all lanes face up the road, as in ASAM's text
	turnedRound   bool // some position faces down the road because its lane does
	objects       []*object
	ego           *object
	storyboard    part
	stopsOnSpeeds bool // the stop trigger compares two speeds, so the ego may not be free to drop back

	time, step  float64  // s
	changedAt   float64  // s, when the answer of the test that has just run changed
	late        float64  // s, since the trigger of the present action fired
	departed    []object // as they were, those that were deleted or jumped in this step
	setSpeed    *float64 // m/s, once an action has given the ego one
	manual      bool     // the ego holds its speed, until an action activates its controller
	jumps       int
	steadySince float64 // s
	// The number of transitions so far, and before this step.
	transitions, transitionsBefore int
}

// build reads the scenario under the assignments, and runs its Init.
func (f *File) build(assigned []assignment) *world {
	// A file in which esmini would have the ego drive straight off the road is
	// written to ASAM's text, as are the left-hand cases of ALKS.
	const room = 20 // m
	w := f.read(assigned, false)
	if w.err == nil && w.turnedRound && w.ego.direction() < 0 && w.ego.s < room && !w.road.linked {
		return f.read(assigned, true)
	}
	return w
}

func (f *File) read(assigned []assignment, oneWay bool) *world {
	root := element{f.scenario, newScope()}
	w := &world{fault: root.fault, file: f, road: openGround, oneWay: oneWay, step: 1,
		named: map[string]*object{}, variables: map[string]*value{}, parts: map[string][]*part{}}
	if header := root.child("FileHeader"); header.integer("revMajor") != 1 {
		header.fail("only OpenSCENARIO XML 1.x is supported, not revMajor=%q", header.text("revMajor"))
	}
	root = root.declare(assigned)
	for d := range root.within("VariableDeclarations").children() {
		name, v := d.text("name"), d.value("value")
		d.checkType("variableType", name, v)
		w.variables[name] = &v
	}
	w.catalogLocations = root.within("CatalogLocations")
	if logic, ok := root.within("RoadNetwork").optional("LogicFile"); ok && w.err == nil {
		var err error
		if w.network, err = f.roads.get(logic.link("filepath"), readNetwork); err != nil {
			logic.fail("cannot read the road: %w", err)
		}
	}
	w.readEntities(root.child("Entities"))

	board := root.child("Storyboard").only("Init", "Story", "StopTrigger")
	setup := w.readInit(board.child("Init").child("Actions"))
	w.initialised = true
	for story := range board.children("Story") {
		w.readStory(story)
	}
	w.storyboard.stop = w.readTrigger(board, "StopTrigger")
	w.stopsOnSpeeds = board.within("StopTrigger").holds("RelativeSpeedCondition")
	for _, link := range w.links {
		link()
	}

	setup.run()
	if w.err == nil && !w.ego.present {
		board.child("Init").fail("Init gives %s no position", w.ego.name)
	}
	return w
}

// egoNames are what files call the car under test.
var egoNames = []string{"ego", "egovehicle", "ego_vehicle", "hero", "vut", "host"}

// readEntities reads the objects. The ego is the one with a telling name, or else
// the first with a controller, or else the first.
func (w *world) readEntities(e element) {
	e.child("ScenarioObject")
	w.ego = &object{}
	best := 0
	for s := range e.children("ScenarioObject") {
		o := w.readObject(s)
		if w.named[o.name] != nil {
			s.fail("two objects are named %q", o.name)
		} else if len(w.objects) == maxObjects {
			s.fail("a scenario may have %d objects", maxObjects)
		}
		w.named[o.name], w.objects = o, append(w.objects, o)

		rank := 1
		if slices.Contains(egoNames, strings.ToLower(o.name)) {
			rank = 3
		} else if o.controlled {
			rank = 2
		}
		if rank > best {
			w.ego, best = o, rank
		}
	}
}

// reference returns the object that the attribute entityRef names.
func (w *world) reference(e element) *object {
	name := e.text("entityRef")
	o := w.named[name]
	if o == nil {
		if o = (&object{}); w.err == nil {
			e.fail("no ScenarioObject is named %q%s", name, suggestion(name, w.named))
		}
	}
	w.referenced = append(w.referenced, o)
	return o
}

// variable returns the one that the attribute variableRef names.
func (w *world) variable(e element) *value {
	name := e.text("variableRef")
	if v := w.variables[name]; v != nil {
		return v
	}
	e.fail("no variable %s is declared%s", name, suggestion(name, w.variables))
	return &value{}
}

// count charges one piece against the limit.
func (w *world) count(e element) {
	if w.pieces++; w.pieces > maxPieces {
		e.fail("a storyboard may have %d elements, actions and conditions", maxPieces)
	}
}
