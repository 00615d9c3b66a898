package scene

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/headway/headway/sim"
)

// An appearance is an unbroken run of rows that have one car in their traffic.
type appearance struct{ id, first, last int }

func findAppearances(trace sim.Trace) (all []appearance) {
	latest := map[int]int{} // of each car, its place in all
	var room [1]sim.Car
	for i := range trace {
		for _, other := range trace[i].AllCars(room[:0]) {
			if k, ok := latest[other.ID]; ok && all[k].last == i-1 {
				all[k].last = i
			} else {
				latest[other.ID], all = len(all), append(all, appearance{other.ID, i, i})
			}
		}
	}
	return all
}

// place returns the sprite of a car that is placed relative to a bumper.
//
// Gaps ahead of the ego and behind it are to the road's scale, and whatever is
// alongside it to the larger scale of cars. So two touch on the screen when they do.
func (w road) place(bumper float64, ego sim.Size, other sim.Car, ink color.NRGBA) sprite {
	size := other.OrDefault()
	alongside := min(max(other.Gap, -ego.OrDefault().Length-size.Length), 0)
	s := w.sprite(size, ink)
	s.at = pt(bumper+w.enlarged(alongside)+(other.Gap-alongside)*w.perMetre+s.length/2, w.Centre().Y-other.Lateral/sim.LaneWidth*w.lane)
	s.accel, s.stopped = other.Accel, other.Speed == 0
	const steepest = 0.2 // rad; past it a car is crossing, and its box still faces along the road
	s.yaw = -min(max(math.Atan2(other.LateralSpeed, math.Abs(other.Speed)), -steepest), steepest) * ease(other.Speed, 0, 3)
	return s
}

// A neighbour is another car, as it is drawn in one frame.
type neighbour struct {
	sim.Car
	sprite sprite
	shift  float64 // units by which it is drawn ahead of its place
}

// neighbours returns the traffic around a controlled car, from the back.
func (f frame) neighbours(w road, bumper float64, c *car, now *sim.Row) (all []neighbour) {
	for _, a := range c.appearances {
		if now.Time > c.Trace[a.first].Time-linger && now.Time < c.Trace[a.last].Time+linger {
			if n, ok := f.neighbour(w, bumper, c, now, a); ok {
				all = append(all, n)
			}
		}
	}

	// Cars are longer than the scale would have them, so one that is nearly in
	// another's lane makes room for it.
	slices.SortStableFunc(all, func(a, b neighbour) int { return cmp.Compare(a.Gap, b.Gap) })
	for i := range all {
		n := &all[i]
		for _, behind := range all[:i] {
			if b, s := behind.sprite, &n.sprite; !behind.Ghost && !n.Ghost && n.Gap > 0 {
				near := ease(math.Abs(s.at.Y-b.at.Y), (s.width+b.width)/2+0.3*w.lane, (s.width+b.width)/2) * (1 - b.faded)
				push := near * max(0, b.at.X+(b.length+s.length)/2+0.25*w.car-s.at.X)
				s.at.X, n.shift = s.at.X+push, n.shift+push
			}
		}
	}
	return all
}

const (
	slide  = 1.1 // s from the lane's edge to the middle of either lane
	linger = 3.0 // s for which a lead shows before and after the trace has it
)

// neighbour returns the car of an appearance where it is now. A lead that comes from
// nowhere, or goes there, is given a change of lane, at a steady speed.
func (f frame) neighbour(w road, bumper float64, c *car, now *sim.Row, a appearance) (neighbour, bool) {
	leads := func(row int) bool { return c.Trace[row].HasLead && c.Trace[row].Lead.ID == a.id }
	since, until := math.Inf(1), math.Inf(1) // s since it came from nowhere, and until it goes there
	var cutsIn, cutsOut bool
	if a.first > 0 && leads(a.first) {
		since, cutsIn = now.Time-c.Trace[a.first].Time, c.Trace[a.first].CutIn(&c.Trace[a.first-1])
	}
	if a.last+1 < len(c.Trace) && leads(a.last) {
		until, cutsOut = c.Trace[a.last+1].Time-now.Time, !c.Trace[a.last+1].CutIn(&c.Trace[a.last])
	}

	row := c.index(now.Time)
	nearest := min(max(row, a.first), a.last)
	if row < a.first && math.IsInf(since, 0) || row > a.last && math.IsInf(until, 0) {
		return neighbour{}, false
	}
	other := coast(a.id, &c.Trace[nearest], now)
	if row == nearest && row < a.last {
		other = between(a.id, &c.Trace[row], &c.Trace[row+1], now.Time)
	} else if row != nearest {
		other.Accel, other.Hidden = 0, false
	}
	if now.Collision() && other.ID == now.Lead.ID {
		other.Gap = 0
	}

	s := w.place(bumper, now.EgoSize, other, traffic)
	s.faded = ease(-min(since, until), linger-1.2, linger)
	// It comes from the left lane, and leaves for the right one.
	offset := func(later float64) (lanes float64) {
		if f.Live { // nothing is known ahead, so most of the move comes after
			later -= 0.6 * slide
		}
		if cutsIn {
			lanes -= ease(since+later, slide, -slide)
		}
		if cutsOut {
			lanes += ease(until-later, slide, -slide)
		}
		return lanes
	}
	s.at.Y += offset(0) * w.lane
	s.yaw += offset(0.1) - offset(-0.1)
	return neighbour{Car: other, sprite: s}, true
}

// coast returns a car of a row as the ego would see it now, had it held its speed.
func coast(id int, from, now *sim.Row) sim.Car {
	other, _ := from.Car(id)
	other.Gap += other.Speed*(now.Time-from.Time) - (now.Ego.Position - from.Ego.Position)
	return other
}

// between returns a car of two successive rows at a time between them.
func between(id int, row, next *sim.Row, time float64) sim.Car {
	other, _ := row.Car(id)
	to, _ := next.Car(id)
	share := max(0, time-row.Time) / (next.Time - row.Time)
	other.Gap += share * (to.Gap - other.Gap)
	other.Lateral += share * (to.Lateral - other.Lateral)
	return other
}

// traffic draws the real cars among the neighbours.
func (f frame) traffic(neighbours []neighbour) {
	for _, n := range neighbours {
		if !n.Ghost {
			f.car(n.sprite)
		}
	}
}
