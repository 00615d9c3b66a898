package openscenario

import "math"

// A point lies along the road and to the left of its lane 0, in m.
type point struct{ s, t float64 }

// position reads a Position. One that is relative to an object is found anew at each call.
func (w *world) position(holder element) func() point {
	e := holder.choice()
	fixed := func(p point) func() point { return func() point { return p } }
	defer func() { w.checkOrientation(e) }() // once the road is known

	switch e.name {
	case "LanePosition":
		w.enter(e, e.text("roadId"))
		return fixed(point{e.number("s"), w.laneCentre(e, e.integer("laneId")) + e.numberOr("offset", 0)})
	case "RoadPosition":
		w.enter(e, e.text("roadId"))
		return fixed(w.roadPoint(e, e.number("s"), e.number("t")))
	case "WorldPosition":
		w.enterOnlyRoad(e)
		d := w.rotate(e, e.number("x")-w.road.x, e.number("y")-w.road.y)
		w.checkHeading(e, true)
		return fixed(w.roadPoint(e, d.s, d.t))
	case "RelativeLanePosition":
		from, lanes, offset := w.reference(e), e.integer("dLane"), e.numberOr("offset", 0)
		ds := e.numberOr("dsLane", 0)
		if !e.has("dsLane") {
			ds = e.number("ds")
		}
		return func() point { return point{from.Position + ds, w.laneBeside(e, from, lanes) + offset} }
	case "RelativeRoadPosition":
		return w.reference(e).plus(point{e.number("ds"), e.number("dt")})
	case "RelativeObjectPosition":
		return w.reference(e).plus(point{e.number("dx"), e.number("dy")})
	case "RelativeWorldPosition":
		w.enterOnlyRoad(e)
		return w.reference(e).plus(w.rotate(e, e.number("dx"), e.number("dy")))
	}
	e.refuse()
	return fixed(point{})
}

func (o *object) plus(d point) func() point {
	return func() point { return point{o.Position + d.s, o.t + d.t} }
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
	sin, cos := math.Sincos(w.road.heading)
	return point{x*cos + y*sin, y*cos - x*sin}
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

func (w *world) checkOrientation(position element) {
	if e, ok := position.only("Orientation").optional("Orientation"); ok {
		w.checkHeading(e, e.option("type", "relative", "absolute") == "absolute")
	}
}

// checkHeading refuses an object that does not face along the road.
func (w *world) checkHeading(e element, absolute bool) {
	const slight = 0.02 // rad
	heading := e.numberOr("h", 0)
	if absolute {
		w.rotate(e, 0, 0)
		heading -= w.road.heading
	}
	if heading = math.Remainder(heading, 2*math.Pi); math.Abs(heading) > slight {
		e.fail("%s at %.0f° to the road is not supported: all objects face along it", e.name, heading*180/math.Pi)
	}
}
