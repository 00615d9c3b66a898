package openscenario

import "math"

// A motion is an action's hold on one object, along the road or across it.
type motion struct {
	// advance moves the object along the road. If nil, it holds its acceleration.
	advance func(dt float64)
	// update runs at the start and after each step, and returns false once the motion is over.
	update func() bool
	// endless marks a motion that holds a state instead of reaching one.
	endless bool
	// follows is the object, if any, by which it goes on steering.
	follows *object

	// overrun is how long before its last update it was over, in s.
	overrun float64

	state state    // running, complete, or stopped
	slot  **motion // the object's field that holds it
	owner *object
}

// begin gives the motion an object's slot, in place of any that has it.
func (w *world) begin(o *object, slot **motion, m *motion) *motion {
	if *slot != nil {
		(*slot).stop()
	}
	m.state, m.slot, m.owner, *slot = running, slot, o, m
	o.update(w.time)
	return m
}

// stop leaves the object at its present speed, or place across the road.
func (m *motion) stop() {
	if m.state != running {
		return
	}
	m.state, *m.slot = stopped, nil
	if o := m.owner; m.slot == &o.along {
		o.Accel = 0
	} else {
		o.sideways = 0
		o.turn(o.heading, slight)
	}
}

// stopIfOrphaned stops a motion, which may be nil, that needs an object which is not on the road.
func (m *motion) stopIfOrphaned() {
	if m != nil && (!m.owner.present || m.follows != nil && !m.follows.present) {
		m.stop()
	}
}

// A shape takes a quantity from 0 to 1 as x goes from 0 to 1.
type shape struct {
	value, slope, area  func(x float64) float64
	peakSlope, peakBend float64
}

var shapes = map[string]*shape{
	"step": nil,
	"linear": {
		value:     func(x float64) float64 { return x },
		slope:     func(float64) float64 { return 1 },
		area:      func(x float64) float64 { return x * x / 2 },
		peakSlope: 1,
	},
	"cubic": {
		value:     func(x float64) float64 { return x * x * (3 - 2*x) },
		slope:     func(x float64) float64 { return 6 * x * (1 - x) },
		area:      func(x float64) float64 { return x * x * x * (1 - x/2) },
		peakSlope: 1.5, peakBend: 6,
	},
	"sinusoidal": {
		value:     func(x float64) float64 { return (1 - math.Cos(math.Pi*x)) / 2 },
		slope:     func(x float64) float64 { return math.Sin(math.Pi*x) * math.Pi / 2 },
		area:      func(x float64) float64 { return (x - math.Sin(math.Pi*x)/math.Pi) / 2 },
		peakSlope: math.Pi / 2, peakBend: math.Pi * math.Pi / 2,
	},
}

func (e element) shape() *shape {
	return shapes[e.oneOf("dynamicsShape", "step", "linear", "cubic", "sinusoidal")]
}

// dynamics say how a quantity gets to its target.
type dynamics struct {
	*shape            // nil for a step
	dimension string  // time, distance or rate
	amount    float64 // s, m, or the peak change per s
	limited   bool    // by the vehicle's Performance
}

func (e element) dynamics() dynamics {
	d := dynamics{shape: e.shape(), limited: e.option("followingMode", "position", "follow") == "follow"}
	if d.shape == nil {
		return d
	}
	if d.dimension = e.oneOf("dynamicsDimension", "time", "distance", "rate"); d.dimension == "rate" {
		d.amount = math.Abs(e.number("value")) // the target gives the direction, whatever the rate's sign
	} else {
		d.amount = e.size("value")
	}
	return d
}

// span returns the time or distance that a change takes. A rate of 0 takes for ever.
func (d dynamics) span(change float64) float64 {
	switch {
	case d.shape == nil:
		return 0
	case d.dimension != "rate":
		return d.amount
	case math.Abs(change) <= rounding:
		return 0
	}
	return d.peakSlope * math.Abs(change) / d.amount
}

// changeSpeed takes an object from its present speed to a target.
func changeSpeed(o *object, target float64, d dynamics) *motion {
	from := o.State
	if d.limited {
		target = min(target, o.maxSpeed)
	}
	change := target - from.Speed
	duration := d.span(change)
	if d.dimension == "distance" { // each shape's mean is halfway
		duration = timeToCover(duration, (from.Speed+target)/2)
		if math.IsNaN(duration) { // at rest already
			duration = 0
		}
	}
	if d.limited {
		if d.shape == nil {
			d.shape = shapes["linear"]
		}
		limit := dynamics{shape: d.shape, dimension: "rate", amount: o.maxAccel}
		if change < 0 {
			limit.amount = o.maxBraking
		}
		duration = max(duration, limit.span(change))
	}
	if duration > largest {
		return &motion{update: func() bool { return true }, endless: true}
	}

	elapsed, covered := 0.0, 0.0
	m := &motion{}
	*m = motion{
		advance: func(dt float64) {
			elapsed += dt
			within := min(elapsed, duration)
			total := from.Speed*within + change*duration*d.area(within/duration) + target*(elapsed-within)
			o.Position, covered = o.Position+total-covered, total
		},
		update: func() bool {
			if elapsed >= duration-rounding {
				o.Speed, m.overrun = target, elapsed-duration
				return false
			}
			x := elapsed / duration
			o.Speed, o.Accel = max(0, from.Speed+change*d.value(x)), change/duration*d.slope(x)
			return true
		},
	}
	return m
}

// limitAccel returns the acceleration that is nearest to a wanted one, and keeps the
// object between rest and a top speed over the next step.
func (w *world) limitAccel(o *object, accel, top float64) float64 {
	return max(min(accel, (top-o.Speed)/w.step), -o.Speed/w.step)
}

// moveAcross begins to take an object from its t to a target, in a time or over a distance.
func (w *world) moveAcross(o *object, target float64, d dynamics) *motion {
	progress := func() (done, pace float64) { return w.time, 1 }
	if d.dimension == "distance" {
		progress = func() (float64, float64) { return o.Position, o.Speed }
	}
	now, pace := progress()
	from, start := o.t-o.sideways*w.late, now-pace*w.late
	span := d.span(target - from)
	if span == 0 && target != o.t && o.present {
		w.jump(o, pose{point{o.s, target}, o.heading})
	}
	m := &motion{endless: span > largest}
	m.update = func() bool {
		now, pace := progress()
		if past := now - start - span; past >= -rounding {
			if o.t = target; pace > 0 {
				m.overrun = past / pace
			}
			return false
		}
		x := max(0, now-start) / span
		o.t, o.sideways = from+(target-from)*d.value(x), (target-from)*d.slope(x)*pace/span
		return true
	}
	return w.begin(o, &o.across, m)
}
