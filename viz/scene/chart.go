package scene

import (
	"image/color"
	"math"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/internal/signal"
	"github.com/headway/headway/viz/palette"
)

// The time that charts show, in s. A longer episode scrolls.
const (
	chartWindow = 60.0
	liveWindow  = 30.0
)

// A chart is the plan of one quantity's picture over time.
type chart struct {
	title  string
	least  axis.Range // of its values
	band   *car       // whose safe interval lies behind the curves, if any
	curves []curve
}

type curve struct {
	car    *car
	signal signal.Signal
	ink    color.NRGBA
	label  string // in the legend, unless empty
	dashed bool
}

func (s *Scene) planCharts() []chart {
	const mostCurves = 12
	main := s.longest()
	speed := chart{title: "Speed (m/s)", least: axis.Range{Max: 5}}
	gap := chart{title: "Gap (m)", least: axis.Range{Max: 10}}
	accel := chart{title: "Acceleration (m/s²)", least: axis.Range{Min: -1, Max: 1}}

	if first := &main.Trace[0]; s.platoon { // a wave is small beside the speed that it rides on
		speed.least = axis.Range{Min: first.Ego.Speed - 1, Max: first.Ego.Speed + 1}
		gap.least = axis.Range{Min: first.Lead.Gap - 1, Max: first.Lead.Gap + 1}
	}
	speed.curves = []curve{{car: main, signal: signal.LeadSpeed, ink: traffic, label: "lead"}}
	if len(s.cars) == 1 {
		gap.curves = []curve{{car: main, signal: signal.GapToKeep, ink: safe, label: "to keep", dashed: true}}
		if signal.ShieldDecidesAnyGap(main.Trace) {
			gap.curves = append(gap.curves, curve{car: main, signal: signal.ShortestGap, ink: warning, label: "shield's", dashed: true})
		}
	}
	shown := min(len(s.cars), mostCurves)
	for i := shown - 1; i >= 0; i-- { // the first car goes on top
		c := s.cars[i*(len(s.cars)-1)/max(1, shown-1)]
		speed.curves = append(speed.curves, curve{car: c, signal: signal.Speed, ink: c.ink})
		gap.curves = append(gap.curves, curve{car: c, signal: signal.Gap, ink: c.ink})
		accel.curves = append(accel.curves, curve{car: c, signal: signal.Accel, ink: c.ink})
		if c.shielded && !s.platoon {
			accel.band = c
		}
	}

	return []chart{speed, gap, accel}
}

// fit returns a range that holds what the chart shows between two times. What is
// about to scroll in, or has just left, counts in part, so the range never jumps.
func (ch *chart) fit(times axis.Range) axis.Range {
	const notice = 4 // s
	values, middle := ch.least, (ch.least.Min+ch.least.Max)/2
	include := func(c *car, signal signal.Signal) {
		trace := c.between(times.Min-notice, times.Max+notice)
		for i := range trace {
			outside := max(times.Min-trace[i].Time, trace[i].Time-times.Max)
			values.Include(middle + (min(signal(&trace[i]), farthest)-middle)*ease(outside, notice, 0))
		}
	}
	for _, k := range ch.curves {
		include(k.car, k.signal)
	}
	if ch.band != nil {
		include(ch.band, signal.Low)
		include(ch.band, signal.High)
	}
	return values.Padded(0.05)
}

// window returns the times that the charts show.
func (f frame) window() axis.Range {
	all, length := f.times(f.View), chartWindow
	if f.Live {
		length = liveWindow
	} else if all.Max-all.Min < 1.5*length {
		return all
	}
	from := min(max(f.Time-length/2, all.Min), all.Max-length)
	return axis.Range{Min: from, Max: from + length}
}

// A grid places times and values in a panel.
type grid struct {
	area          rect
	times, values axis.Range
}

func (g grid) x(time float64) float64 { return g.area.X + g.area.W*g.times.Share(time) }
func (g grid) y(v float64) float64    { return g.area.Bottom() - g.area.H*g.values.Share(v) }

// grid draws the scales of a panel.
func (f frame) grid(r rect, times, values axis.Range) grid {
	g := grid{box(r.X+44, r.Y+38, r.W-68, r.H-64), times, values}
	const fewest = 5 // parts; fewer can leave a single tick, which gives no scale
	for _, tick := range axis.Ticks(values.Min, values.Max, min(max(fewest, int(g.area.H/18)), 10)) {
		f.Fill(box(g.area.X, g.y(tick.Value)-0.5, g.area.W, 1), rule)
		f.Text(g.area.X-8, g.y(tick.Value), small.Aligned(canvas.Right), tick.Label)
	}
	for _, tick := range axis.Ticks(times.Min, times.Max, min(max(fewest, int(g.area.W/55)), 6)) {
		f.Text(g.x(tick.Value), g.area.Bottom()+13, small.Aligned(canvas.Centre), tick.Label+" s")
	}
	return g
}

func (f frame) chart(r rect, ch *chart) {
	f.Round(r, corner, panel)
	f.Text(r.X+18, r.Y+20, small.In(bright), ch.title)
	f.legend(r.Right()-16, r.Y+20, ch)

	times := f.window()
	g := f.grid(r, times, ch.fit(times))
	area, x, y := g.area, g.x, g.y

	// What is still to come is drawn faintly.
	cursor := x(f.Time)
	part := func(from, to, strength float64) {
		defer f.Clip(box(x(from), area.Y, x(to)-x(from), area.H))()
		graph := func(c *car, signal signal.Signal) canvas.Graph {
			return func(yield func(point) bool) {
				trace := c.between(from, to)
				for i := range trace {
					if !yield(pt(x(trace[i].Time), y(signal(&trace[i])))) {
						return
					}
				}
			}
		}
		if ch.band != nil {
			f.Band(graph(ch.band, signal.Low), graph(ch.band, signal.High), palette.Fade(safe, 0.34*strength))
		}
		for _, k := range ch.curves {
			width, dash := 2.2, 0.0
			if k.dashed {
				width, dash = 1.6, 4
			}
			f.Curve(graph(k.car, k.signal), width, dash, palette.Mix(panel, k.ink, strength))
		}
	}
	part(f.Time, times.Max, 0.3)
	part(times.Min, f.Time, 1)

	f.Fill(box(cursor-0.5, area.Y, 1, area.H), dim)
	for _, k := range ch.curves {
		now := k.car.at(f.Time)
		if at := pt(x(now.Time), y(k.signal(&now))); !k.dashed && area.Inset(-1, -1).Contains(at) {
			f.Dot(at, 4, dotInk(k, &now))
		}
	}
}

func dotInk(k curve, now *sim.Row) color.NRGBA {
	if now.Collision() {
		return danger
	}
	return k.ink
}

// legend names what is not a controlled car, leftward from x.
func (f frame) legend(x, y float64, ch *chart) {
	entry := func(label string, height float64, ink color.NRGBA) {
		f.Text(x, y, small.Aligned(canvas.Right), label)
		x -= math.Ceil(f.Width(small, label)) + 22
		f.Round(box(x, y-height/2, 16, height), 1, ink)
		x -= 12
	}
	if ch.band != nil {
		entry("interval", 10, palette.Mix(panel, safe, 0.34))
	}
	for _, k := range ch.curves {
		if k.label != "" {
			entry(k.label, 2, k.ink)
		}
	}
}
