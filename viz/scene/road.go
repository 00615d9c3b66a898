package scene

import (
	"image/color"
	"math"
	"slices"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/internal/signal"
	"github.com/headway/headway/viz/palette"
)

// farthest is the gap, in m, past which the camera lets a lead go.
const farthest = 260.0

// A road is a strip of the frame in which cars drive to the right.
type road struct {
	rect
	lane     float64 // units, the width of a lane
	car      float64 // units, the length of a car
	bumper   float64 // x of the front of the last car, which stays in place
	perMetre float64 // units
	flanked  bool    // the lanes at the sides have traffic
}

// newRoad fits a queue of controlled cars, their lead, and gaps that add up to
// span, in m, into r.
func newRoad(r rect, cars int, span float64, flanked bool) road {
	const ends = 44 // units before the first car and behind the last
	w := road{rect: r, flanked: flanked, lane: min(0.62*r.H, 0.3*r.H+22, max(62, (r.H-20)/3), 110)}
	if flanked {
		w.lane = min(w.lane, max((r.H-44)/3, min(r.H/2.7, 40))) // with labels beyond the three, if there is room
	}
	w.car = min(w.lane*sim.DefaultLength/sim.LaneWidth, 0.5*r.W/float64(cars+1))
	w.bumper = r.X + ends + w.car
	w.perMetre = (r.W - 2*ends - float64(cars+1)*w.car) / span
	return w
}

// enlarged returns a length, in m, in the units of the scale of cars.
func (w road) enlarged(length float64) float64 { return length * w.car / sim.DefaultLength }

func (w road) sprite(size sim.Size, ink color.NRGBA) sprite {
	size = size.OrDefault()
	return sprite{length: w.enlarged(size.Length), width: w.enlarged(size.Width), shape: shapeOf(size), ink: ink}
}

// span returns the length of road, in m, that the camera shows for a queue. It
// looks both ways in time, so it has pulled back smoothly before it must.
func (f frame) span(queue ...*car) float64 {
	const (
		closest     = 32.0     // m
		nearby      = 70.0     // m; cars other than the lead show up to here
		grid        = 0.25     // s
		hold, relax = 2.5, 9.0 // s
	)
	need := func(time float64) (sum float64) {
		for _, c := range queue {
			row, seen := c.row(time), axis.Range{}
			if row.HasLead {
				if seen.Include(row.Lead.Gap); c == f.cars[0] && !f.platoon {
					seen.Include(max(row.GapToKeep, row.ShortestGap))
				}
			}
			for i := range row.Cars {
				if other := &row.Cars[i]; !f.platoon && other.Gap < farthest {
					seen.Include(other.Gap * ease(other.Gap, 2*nearby, nearby))
				}
			}
			sum += min(seen.Max, farthest)
		}
		return sum
	}
	span := closest
	first := math.Ceil((f.Time - relax) / grid)
	for i := range int(2*relax/grid) + 1 {
		time := (first + float64(i)) * grid
		span = max(span, closest+(need(time)-closest)*ease(math.Abs(time-f.Time), relax, hold))
	}
	return span
}

// surface paints the asphalt and its marks, under a car that has come some way, in m.
func (f frame) surface(w road, travelled float64) {
	const dash, period = 4.0, 12.0 // m
	f.Round(w.rect, corner, asphalt)
	thickness := max(1.5, w.lane/28)
	for _, side := range [...]float64{-1.5, 1.5} {
		if 3*w.lane+12 < w.H {
			f.Fill(box(w.X, w.Centre().Y+side*w.lane-thickness/2, w.W, thickness), paint)
		}
	}
	step := period * w.perMetre
	for step < 24 { // far out, fewer marks: a fine pattern would seem to run backwards
		step *= 2
	}
	first := w.X + math.Mod(w.bumper-w.X-travelled*w.perMetre, step) - step
	for i := range int(w.W/step) + 3 {
		for _, side := range [...]float64{-0.5, 0.5} {
			f.Fill(box(first+float64(i)*step, w.Centre().Y+side*w.lane-thickness/2, step*dash/period, thickness), paint)
		}
	}
}

// roadOf draws one controlled car, its traffic, and the gaps that matter to it.
func (f frame) roadOf(r rect, c *car, span float64) {
	defer f.Clip(r)()
	w, now := newRoad(r, 1, span, slices.ContainsFunc(f.cars, func(c *car) bool { return c.flanked })), c.at(f.Time)
	f.surface(w, now.Ego.Position)
	marks := w.marks(w.bumper, c, &now)
	f.zones(w, w.bumper, marks)
	if len(f.cars) <= 2 || c == f.cars[0] {
		f.labels(w, marks)
	}
	neighbours := f.neighbours(w, w.bumper, c, &now)
	f.traffic(neighbours)
	f.ego(w, w.bumper, c, &now)
	f.sensed(w, c, &now, neighbours)

	y, figures := w.Centre().Y, c.row(f.Time)
	switch room := min(now.Lead.Gap*w.perMetre, w.Right()-w.bumper); {
	case now.Contact != nil && now.Contact.Side:
		f.tag(w.bumper+w.car+24, y, strong.In(night), warning, "Contact with a car alongside or behind")
	case !now.HasLead:
	case now.Collision():
		closing := now.Ego.Speed - now.Lead.Speed
		if now.Contact != nil {
			closing = now.Contact.Speed
		}
		impact := "Collision at " + axis.Number(closing, 1) + " m/s"
		f.tag(w.bumper+w.car+24, y, strong.In(night), danger, impact)
	case room > 76:
		f.arrows(w.bumper+4, w.bumper+room-4, y)
		f.tag(w.bumper+room/2, y, strong.Aligned(canvas.Centre), night, axis.Number(figures.Lead.Gap, 1)+" m")
	}
}

// arrows spans two values of x, if that leaves room for a label between the heads.
func (f frame) arrows(left, right, y float64) {
	if right-left < 100 {
		return
	}
	f.Fill(box(left+2, y-0.75, right-left-4, 1.5), bright)
	f.Polygon([]point{pt(left, y), pt(left+9, y-4.5), pt(left+9, y+4.5)}, 0, bright)
	f.Polygon([]point{pt(right, y), pt(right-9, y-4.5), pt(right-9, y+4.5)}, 0, bright)
}

// queue draws part of a platoon, front car first, behind a car of some colour.
func (f frame) queue(r rect, cars []*car, slots int, span float64, front color.NRGBA) {
	defer f.Clip(r)()
	w := newRoad(r, slots, span, false)
	w.lane = min(w.lane, w.enlarged(sim.LaneWidth+0.75))
	bumper := w.bumper
	for i := len(cars) - 1; i >= 0; i-- {
		c, now := cars[i], cars[i].at(f.Time)
		if i == len(cars)-1 {
			f.surface(w, now.Ego.Position)
		}
		f.zones(w, bumper, w.marks(bumper, c, &now))
		if i == 0 && front == traffic {
			f.traffic(f.neighbours(w, bumper, c, &now))
		} else if i == 0 {
			now.Lead.Gap = max(0, now.Lead.Gap)
			f.car(w.place(bumper, now.EgoSize, now.Lead.AsCar(), front))
		}
		f.ego(w, bumper, c, &now)
		gap := max(0, now.Lead.Gap) * w.perMetre
		if y := w.Centre().Y; w.car > 30 && w.H > w.lane+60 {
			figures, style := c.row(f.Time), small.Aligned(canvas.Centre)
			f.Text(bumper-w.car/2, y-w.lane/2-16, style.In(c.ink), axis.Number(figures.Ego.Speed, 1)+" m/s")
			if now.HasLead {
				f.Text(bumper+gap/2, y+w.lane/2+16, style, axis.Number(figures.Lead.Gap, 0)+" m")
			}
		}
		bumper += gap + w.car
	}
}

func (f frame) ego(w road, bumper float64, c *car, now *sim.Row) {
	s := w.sprite(now.EgoSize, c.ink)
	s.at, s.accel, s.stopped = pt(bumper-s.length/2, w.Centre().Y), now.Ego.Accel, now.Ego.Speed == 0
	f.car(s)
	if now.Collision() {
		f.burst(pt(bumper, s.at.Y), 0.36*w.car)
	} else if now.Contact != nil {
		other, _ := now.Car(now.Contact.ID)
		to := w.place(bumper, now.EgoSize, other, traffic).at
		near := func(from, to, reach float64) float64 { return from + min(max(to-from, -reach), reach) }
		f.burst(pt(near(s.at.X, to.X, s.length/2), near(s.at.Y, to.Y, s.width/2)), 0.24*w.car)
	}
}

// A mark is a distance ahead of a car that is shown on the road.
type mark struct {
	label string
	gap   float64 // m
	x     float64
	side  float64 // of its label: −1 above, 1 below
	ink   color.NRGBA
}

// marks returns the gap to keep, if the trace has it, and the closest safe gap.
func (w road) marks(bumper float64, c *car, now *sim.Row) []mark {
	if !now.HasLead || now.Collision() {
		return nil
	}
	marks := []mark{
		{label: "gap to keep", gap: now.GapToKeep, side: 1, ink: safe},
		{label: "closest safe gap", gap: c.safeGap(now), side: -1, ink: danger},
	}
	if signal.ShieldDecidesGap(now) {
		marks[0].label, marks[0].gap, marks[0].ink = "the shield allows no less than", now.ShortestGap, warning
	}
	for i := range marks {
		marks[i].x = bumper + marks[i].gap*w.perMetre
	}
	return slices.DeleteFunc(marks, func(m mark) bool { return !finite.Is(m.gap) })
}

// zones tints the lane from a bumper to each mark.
func (f frame) zones(w road, bumper float64, marks []mark) {
	top, height := w.Centre().Y-0.42*w.lane, 0.84*w.lane
	for _, m := range marks {
		f.Fill(box(bumper, top, m.x-bumper, height), palette.Mix(asphalt, m.ink, 0.21-0.07*m.side))
	}
	for _, m := range marks {
		f.Fill(box(m.x-1.25, top, 2.5, height), m.ink)
	}
}

// labels names the marks, if the road has room beside the lane.
func (f frame) labels(w road, marks []mark) {
	from, to := 0.42*w.lane, min(0.5*w.lane+20, w.H/2-13) // from the middle of the lane
	if w.flanked {
		to = w.H/2 - 13
	}
	if to < from+11 || w.flanked && to < 1.5*w.lane {
		return
	}
	for _, m := range marks {
		f.Fill(box(m.x-1.25, w.Centre().Y+min(m.side*from, m.side*to), 2.5, to-from), m.ink)
		style, label := small.In(night).Aligned(canvas.Centre), m.label+" "+axis.Number(m.gap, 0)+" m"
		half := f.Width(style, label)/2 + 14
		f.tag(min(max(m.x, w.X+half), w.Right()-half), w.Centre().Y+m.side*to, style, m.ink, label)
	}
}
