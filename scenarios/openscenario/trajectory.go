package openscenario

import "math"

// A vertex is a corner of a polyline.
type vertex struct {
	point
	at float64 // s or m, from the start of the action or of the line
}

// followTrajectory reads a FollowTrajectoryAction along a polyline. With a Timing
// the line sets the object's speed. Without one, the object keeps its own.
func (w *world) followTrajectory(e element, o *object) effect {
	w.checkNotEgo(e, o, false)
	holder := e
	if ref, ok := e.optional("TrajectoryRef"); ok {
		holder = ref
	}
	source, ok := holder.optional("CatalogReference")
	if !ok {
		source = holder.child("Trajectory")
	}
	trajectory := w.resolve(source, "Trajectory")
	if trajectory.has("closed") && trajectory.boolean("closed") {
		trajectory.fail("a closed Trajectory is not supported")
	}
	line := trajectory.child("Shape").only("Polyline").choice()

	timing, timed := e.within("TimeReference").optional("Timing")
	skipped, absolute := e.numberOr("initialDistanceOffset", 0), timed && timing.oneOf("domainAbsoluteRelative", "relative", "absolute") == "absolute"
	if timed && skipped != 0 {
		e.fail("initialDistanceOffset with a Timing is not supported")
	}
	var places []func() pose
	var times []float64
	for v := range line.children("Vertex") {
		w.count(v)
		places = append(places, w.position(v.child("Position")))
		if timed {
			times = append(times, v.number("time")*timing.numberOr("scale", 1)+timing.numberOr("offset", 0))
			if n := len(times); n > 1 && times[n-1] < times[n-2]+rounding {
				v.fail("the time of each Vertex must be later than that of the one before")
			}
		}
	}
	if len(places) < 2 {
		line.fail("a Polyline needs two Vertex elements or more")
	}

	return func() *motion {
		corners := make([]vertex, len(places))
		for i, place := range places {
			if corners[i].point = place().point; timed {
				corners[i].at = times[i]
			} else if i > 0 {
				corners[i].at = corners[i-1].at + corners[i].minus(corners[i-1].point).length()
			}
		}
		origin := o.Position - o.Speed*w.late - skipped
		progress := func() float64 { return o.Position - origin }
		if timed {
			origin, progress = (w.time-w.late)*truth(!absolute), func() float64 { return w.time - origin }
			if o.along != nil {
				o.along.stop()
			}
		}
		const near = 0.1 // m
		if !o.present || corners[0].minus(o.point).length() > near || skipped != 0 || absolute {
			w.jump(o, places[0]())
		}
		return w.begin(o, &o.across, o.follow(corners, progress, timed))
	}
}

// follow moves the object along a polyline. Past its end, the object carries on as it last moved.
func (o *object) follow(corners []vertex, progress func() float64, timed bool) *motion {
	return &motion{update: func() bool {
		now := progress()
		for len(corners) > 2 && now >= corners[1].at {
			corners = corners[1:]
		}
		from, to := corners[0], corners[1]
		leg, span := to.minus(from.point), to.at-from.at
		over := now >= to.at-rounding || timed && o.along != nil // a SpeedAction has taken over
		if timed && o.along == nil {
			o.Speed = min(leg.length()/span, topSpeed) * truth(now >= from.at)
		}
		if o.point = from.point; leg.length() > 0 {
			share := max(0, now-from.at) / span
			o.point = point{from.s + share*leg.s, from.t + share*leg.t}
			if o.turn(math.Atan2(leg.t, leg.s), math.Pi/4); !over {
				o.course = point{leg.s / leg.length(), leg.t / leg.length()}
			}
		}
		return !over
	}}
}
