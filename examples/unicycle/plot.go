package main

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/viz/palette"
	"github.com/headway/headway/viz/plots"
)

// Figure shows every trip.
func (r *report) Figure() plots.Figure {
	var panels []*plot.Plot
	for _, m := range r.Methods {
		p := plots.New("x (m)", "y (m)")
		for _, o := range obstacles {
			p.Add(demo.Area(palette.Grey, o...))
		}
		var crashes, stalls []r2.Vec
		for _, t := range m.trips {
			p.Add(demo.Line(palette.Fade(palette.Blue, 0.45), 0.5, t.path...))
			if end := t.path[len(t.path)-1]; t.collided {
				crashes = append(crashes, end)
			} else if !t.arrived {
				stalls = append(stalls, end)
			}
		}
		p.Add(demo.Dots(palette.Ink, 2.5, stalls...), demo.Dots(palette.Vermilion, 2.5, crashes...), demo.Dots(palette.Green, 3, r2.Vec{}))
		p.Title.Text = fmt.Sprintf("%s\n%d collisions (red), %d stuck (black)", m.Name, len(crashes), len(stalls))
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -arena, arena, -arena, arena
		panels = append(panels, p)
	}
	return demo.Grid(3.2, 3.7, panels[:3], panels[3:])
}
