package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/viz/palette"
	"github.com/headway/headway/viz/plots"
)

// Figure shows how far the feasible networks are from the optimiser.
func (r *report) Figure() plots.Figure {
	const resolution = 1e-6 // the optimiser's
	p := plots.New("share of test programs", "log10 of the objective less the optimiser's")
	p.Title.Text = "Networks that break no row"
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs = true, true, 6
	for i, m := range r.Methods {
		if m.Violations > 0 {
			continue
		}
		gaps, points := make([]float64, samples), make([]r2.Vec, samples)
		for k, optimum := range r.optima {
			gaps[k] = math.Log10(max(resolution, m.objectives[k]-optimum))
		}
		slices.Sort(gaps)
		for k, gap := range gaps {
			points[k] = r2.Vec{X: float64(k+1) / samples, Y: gap}
		}
		line := demo.Line(palette.Series(i), 1.2, points...)
		if m.Name == "CAffNet" { // Lite may lie on top of it
			line.Width = 3
		}
		p.Add(line)
		p.Legend.Add(m.Name, line)
	}
	p.X.Min, p.Y.Min, p.Y.Max = 0, p.Y.Min-0.2, p.Y.Max+0.2
	return demo.Grid(6, 3.6, []*plot.Plot{p})
}
