package openscenario

import "math"

// A point lies along the road and to the left of its lane 0, in m.
type point struct{ s, t float64 }

func (p point) plus(d point) point  { return point{p.s + d.s, p.t + d.t} }
func (p point) minus(d point) point { return point{p.s - d.s, p.t - d.t} }
func (p point) length() float64     { return math.Hypot(p.s, p.t) }

func (p point) rotated(sin, cos float64) point { return point{p.s*cos - p.t*sin, p.s*sin + p.t*cos} }

// A pose is a point and a heading, in rad to the left of the road's own.
type pose struct {
	point
	heading float64
}

// position reads a Position. One that is relative to an object is found anew at each call.
func (w *world) position(holder element) func() pose {
	e := holder.choice()
	place := w.place(e)
	orientation, ok := e.only("Orientation").optional("Orientation")
	if !ok {
		return place
	}
	h, absolute := orientation.numberOr("h", 0), orientation.option("type", "relative", "absolute") == "absolute"
	if absolute {
		w.rotate(orientation, 0, 0)
		return func() pose { return pose{place().point, h - w.road.heading} }
	}
	return func() pose {
		p := place()
		return pose{p.point, p.heading + h}
	}
}

// place reads a position, with the heading that a relative Orientation starts from.
// Those are esmini's, for which most files are written: a LanePosition faces the
// way that its lane's traffic goes, where ASAM's text has it face along the road.
func (w *world) place(e element) func() pose {
	fixed := func(p point, heading float64) func() pose { return func() pose { return pose{p, heading} } }
	facing := func(direction float64) float64 { return math.Pi * truth(direction < 0) }

	switch e.name {
	case "LanePosition":
		w.enter(e, e.text("roadId"))
		lane := e.integer("laneId")
		w.turnedRound = w.turnedRound || w.flow(lane) < 0
		return fixed(point{e.number("s"), w.laneCentre(e, lane) + e.numberOr("offset", 0)}, facing(w.flow(lane)))
	case "RoadPosition":
		w.enter(e, e.text("roadId"))
		return fixed(w.roadPoint(e, e.number("s"), e.number("t")), 0)
	case "WorldPosition":
		w.enterOnlyRoad(e)
		d := w.rotate(e, e.number("x")-w.road.x, e.number("y")-w.road.y)
		return fixed(w.roadPoint(e, d.s, d.t), e.numberOr("h", 0)-w.road.heading)
	case "RelativeLanePosition":
		from, lanes, offset := w.reference(e), e.integer("dLane"), e.numberOr("offset", 0)
		if !e.has("dsLane") {
			ds := e.number("ds")
			return func() pose { return pose{point: point{from.s + ds, w.laneBeside(e, from, lanes) + offset}} }
		}
		ds := e.number("dsLane")
		return func() pose {
			flow := w.flow(w.road.laneAt(from.t))
			t := w.laneBeside(e, from, int(flow)*lanes) + flow*offset
			return pose{point{from.s + flow*ds, t}, facing(w.flow(w.road.laneAt(t)))}
		}
	case "RelativeRoadPosition":
		from, d := w.reference(e), point{e.number("ds"), e.number("dt")}
		return func() pose { return pose{point: from.plus(d)} }
	case "RelativeObjectPosition":
		from, d := w.reference(e), point{e.number("dx"), e.number("dy")}
		return func() pose { return pose{from.plus(d.rotated(math.Sincos(from.heading))), from.heading} }
	case "RelativeWorldPosition":
		w.enterOnlyRoad(e)
		from, d := w.reference(e), w.rotate(e, e.number("dx"), e.number("dy"))
		return func() pose { return pose{from.plus(d), from.heading} }
	}
	e.refuse()
	return fixed(point{}, 0)
}

// flow is 1 for a lane whose traffic goes up the road, and −1 for one whose traffic comes down it.
func (w *world) flow(lane int) float64 {
	if !w.oneWay && (lane > 0) != w.road.keepLeft {
		return -1
	}
	return 1
}

// enter settles on the scenario's one road.
func (w *world) enter(e element, id string) {
	switch r := w.network[id]; {
	case w.network == nil:
		e.fail("%s needs a road, but RoadNetwork has no LogicFile", e.name)
	case r == nil:
		e.fail("the road file has no road %q", id)
	case w.road != openGround && w.road != r:
		e.fail("%s on a second road is not supported: this is road %q, and another position is on road %q", e.name, id, w.road.id)
	default:
		w.road = r
	}
}

// enterOnlyRoad settles on a road for world coordinates, which name none.
func (w *world) enterOnlyRoad(e element) {
	if len(w.network) > 1 {
		e.fail("%s is not supported where there are several roads; use LanePosition", e.name)
		return
	}
	for id := range w.network {
		w.enter(e, id)
	}
}

// rotate turns a vector from the world's axes to the road's.
func (w *world) rotate(e element, x, y float64) point {
	if !w.road.straight {
		e.fail("%s is not supported on a road that bends; use LanePosition", e.name)
	}
	return point{x, y}.rotated(math.Sincos(-w.road.heading))
}

func (w *world) roadPoint(e element, s, t float64) point {
	if math.IsNaN(w.road.shift) {
		e.fail("%s is not supported on a road whose laneOffset varies; use LanePosition", e.name)
		return point{}
	}
	return point{s, t - w.road.shift}
}

func (w *world) laneCentre(e element, lane int) float64 {
	t, ok := w.road.centre(lane)
	if !ok {
		e.fail("%s needs lane %d, which the road lacks, or which varies in width or lies outside one that does", e.name, lane)
	}
	return t
}

// laneBeside returns the middle of the lane that lies a number of lanes to the left of an object's.
func (w *world) laneBeside(e element, o *object, left int) float64 {
	return w.laneCentre(e, neighbour(w.road.laneAt(o.t), left))
}
