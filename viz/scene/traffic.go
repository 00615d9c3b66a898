package scene

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"sort"

	"github.com/headway/headway/sim"
)

func (w road) lead(bumper float64, lead sim.Lead, ink color.NRGBA) sprite {
	return sprite{
		at:     pt(bumper+max(0, lead.Gap)*w.perMetre+w.car/2, w.Centre().Y),
		length: w.car, ink: ink, accel: lead.Accel, stopped: lead.Speed == 0,
	}
}

const (
	slide  = 1.1 // s from the lane's edge to the middle of either lane
	linger = 3.0 // s for which a car shows before and after it leads
)

// leads draws the lead, and the cars that have just been or are about to be it.
// A trace knows a car only while it leads; before and after, it holds its speed.
func (f frame) leads(w road, bumper float64, c *car, now *sim.Row) {
	// The changes cut the trace into stretches, each with one lead or none.
	stretch := func(time float64) int { return sort.SearchInts(c.changes, c.index(time)+1) }
	var sprites []sprite
	for k := stretch(now.Time - linger); k <= stretch(now.Time+linger); k++ {
		first, last := 0, len(c.Trace)-1
		if k > 0 {
			first = c.changes[k-1]
		}
		if k < len(c.changes) {
			last = c.changes[k] - 1
		}
		if c.Trace[first].HasLead {
			sprites = append(sprites, f.passing(w, bumper, c, now, first, last))
		}
	}

	// Cars are longer than the scale would have them, so one that is nearly in
	// another's lane makes room for it.
	slices.SortStableFunc(sprites, func(a, b sprite) int { return cmp.Compare(a.at.X, b.at.X) })
	for i := range sprites {
		s := &sprites[i]
		if i > 0 {
			behind := sprites[i-1]
			near := ease(math.Abs(s.at.Y-behind.at.Y), w.lane, 0.6*w.lane) * (1 - behind.faded)
			s.at.X += near * max(0, behind.at.X+1.25*w.car-s.at.X)
		}
		f.car(*s)
	}
}

// passing returns the car that leads from one row to another, where it is now.
func (f frame) passing(w road, bumper float64, c *car, now *sim.Row, first, last int) sprite {
	since, until := math.Inf(1), math.Inf(1) // s since it became the lead, and until it stops
	var cutsIn, cutsOut bool
	if first > 0 {
		since, cutsIn = now.Time-c.Trace[first].Time, c.Trace[first].CutIn(&c.Trace[first-1])
	}
	if last+1 < len(c.Trace) {
		until, cutsOut = c.Trace[last+1].Time-now.Time, !c.Trace[last+1].CutIn(&c.Trace[last])
	}

	lead := now.Lead
	if since < -instant {
		lead = coast(&c.Trace[first], now)
	} else if until <= instant {
		lead = coast(&c.Trace[last], now)
	}
	s := w.lead(bumper, lead, traffic)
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
	s.yaw = offset(0.1) - offset(-0.1)
	if lead.Gap < 0 && (since < 0 || until < 0) { // alongside, in the next lane
		s.at.X += lead.Gap * w.perMetre
	}
	return s
}

// coast returns the lead of a row as the ego would see it now, had it held its speed.
func coast(from, now *sim.Row) sim.Lead {
	moved := from.Lead.Speed*(now.Time-from.Time) - (now.Ego.Position - from.Ego.Position)
	return sim.Lead{Gap: from.Lead.Gap + moved, Speed: from.Lead.Speed}
}
