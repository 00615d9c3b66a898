package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/viz/palette"
	"github.com/headway/headway/viz/plots"
)

// Figure shows each method on the draw where CAffNet's error is the median.
func (r *report) Figure() plots.Figure {
	draw := slices.Index(r.Methods[headline].Draws, r.MSE)
	var target, lower, upper []r2.Vec
	for _, p := range r.grid {
		low, high := p.bounds()
		target = append(target, r2.Vec{X: p.x, Y: p.target})
		lower, upper = append(lower, r2.Vec{X: p.x, Y: low}), append(upper, r2.Vec{X: p.x, Y: high})
	}
	slices.Reverse(upper)

	var panels []*plot.Plot
	key := plots.New("", "")
	key.HideAxes()
	for _, m := range r.Methods {
		f := m.fits[draw]
		var seen, outputs, outside []r2.Vec
		for _, p := range f.train {
			seen = append(seen, r2.Vec{X: p.x, Y: p.target})
		}
		for i, p := range r.grid {
			outputs = append(outputs, r2.Vec{X: p.x, Y: f.outputs[i]})
			if demo.Violates(f.outputs[i:i+1], p.rows(), 0) {
				outside = append(outside, outputs[i])
			}
		}
		allowed, truth := demo.Area(palette.Fade(palette.Sky, 0.25), slices.Concat(lower, upper)...), demo.Line(palette.Grey, 0.6, target...)
		output, broken := demo.Line(palette.Blue, 1.1, outputs...), demo.Dots(palette.Vermilion, 1.2, outside...)
		data := demo.Dots(palette.Ink, 1.2, seen...)

		p := plots.New("x", "y")
		p.Title.Text = fmt.Sprintf("%s: MSE %.4f, %d violations", m.Name, f.mse, f.violations)
		p.Add(allowed, truth, output, broken, data)
		p.Y.Min, p.Y.Max = -3, 3.5
		if len(panels) == 0 {
			key.Legend.Top, key.Legend.Left = true, true
			key.Legend.Add("allowed", allowed)
			key.Legend.Add("target", truth)
			key.Legend.Add("training point", data)
			key.Legend.Add("network", output)
			key.Legend.Add("violation", broken)
		}
		panels = append(panels, p)
	}
	return demo.Grid(3.8, 2.7, panels[:3], append(panels[3:], key))
}
