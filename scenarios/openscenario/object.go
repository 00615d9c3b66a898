package openscenario

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// topSpeed bounds the speed of every object, in m/s.
const topSpeed = 150

// An object is a box that faces along the road. Its Position is the s of its origin.
type object struct {
	name string
	kind string // Vehicle, Pedestrian or MiscObject
	box
	maxSpeed, maxAccel, maxBraking float64 // m/s and m/s², for followingMode="follow"

	present bool
	vehicle.State
	t             float64 // m
	travelled     float64 // m
	restingSince  float64 // s; NaN while it moves
	along, across *motion // what moves it; nil to hold its speed, or its t

	id   int // changes at each jump, which makes it another car to the shield
	side side
}

// A box gives the sides of an object from its origin, in m. Rear and right are usually negative.
type box struct{ rear, front, right, left float64 }

// A side says where an object is from the ego.
type side uint8

const (
	outOfPath side = iota
	ahead
	behind
)

// readObject reads a ScenarioObject.
func (w *world) readObject(e element) *object {
	o := &object{name: e.text("name"), maxSpeed: topSpeed, maxAccel: largest, maxBraking: largest, restingSince: math.NaN()}
	for child := range e.children() {
		if child.name == "ObjectController" { // it does nothing until an action activates it
			continue
		}
		entity := w.resolve(child, "Vehicle", "Pedestrian", "MiscObject")
		o.kind = entity.name
		bounds := entity.child("BoundingBox")
		centre, size := bounds.child("Center"), bounds.child("Dimensions")
		x, y, length, width := centre.number("x"), centre.number("y"), size.size("length"), size.size("width")
		o.box = box{x - length/2, x + length/2, y - width/2, y + width/2}
		if p, ok := entity.optional("Performance"); ok {
			o.maxSpeed, o.maxAccel, o.maxBraking = p.size("maxSpeed"), p.size("maxAcceleration"), p.size("maxDeceleration")
		}
		for hitched := range entity.within("Trailer").children() {
			if !hitched.has("entityRef") || hitched.text("entityRef") != "" { // catalogs leave the name empty for none
				hitched.fail("Trailer is not supported")
			}
		}
	}
	if o.kind == "" {
		e.fail("%s is no Vehicle, Pedestrian or MiscObject", o.name)
	}
	return o
}

// gapTo returns the distance from the object's front to the rear of another, in m.
func (o *object) gapTo(other *object) float64 {
	return other.Position + other.rear - o.Position - o.front
}

// clearance returns the room between the sides of two objects, in m. It is negative if their paths overlap.
func (o *object) clearance(other *object) float64 {
	return max(other.t+other.right-o.t-o.left, o.t+o.right-other.t-other.left)
}

// distance returns how far apart two objects are, along the road and across it:
// their boxes if freespace, or else their origins. Neither is ever negative.
func (o *object) distance(other *object, freespace bool) (along, across float64) {
	if freespace {
		return max(0, o.gapTo(other), other.gapTo(o)), max(0, o.clearance(other))
	}
	return math.Abs(other.Position - o.Position), math.Abs(other.t - o.t)
}

// jump puts the object at a point.
func (w *world) jump(o *object, to point) {
	w.jumps++
	o.present, o.Position, o.t, o.id, o.side = true, to.s, to.t, w.jumps, outOfPath
}

// advance moves the object on by dt. The ego's own motion along the road is not the scenario's.
func (o *object) advance(dt float64) {
	from := o.Position
	if o.along != nil && o.along.advance != nil {
		o.along.advance(dt)
	} else {
		o.State = o.Hold(dt)
	}
	o.travelled += o.Position - from
}

// update lets the object's motions act on the state of the world at a time.
func (o *object) update(time float64) {
	if o.along != nil && !o.along.update() {
		o.along.state, o.along, o.Accel = complete, nil, 0
	}
	if o.across != nil && !o.across.update() {
		o.across.state, o.across = complete, nil
	}
	const crawl = 0.01 // m/s
	if o.Speed > crawl {
		o.restingSince = math.NaN()
	} else if math.IsNaN(o.restingSince) {
		o.restingSince = time
	}
}
