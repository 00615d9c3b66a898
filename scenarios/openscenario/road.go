package openscenario

import "math"

// A network is the roads of an OpenDRIVE file, by id.
type network map[string]*road

// A road is straightened: s runs along its reference line and t to the left of it.
type road struct {
	id string
	// widths holds those of the lanes that keep one width all along the road, in m.
	widths map[int]float64
	// shift is the t of lane 0, in m, or NaN if it varies.
	shift float64
	// keepLeft says that traffic goes up the road in its left lanes.
	keepLeft bool
	// linked says that another road or a junction lies before its start.
	linked bool
	// straight says that the reference line leaves x, y at the heading, and never bends.
	straight      bool
	x, y, heading float64 // m, m, rad
}

// openGround stands in where a scenario has no road file.
var openGround = &road{straight: true}

func readNetwork(path string) (network, error) {
	root, err := readXML(path, "OpenDRIVE")
	if err != nil {
		return nil, err
	}
	roads, e := network{}, element{root, newScope()}
	for r := range e.children("road") {
		roads[r.text("id")] = readRoad(r)
	}
	return roads, e.err
}

func readRoad(e element) *road {
	r := &road{id: e.text("id"), widths: map[int]float64{}, straight: true}
	r.keepLeft = e.has("rule") && e.text("rule") == "LHT"
	_, r.linked = e.within("link").optional("predecessor")
	first := e.child("planView").child("geometry")
	r.x, r.y, r.heading = first.number("x"), first.number("y"), first.number("hdg")
	for g := range e.within("planView").children("geometry") {
		_, line := g.optional("line")
		r.straight = r.straight && line && math.Abs(g.number("hdg")-r.heading) < rounding
	}

	lanes := e.child("lanes")
	if _, ok := lanes.optional("laneOffset"); ok {
		r.shift = constant(lanes, "laneOffset")
	}
	sections, seen := 0, map[int]int{}
	for section := range lanes.children("laneSection") {
		sections++
		for side := range section.children("left", "right") {
			for lane := range side.children("lane") {
				id, width := lane.integer("id"), constant(lane, "width")
				if seen[id] == 0 || width == r.widths[id] {
					r.widths[id] = width
					seen[id]++
				}
			}
		}
	}
	for id, width := range r.widths {
		if seen[id] != sections || math.IsNaN(width) {
			delete(r.widths, id)
		}
	}
	return r
}

// constant returns the value of the cubic polynomials of a name, or NaN unless they have just one.
func constant(e element, name string) float64 {
	first, ok := e.optional(name)
	if !ok {
		return math.NaN()
	}
	a := first.number("a")
	for p := range e.children(name) {
		if p.number("a") != a || p.numberOr("b", 0) != 0 || p.numberOr("c", 0) != 0 || p.numberOr("d", 0) != 0 {
			return math.NaN()
		}
	}
	return a
}

// centre returns the middle of a lane, in m to the left of lane 0.
func (r *road) centre(lane int) (t float64, ok bool) {
	side := int(math.Copysign(1, float64(lane)))
	for id := side; ; id += side {
		width, ok := r.widths[id]
		if !ok {
			return 0, false
		}
		if id == lane {
			return float64(side) * (t + width/2), true
		}
		t += width
	}
}

// laneAt returns the lane that holds t, or the number after the last known one.
func (r *road) laneAt(t float64) int {
	side, edge := int(math.Copysign(1, t)), 0.0
	for id := side; ; id += side {
		width, ok := r.widths[id]
		if edge += width; !ok || math.Abs(t) <= edge {
			return id
		}
	}
}

// neighbour returns the lane that lies a number of lanes to the left. Lane 0 is only a line.
func neighbour(lane, left int) int {
	switch to := lane + left; {
	case lane < 0 && to >= 0:
		return to + 1
	case lane > 0 && to <= 0:
		return to - 1
	default:
		return to
	}
}
