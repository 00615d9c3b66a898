package falsify

import (
	"slices"

	"github.com/headway/headway/sim"
)

// An attack is a plan for the traffic, whose numbers the search varies.
type attack struct {
	speed, setSpeed, timeGap float64
	lead                     entrant
	// other is a second car, if lane is not absent.
	other entrant
	lane  lane
	moves []move
}

// A lane is where an attack's second car starts.
type lane int

const (
	absent lane = iota
	sameLane
	nextLane
)

// An entrant is a car as it enters the traffic.
type entrant struct {
	speed float64 // m/s
	spare float64 // m beyond the least gap that is fair to the ego, or about that
}

// A move is one event of an attack.
type move struct {
	kind
	wait     float64 // s after the move before it
	accel    float64 // m/s², of the car that it acts on
	sideways float64 // m/s
	entrant
}

// isOthers says that the move is the second car's.
func (m move) isOthers() bool { return m.kind == otherAccel || m.kind == moveIn }

type kind int

const (
	leadAccel  kind = iota // the lead changes its acceleration
	otherAccel             // the second car does
	newLead                // a car takes the lead's place, and may brake at once
	moveIn                 // the second car moves into the ego's lane
	moveOut                // the lead moves out of it
)

// shapes are the kinds of attack that trials take in turn. A new lead may rightly
// leave less room than any braking does, and would hide it, so the first have none.
var shapes = []struct {
	lane  lane
	moves []kind
}{
	{absent, []kind{leadAccel, leadAccel}},
	{absent, []kind{leadAccel, leadAccel, leadAccel, leadAccel}},
	{absent, []kind{leadAccel, newLead, leadAccel}},
	{absent, []kind{newLead, leadAccel, leadAccel, leadAccel, newLead}},
	{nextLane, []kind{otherAccel, moveIn, otherAccel, otherAccel}},
	{sameLane, []kind{otherAccel, leadAccel, moveOut, otherAccel}},
}

func newAttack(trial int) attack {
	shape := shapes[trial%len(shapes)]
	a := attack{lane: shape.lane}
	for _, k := range shape.moves {
		a.moves = append(a.moves, move{kind: k})
	}
	return a
}

// A variable is one number of an attack, and its range.
type variable struct {
	value  *float64
	lo, hi float64
}

func (a *attack) variables(r *rules) []variable {
	const fastest, hardestThrottle = 45, 4 // m/s, m/s²
	top := min(fastest, r.topSpeed)
	variables := []variable{
		{&a.speed, 0, top}, {&a.setSpeed, min(5, top), top}, {&a.timeGap, sim.MinTimeGap, sim.MaxTimeGap},
		{&a.lead.speed, 0, fastest}, {&a.lead.spare, 0, 100},
	}
	if a.lane != absent {
		variables = append(variables, variable{&a.other.speed, 0, fastest}, variable{&a.other.spare, 0, 100})
	}
	for i := range a.moves {
		m := &a.moves[i]
		switch variables = append(variables, variable{&m.wait, 0.1, 12}); m.kind {
		case leadAccel, otherAccel:
			variables = append(variables, variable{&m.accel, -r.leadBraking, hardestThrottle})
		case newLead:
			variables = append(variables, variable{&m.speed, 0, fastest}, variable{&m.spare, -3, 30}, variable{&m.accel, -r.cutInBraking, 0})
		case moveIn, moveOut:
			variables = append(variables, variable{&m.sideways, 0.2, 3})
		}
	}
	return variables
}

func (a attack) clone() attack {
	a.moves = slices.Clone(a.moves)
	return a
}

// without returns the attack less move i. The moves after it can keep their times.
func (a attack) without(i int, keepTimes bool) attack {
	a = a.clone()
	if keepTimes && i+1 < len(a.moves) {
		a.moves[i+1].wait += a.moves[i].wait
	}
	a.moves = slices.Delete(a.moves, i, i+1)
	return a
}
