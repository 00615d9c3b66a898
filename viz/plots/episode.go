package plots

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/internal/signal"
	"github.com/headway/headway/viz/palette"
)

// A Moment is a time to point out, in s.
type Moment struct {
	Time  float64
	Label string
}

// Episode plots the speeds, the gap and the acceleration, within the safe
// interval, of a trace that has at least one row, and below them any cars in the next
// lanes. It marks the moments, and a contact.
func Episode(title string, trace sim.Trace, moments ...Moment) Figure {
	s := &sheet{title: title}
	speed, gap, accel := s.overTime(trace[0].Time, trace[len(trace)-1].Time)
	var shaded []key
	for _, state := range []struct {
		label string
		holds func(*sim.Row) bool
		ink   color.NRGBA
	}{
		{"recover", func(r *sim.Row) bool { return r.Mode == safety.Recover }, tint(palette.Yellow, 0.35)},
		{"emergency", func(r *sim.Row) bool { return r.Mode == safety.Emergency }, tint(palette.Vermilion, 0.2)},
		{"driver's pedal", func(r *sim.Row) bool { return r.HasPedal }, tint(palette.Grey, 0.25)},
	} {
		if shade := (periods{band{ink: state.ink}, spansIn(trace, state.holds)}); len(shade.spans) > 0 {
			speed.Add(shade)
			gap.Add(shade)
			accel.Add(shade)
			shaded = append(shaded, key{state.label, []plot.Thumbnailer{shade}})
		}
	}

	ego, reference := pen(palette.Blue, 1.4), pen(palette.Ink, 0.7, 4, 2)
	s.explain("ego", line{pen: ego})
	speed.line("speed held to the sensor's range", trace, func(r *sim.Row) float64 { return when(signal.ShieldDecidesSpeed(r), r.Ego.Speed) },
		pen(tint(palette.Green, 0.5), 4))
	speed.line("lead", trace, signal.LeadSpeed, pen(palette.Orange, 1.4))
	speed.line("", trace, signal.Speed, ego)
	speed.guide("set speed", trace, signal.SetSpeed, pen(palette.Ink, 0.7, 1, 2))
	gap.line("gap to keep", trace, signal.GapToKeep, reference)
	if signal.ShieldDecidesAnyGap(trace) {
		gap.line("shortest gap that the shield allows", trace, signal.ShortestGap, pen(palette.Vermilion, 0.9, 4, 2))
	}
	gap.take(trace, signal.Gap)
	gap.traffic(trace)
	gap.line("", trace, signal.Gap, ego)
	if trace.Shielded() {
		interval := band{accel.take(trace, signal.Low), accel.take(trace, signal.High), palette.Fade(palette.Green, 0.25)}
		accel.Add(interval)
		s.explain("safe interval", interval)
	}
	if trace.Result().Overruled > 0 {
		accel.guide("request", trace, signal.Request, pen(palette.Purple, 0.9))
	}
	accel.line("command", trace, signal.Command, pen(palette.Ink, 0.6))
	accel.line("", trace, signal.Accel, ego)
	height, marked := 4.4*vg.Inch, []*strip{gap, accel}
	if signal.Flanked(trace) {
		lanes := s.lanes(trace)
		lanes.X.Label.Text, accel.X.Label.Text = accel.X.Label.Text, ""
		height, marked = 5.8*vg.Inch, append(marked, lanes)
	}
	s.legend = append(s.legend, shaded...)

	if last := &trace[len(trace)-1]; last.Collision() && len(moments) == 0 {
		moments = []Moment{{last.Time, "collision"}}
	} else if last.Contact != nil && len(moments) == 0 {
		moments = []Moment{{last.Time, "side contact"}}
	}
	const mostLabels = 4
	moments = moments[:min(len(moments), mostLabels)]
	speed.Y.Max += (speed.Y.Max - speed.Y.Min) * (1/(1-0.13*float64(len(moments))) - 1) // room for the labels
	for i, m := range moments {
		mark := rule{x: m.Time, pen: pen(palette.Mix(palette.Vermilion, palette.Ink, 0.15), 1.2), row: i}
		for _, strip := range marked {
			strip.Add(mark)
		}
		mark.label = m.Label
		speed.Add(mark)
	}
	return s.figure(height)
}

// Wave plots how a change in the leader's speed passes down a platoon, given the
// trace of each follower from the front.
func Wave(title string, traces []sim.Trace) Figure {
	const mostLines = 30
	s := &sheet{title: title}
	end := 0.0
	for _, trace := range traces {
		end = max(end, trace[len(trace)-1].Time)
	}
	speed, gap, accel := s.overTime(traces[0][0].Time, end)
	speed.values, gap.values = nothing, nothing // a wave is small beside the speed that it rides on

	cars := axis.Range{Min: 0.5, Max: float64(len(traces)) + 0.5}
	s.scale = &colourScale{label: "Place in the platoon", values: cars, ink: func(place float64) color.NRGBA {
		return palette.Ramp(cars.Share(math.Round(place)))
	}}
	for _, t := range axis.Ticks(cars.Min, cars.Max, min(10, len(traces))) {
		s.scale.ticks = append(s.scale.ticks, axis.Tick{Value: t.Value, Label: strconv.Itoa(int(t.Value))})
	}

	shown := min(len(traces), mostLines)
	for i := shown - 1; i >= 0; i-- {
		car := i * (len(traces) - 1) / max(1, shown-1)
		style := pen(s.scale.ink(float64(car+1)), 1)
		speed.line("", traces[car], signal.Speed, style)
		gap.line("", traces[car], signal.Gap, style)
		accel.line("", traces[car], signal.Accel, style)
	}
	speed.line("leader", traces[0], signal.LeadSpeed, pen(palette.Ink, 1.2, 4, 2))
	return s.figure(4.4 * vg.Inch)
}

// nothing is the range that holds no value yet.
var nothing = axis.Range{Min: math.Inf(1), Max: math.Inf(-1)}

// A strip is a plot over time whose height follows what is added to it.
type strip struct {
	*plot.Plot
	sheet  *sheet
	values axis.Range
}

// overTime fills the sheet with three strips that share their time.
func (s *sheet) overTime(from, to float64) (speed, gap, accel *strip) {
	time := [2]float64{from, to}
	speed, gap, accel = s.strip("Speed (m/s)", time), s.strip("Gap (m)", time), s.strip("Acceleration (m/s²)", time)
	accel.X.Label.Text, accel.values = "Time (s)", axis.Range{Min: -0.5, Max: 0.5}
	return speed, gap, accel
}

// take returns a signal's points, and makes room for them.
func (s *strip) take(trace sim.Trace, read signal.Signal) plotter.XYs {
	return s.fit(pointsOf(trace, read))
}

// fit makes room for some points, and returns them.
func (s *strip) fit(points plotter.XYs) plotter.XYs {
	for _, p := range points {
		s.values.Include(p.Y)
	}
	if r := s.values; r.Min <= r.Max {
		const leastHeight = 1 // so that rounding is not magnified into a wave
		spare := max(0, leastHeight-(r.Max-r.Min)) / 2
		setRange(&s.Y, axis.Range{Min: r.Min - spare, Max: r.Max + spare}.Padded(0.06))
	}
	return points
}

// line adds a signal, and a key to it unless the label is empty.
func (s *strip) line(label string, trace sim.Trace, read signal.Signal, style draw.LineStyle) {
	s.add(label, line{s.take(trace, read), style})
}

// guide is like line, but shows only as much of the signal as is near the others.
func (s *strip) guide(label string, trace sim.Trace, read signal.Signal, style draw.LineStyle) {
	near := s.values.Padded(0.4)
	s.take(trace, func(r *sim.Row) float64 {
		if v := read(r); near.Min <= v && v <= near.Max {
			return v
		}
		return math.NaN()
	})
	s.add(label, line{pointsOf(trace, read), style})
}

func (s *strip) add(label string, l line) {
	s.Add(l)
	for _, p := range l.points {
		if label != "" && s.Y.Min <= p.Y && p.Y <= s.Y.Max {
			s.sheet.explain(label, l)
			return
		}
	}
}

func pointsOf(trace sim.Trace, read signal.Signal) plotter.XYs {
	points := make(plotter.XYs, len(trace))
	for i := range trace {
		points[i] = plotter.XY{X: trace[i].Time, Y: read(&trace[i])}
	}
	return points
}

// spansIn returns the times during which something holds.
func spansIn(trace sim.Trace, holds func(*sim.Row) bool) (spans []axis.Range) {
	for i := range len(trace) - 1 {
		if !holds(&trace[i]) {
			continue
		}
		if i == 0 || !holds(&trace[i-1]) {
			spans = append(spans, axis.Range{Min: trace[i].Time})
		}
		spans[len(spans)-1].Max = trace[i+1].Time
	}
	return spans
}
