package openscenario

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// topSpeed bounds the speed of every object, in m/s.
const topSpeed = 150

// slight is the angle to the road, in rad, under which an object is placed as if along it.
const slight = 0.02

// An object is a box on the road. Its State is along its own path, so its Position
// is the distance that it has travelled, and its Speed is never negative.
type object struct {
	name                           string
	kind                           string  // Vehicle, Pedestrian or MiscObject
	body                           box     // along its heading
	maxSpeed, maxAccel, maxBraking float64 // m/s and m/s², for followingMode="follow"
	// It has a controller of its own, which may override the actions on it.
	controlled, overrides bool

	present bool
	id      int // changes at each jump, which makes it another car to the shield
	pose
	box // along the road: the least that holds its body
	vehicle.State
	course        point   // how far it moves for each metre that it travels
	sideways      float64 // m/s, to the left, of a change of lane
	restingSince  float64 // s; NaN while it moves
	along, across *motion // what moves it; nil to hold its speed, or its course
}

// A box gives the sides of an object from its origin, in m. Rear and right are usually negative.
type box struct{ rear, front, right, left float64 }

// readObject reads a ScenarioObject.
func (w *world) readObject(e element) *object {
	o := &object{name: e.text("name"), maxSpeed: topSpeed, maxAccel: largest, maxBraking: largest, restingSince: math.NaN()}
	for child := range e.children() {
		if child.name == "ObjectController" {
			w.readController(child, o)
			continue
		}
		entity := w.resolve(child, "Vehicle", "Pedestrian", "MiscObject")
		o.kind = entity.name
		bounds := entity.child("BoundingBox")
		centre, size := bounds.child("Center"), bounds.child("Dimensions")
		x, y, length, width := centre.number("x"), centre.number("y"), size.size("length"), size.size("width")
		o.body = box{x - length/2, x + length/2, y - width/2, y + width/2}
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

// direction is 1 for an object that faces up the road, and −1 for one that faces down it.
func (o *object) direction() float64 { return math.Copysign(1, o.course.s) }

// isBehind says whether another object's origin lies ahead, as this one faces.
func (o *object) isBehind(other *object) bool { return o.direction()*(other.s-o.s) > 0 }

// velocity returns the object's along the road and across it, in m/s.
func (o *object) velocity() point {
	return point{o.Speed * o.course.s, o.Speed*o.course.t + o.sideways}
}

// gapTo returns the room from the object to another that lies in a direction from it, in m.
func (o *object) gapTo(other *object, direction float64) float64 {
	if direction < 0 {
		o, other = other, o
	}
	return other.s + other.rear - o.s - o.front
}

// clearance returns the room between the sides of two objects, in m. It is negative if their paths overlap.
func (o *object) clearance(other *object) float64 {
	return max(other.t+other.right-o.t-o.left, o.t+o.right-other.t-other.left)
}

// distance returns how far apart two objects are, along the road and across it:
// their boxes if freespace, or else their origins. Neither is ever negative.
func (o *object) distance(other *object, freespace bool) (along, across float64) {
	if freespace {
		return max(0, o.gapTo(other, 1), o.gapTo(other, -1)), max(0, o.clearance(other))
	}
	return math.Abs(other.s - o.s), math.Abs(other.t - o.t)
}

// turn gives the object a heading, or that of the road if it is within an angle of
// that. It will follow its lane, unless it faces more across the road than along it.
func (o *object) turn(heading, within float64) {
	sin, cos := math.Sincos(heading)
	if o.course = (point{cos, sin}); math.Abs(sin) <= math.Abs(cos) {
		o.course = point{math.Copysign(1, cos), 0}
	}
	if math.Abs(sin) <= math.Sin(within) {
		sin, cos = 0, math.Copysign(1, cos)
	}
	b := &o.body
	x, y, halfLength, halfWidth := (b.front+b.rear)/2, (b.left+b.right)/2, (b.front-b.rear)/2, (b.left-b.right)/2
	centre := point{x, y}.rotated(sin, cos)
	along, across := halfLength*math.Abs(cos)+halfWidth*math.Abs(sin), halfLength*math.Abs(sin)+halfWidth*math.Abs(cos)
	o.heading, o.box = math.Atan2(sin, cos), box{centre.s - along, centre.s + along, centre.t - across, centre.t + across}
}

// remove takes the object off the road.
func (w *world) remove(o *object) {
	if o.present && o != w.ego && w.time > 0 {
		w.departed = append(w.departed, *o)
	}
	o.present = false
}

// jump puts the object in a pose.
func (w *world) jump(o *object, to pose) {
	w.remove(o)
	w.jumps++
	o.present, o.point, o.id = true, to.point, w.jumps
	o.turn(to.heading, slight)
}

// advance moves the object on by dt. The ego's own motion along the road is not the scenario's.
func (o *object) advance(dt float64) {
	from := o.Position
	if o.along != nil && o.along.advance != nil {
		o.along.advance(dt)
	} else {
		o.State = o.Hold(dt)
	}
	o.travel(o.Position - from)
}

func (o *object) travel(distance float64) {
	o.s, o.t = o.s+distance*o.course.s, o.t+distance*o.course.t
}

// backdate changes the object's motion along its path as of the instant, within
// the last step, at which the present trigger fired.
func (w *world) backdate(o *object, change func()) {
	if w.late == 0 || !o.present {
		change()
		return
	}
	then := max(0, o.Speed-o.Accel*w.late)
	since := (then + o.Speed) / 2 * w.late
	o.Position, o.Speed = o.Position-since, then
	o.travel(-since)
	change()
	o.advance(w.late)
	o.update(w.time)
}

// update lets the object's motions act on the state of the world at a time.
func (o *object) update(time float64) {
	if o.along != nil && !o.along.update() {
		o.along.state, o.along, o.Accel = complete, nil, 0
	}
	if o.across != nil && !o.across.update() {
		o.across.state, o.across, o.sideways = complete, nil, 0
	}
	const crawl = 0.01 // m/s
	if o.Speed > crawl {
		o.restingSince = math.NaN()
	} else if math.IsNaN(o.restingSince) {
		o.restingSince = time
	}
}
