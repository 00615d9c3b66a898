package scene

import (
	"image/color"
	"math"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/palette"
)

// limits returns the range of a gauge: all that the car can do.
func (c *car) limits(now *sim.Row) axis.Range {
	return axis.Range{Min: min(c.Config.Vehicle.MinAccel, now.Low), Max: max(c.Config.Vehicle.MaxAccel, now.High)}
}

func (c *car) intervalInk(now *sim.Row) color.NRGBA {
	if !c.shielded {
		return palette.Mix(rule, paint, 0.5)
	}
	return modeInks[now.Mode]
}

// gauge draws the safe interval on a bar, with the request above it and the command in it.
func (f frame) gauge(bar rect, c *car, withScale bool) {
	now := c.at(f.Time)
	limits := c.limits(&now)
	x := func(accel float64) float64 { return bar.X + bar.W*min(max(limits.Share(accel), 0), 1) }
	mid, radius := bar.Centre().Y, 0.26*bar.H

	f.Round(bar.Inset(-4, 0), 4, night)
	for _, tick := range axis.Ticks(limits.Min, limits.Max, 7) {
		f.Fill(box(x(tick.Value)-0.5, bar.Y, 1, bar.H), rule)
		if withScale {
			f.Text(x(tick.Value), bar.Bottom()+15, small.Aligned(canvas.Centre), tick.Label)
		}
	}
	f.Round(box(x(now.Low), bar.Y, x(now.High)-x(now.Low), bar.H).Inset(-2, 0), 3, c.intervalInk(&now))
	f.Fill(box(x(0)-0.75, bar.Y, 1.5, bar.H), palette.Fade(dim, 0.7))

	if finite.Is(now.Request) {
		// What the shield took away shows as a line from the request to the command.
		asked, given, size := x(now.Request), x(now.Command), 0.42*bar.H
		f.Fill(box(min(asked, given), bar.Y-3-size, math.Abs(asked-given), 1.5), dim)
		f.Fill(box(given-0.75, bar.Y-3-size, 1.5, size+3), dim)
		f.requestMark(pt(asked, bar.Y-2-size/2), size+2, c.ink)
	}
	f.commandMark(pt(x(now.Command), mid), radius)
}

// uprightGauge is the gauge of one car among many: braking is downward.
func (f frame) uprightGauge(bar rect, c *car) {
	now := c.at(f.Time)
	limits := c.limits(&now)
	y := func(accel float64) float64 { return bar.Bottom() - bar.H*limits.Share(accel) }
	f.Round(bar, 4, night)
	f.Round(box(bar.X, y(now.High), bar.W, y(now.Low)-y(now.High)).Inset(0, -2), 4, c.intervalInk(&now))
	f.Fill(box(bar.X-0.2*bar.W, y(0)-0.5, 1.4*bar.W, 1), paint)
	f.commandMark(pt(bar.Centre().X, y(now.Command)), min(4.5, bar.W/3))
}

func (f frame) requestMark(at point, size float64, ink color.NRGBA) {
	f.Polygon([]point{pt(at.X-0.62*size, at.Y-size/2), pt(at.X+0.62*size, at.Y-size/2), pt(at.X, at.Y+size/2)}, 1.5, ink)
}

func (f frame) commandMark(at point, radius float64) {
	f.Dot(at, 1.25*radius, night)
	f.Dot(at, radius, bright)
}

// gaugeLegend names the gauge's parts, with their values if there is room.
func (f frame) gaugeLegend(x, y, right float64, c *car) {
	row, roomy := c.row(f.Time), right-x > 520
	item := func(label, value string, width float64) {
		end := f.Text(x+18, y, small, label)
		if roomy {
			f.Text(end+6, y, small.In(bright), value)
		}
		x += width
	}
	name, width := "safe interval", 118.0
	if !c.shielded {
		name = "car's limits"
	}
	if roomy {
		width = 214
	}
	f.Round(box(x, y-6, 12, 12), 3, c.intervalInk(row))
	if low, high := axis.Number(row.Low, 1), axis.Number(row.High, 1); low == high {
		item(name, "only "+low, width)
	} else {
		item(name, low+" to "+high, width)
	}
	f.requestMark(pt(x+6, y), 10, c.ink)
	item("request", axis.Number(row.Request, 1), 0.3*width+56)
	f.commandMark(pt(x+6, y), 5)
	item("command", axis.Number(row.Command, 1), 0)
	f.Text(right, y, small.Aligned(canvas.Right), "m/s²")
}

// mode shows the shield's mode, and returns the x of its left edge.
func (f frame) mode(x, y float64, style canvas.Style, c *car) float64 {
	row := c.row(f.Time)
	label, ink := row.Mode.String(), modeInks[row.Mode]
	switch {
	case row.Manual:
		label, ink = "manual", dim
	case row.HasPedal:
		label, ink = "driver", dim
	case !c.shielded:
		label, ink = "shield off", dim
	}
	end := f.tag(x, y, style.In(night), ink, label)
	return end - f.Width(style, label) - 1.2*style.Size
}

// guarantee says whether the guarantee holds, beside a whole or a hollow shield.
func (f frame) guarantee(x, y float64, align canvas.Align, c *car) {
	const icon = 20
	label, ink, holds := "guaranteed", safe, c.row(f.Time).Guaranteed
	if !holds {
		label, ink = "no guarantee", warning
	}
	x -= float64(align) * (icon + f.Width(small, label))
	emblem := func(size float64, ink color.NRGBA) {
		corners := []point{pt(0, -1.1), pt(0.9, -0.75), pt(0.85, 0.45), pt(0, 1.2), pt(-0.85, 0.45), pt(-0.9, -0.75)}
		for i, p := range corners {
			corners[i] = pt(x+7+size*p.X, y+size*p.Y)
		}
		f.Polygon(corners, 1.5, ink)
	}
	emblem(7.5, ink)
	if !holds {
		emblem(5.3, panel)
	}
	f.Text(x+icon, y, small.In(ink), label)
}
