package main

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/viz/palette"
	"github.com/headway/headway/viz/plots"
)

// Figure joins some requests to their answers.
func (r *report) Figure() plots.Figure {
	const shown = 25
	var panels []*plot.Plot
	for _, m := range r.Methods {
		p := plots.New("y₀, the consumer that matters more", "y₁")
		p.Title.Text = fmt.Sprintf("%s: loss %.1f", m.Name, m.Loss)
		p.Add(demo.Area(palette.Fade(palette.Sky, 0.25), r2.Vec{}, r2.Vec{X: budget}, r2.Vec{Y: budget}))
		var asked, given []r2.Vec
		for k, y := range m.answers[:shown] {
			asked, given = append(asked, r2.Vec{X: r.test[k].Target[0], Y: r.test[k].Target[1]}), append(given, r2.Vec{X: y[0], Y: y[1]})
			p.Add(demo.Line(palette.Grey, 0.5, asked[k], given[k]))
		}
		requests, answers := demo.Dots(palette.Orange, 1.8, asked...), demo.Dots(palette.Blue, 1.8, given...)
		p.Add(requests, answers)
		p.Legend.Top = true
		p.Legend.Add("request", requests)
		p.Legend.Add("answer", answers)
		panels = append(panels, p)
	}
	return demo.Grid(3.2, 3.5, panels)
}
