package plots

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/palette"
)

// A Response is a car's logged motion beside a model's. Each signal is over time,
// and a point that is not finite breaks its line.
type Response struct {
	Speed plotter.XYs // m/s
	// Command, Logged and Model are accelerations, and Disturbance is what the model leaves out, in m/s².
	Command, Logged, Model, Disturbance plotter.XYs
	// Bound is the largest disturbance that the settings allow, in m/s².
	Bound float64
	// CloseUp is the time to magnify, and Breaches are those to shade, from and to, in s.
	CloseUp  [2]float64
	Breaches [][2]float64
}

// Fit plots how well a model follows a log that has at least one speed.
func Fit(title string, r Response) Figure {
	s := &sheet{title: title}
	whole := [2]float64{r.Speed[0].X, r.Speed[len(r.Speed)-1].X}
	speed, accel := s.strip("Speed (m/s)", whole), s.strip("Acceleration (m/s²)", whole)
	left, near := s.strip("Disturbance (m/s²)", whole), s.strip("Close-up (m/s²)", r.CloseUp)
	near.X.Label.Text = "Time (s)"

	magnified := periods{band{ink: tint(palette.Grey, 0.15)}, []axis.Range{{Min: r.CloseUp[0], Max: r.CloseUp[1]}}}
	accel.Add(magnified)
	breaches := periods{band: band{ink: tint(palette.Vermilion, 0.25)}}
	for _, b := range r.Breaches {
		breaches.spans = append(breaches.spans, axis.Range{Min: b[0], Max: b[1]})
	}
	speed.Add(breaches)

	logged := pen(palette.Sky, 0.8)
	speed.add("log", line{speed.fit(r.Speed), logged})
	for _, l := range []struct {
		label string
		line
	}{{"log", line{r.Logged, logged}}, {"command", line{r.Command, pen(palette.Ink, 0.5)}}, {"model", line{r.Model, pen(palette.Orange, 1)}}} {
		accel.add(l.label, line{accel.fit(l.points), l.pen})
		var within plotter.XYs
		for _, p := range l.points {
			if r.CloseUp[0] <= p.X && p.X <= r.CloseUp[1] {
				within = append(within, p)
			}
		}
		near.add("", line{near.fit(within), l.pen})
	}
	level := func(y float64) plotter.XYs { return left.fit(plotter.XYs{{X: whole[0], Y: y}, {X: whole[1], Y: y}}) }
	bound := band{level(-r.Bound), level(r.Bound), palette.Fade(palette.Green, 0.2)}
	left.Add(bound)
	left.add("disturbance", line{left.fit(r.Disturbance), pen(palette.Blue, 0.8)})
	s.explain("its bound", bound)
	s.explain("close-up", magnified)
	if len(r.Breaches) > 0 {
		s.explain("breaks the given settings", breaches)
	}
	return s.figure(6 * vg.Inch)
}

// strip adds a plot over some time below the sheet's others.
func (s *sheet) strip(label string, time [2]float64) *strip {
	p := New("", label)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = time[0], time[1], 0, 1
	s.plots = append(s.plots, []*plot.Plot{p})
	return &strip{Plot: p, sheet: s}
}
