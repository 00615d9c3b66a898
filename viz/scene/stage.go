package scene

import (
	"math"
	"slices"
	"strconv"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/internal/signal"
)

// soloStage gives one car a wide road, over a row of instruments.
func (f frame) soloStage(r rect) {
	const kmh = 3.6 // per m/s
	c := f.cars[0]
	row := c.row(f.Time)
	street, dash := cutTop(r, r.H-128, gutter)
	f.roadOf(street, c, f.span(c))
	f.tag(street.X+12, street.Y+32, strong.In(c.ink), night, f.Fit(strong, c.Name, street.W/2))

	third := columns(dash, 3)[0].W
	figures, rest := cutLeft(dash, third)
	gauge, status := cutLeft(rest, rest.W-210)
	for _, p := range []rect{figures, gauge, status} {
		f.Round(p, corner, panel)
	}

	figure := func(r rect, label, why, value, unit, note string) {
		x, y := r.X+18, r.Centre().Y
		f.Text(f.Text(x, y-37, small, label)+8, y-37, small.In(warning), why)
		f.Text(f.Text(x, y, readout, value)+6, y+7, body.In(dim), unit)
		f.Text(x, y+37, small, note)
	}
	halves := columns(figures, 2)
	note := axis.Number(kmh*row.Ego.Speed, 0) + " km/h"
	if finite.Is(row.SetSpeed) && row.SetSpeed < 100 {
		note += ", set to " + axis.Number(kmh*row.SetSpeed, 0)
	}
	var whySpeed, whyGap string
	if signal.ShieldDecidesSpeed(row) {
		whySpeed = "held to sensor range"
	}
	if near := 0.25; signal.ShieldDecidesGap(row) && math.Abs(row.Lead.Gap/row.ShortestGap-1) < near {
		whyGap = "set by the shield"
	}
	figure(halves[0], "Speed", whySpeed, axis.Number(row.Ego.Speed, 1), "m/s", note)
	if row.HasLead {
		figure(halves[1], "Gap", whyGap, axis.Number(max(0, row.Lead.Gap), 1), "m", "lead at "+axis.Number(row.Lead.Speed, 1)+" m/s")
	} else {
		figure(halves[1], "Gap", "", "–", "", "no lead")
	}

	f.gaugeLegend(gauge.X+18, gauge.Centre().Y-37, gauge.Right()-18, c)
	f.gauge(box(gauge.X+24, gauge.Centre().Y-2, gauge.W-48, 24), c, true)

	x, y := status.X+18, status.Centre().Y
	if end := f.Text(x, y-37, small, "Shield"); row.Reason != safety.NoReason {
		f.Text(end, y-37, small, ": "+row.Reason.String())
	}
	f.mode(x, y-1, heading, c)
	f.guarantee(x, y+37, canvas.Left, c)
}

// sideBySideStage gives each car a road, with its gauge beside it. All share one scale.
func (f frame) sideBySideStage(r rect) {
	span := 0.0
	for _, c := range f.cars {
		span = max(span, f.span(c))
	}
	for i, strip := range rows(r, len(f.cars)) {
		c := f.cars[i]
		street, dash := cutLeft(strip, strip.W-columns(strip, 3)[0].W-gutter)
		f.roadOf(street, c, span)
		f.Round(dash, corner, panel)

		roomy := dash.H >= 135
		in := dash.Inset(16, max(0, (dash.H-150)/2))
		y := in.Y + min(25, 0.27*in.H)
		pill := small.In(night).Aligned(canvas.Right)
		pill.Bold = true
		f.guarantee(f.mode(in.Right(), y, pill, c)-10, y, canvas.Right, c)
		f.Text(in.X, y, strong.In(c.ink), f.Fit(strong, c.Name, in.W-232))
		bar := box(in.X+4, in.Y+0.62*in.H, in.W-8, min(20, 0.2*in.H))
		withScale := dash.H >= 100
		switch {
		case roomy:
			f.gaugeLegend(in.X, y+32, in.Right(), c)
		case withScale:
			if bar.Y -= 8; i == 0 { // the roads below have the scale
				f.gaugeLegend(in.X, bar.Bottom()+16, in.Right(), c)
				withScale = false
			}
		}
		f.gauge(bar, c, withScale)
	}
}

// platoonStage shows every car, on as many roads as that takes, over a gauge for each.
func (f frame) platoonStage(r rect) {
	const perRoad, mostRoads = 12, 4
	streets, dash := cutTop(r, r.H-128, gutter)
	roads := min((len(f.cars)+perRoad-1)/perRoad, mostRoads)
	slots := (len(f.cars) + roads - 1) / roads
	queues := slices.Collect(slices.Chunk(f.cars, slots))
	span := 0.0
	for _, queue := range queues {
		span = max(span, f.span(queue...))
	}
	front := traffic
	for i, street := range rows(streets, len(queues)) {
		f.queue(street, queues[i], slots, span, front)
		front = queues[i][len(queues[i])-1].ink
	}

	f.Round(dash, corner, panel)
	x, y := dash.X+18, dash.Centre().Y
	guaranteed := 0
	area := box(dash.X+210, dash.Y+12, dash.W-228, dash.H-40)
	pitch := area.W / float64(len(f.cars))
	for i, c := range f.cars {
		if c.row(f.Time).Guaranteed {
			guaranteed++
		}
		mid, width := area.Right()-(float64(i)+0.5)*pitch, min(20, 0.6*pitch)
		f.uprightGauge(box(mid-width/2, area.Y, width, area.H), c)
		if pitch >= 26 || (i+1)%(10*(1+int(4/pitch))) == 0 {
			f.Text(mid, area.Bottom()+14, small.In(c.ink).Aligned(canvas.Centre), strconv.Itoa(i+1))
		}
	}
	f.Text(x, y-37, small, "Safe interval of each car")
	f.Text(x, y, readout, strconv.Itoa(guaranteed)+" / "+strconv.Itoa(len(f.cars)))
	f.Text(x, y+37, small, "guaranteed")
}
