package main

import (
	"image"
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/viz/palette"
	"github.com/headway/headway/viz/plots"
)

// Figure shows some test faces, in one row for each class of constraints.
func (r *report) Figure() plots.Figure {
	const shown = 5
	var rows [][]*plot.Plot
	for i, c := range r.Constraints {
		var row []*plot.Plot
		for column := range min(shown, len(r.test)) {
			k := (i*shown + column) * len(r.test) / (shown * len(r.Constraints))
			p := plots.New("", "")
			p.HideAxes()
			p.Title.Text = c.Name
			p.Add(plotter.NewImage(r.test[k].enlarged(), -1, -1, 1, 1))
			for _, outline := range c.regions[k*redraws].outlines() {
				p.Add(demo.Line(palette.Yellow, 1, append(outline, outline[0])...))
			}
			p.Add(demo.Dots(palette.Green, 3.2, marks(r.test[k].marks[:])...),
				demo.Dots(palette.Vermilion, 1.7, marks(c.Projection.answers[k*redraws])...),
				demo.Dots(palette.Sky, 1.7, marks(c.ConstraintNet.answers[k*redraws])...))
			p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -1, 1, -1, 1
			row = append(row, p)
		}
		rows = append(rows, append(row, plots.New("", "")))
		rows[i][len(row)].HideAxes()
	}
	key := rows[0][len(rows[0])-1]
	key.Legend.Top, key.Legend.Left = true, true
	if r.Synthetic {
		key.Title.Text = "synthetic faces"
	}
	key.Legend.Add("constraint", demo.Line(palette.Yellow, 1))
	key.Legend.Add("truth", demo.Dots(palette.Green, 3.2))
	key.Legend.Add("projection", demo.Dots(palette.Vermilion, 1.7))
	key.Legend.Add("ConstraintNet", demo.Dots(palette.Sky, 1.7))
	return demo.Grid(1.6, 1.75, rows...)
}

// upward turns a picture's coordinates into a plot's.
func upward(x, y float64) r2.Vec { return r2.Vec{X: x, Y: -y} }

func marks(y []float64) []r2.Vec {
	return []r2.Vec{upward(y[leftX], y[leftY]), upward(y[rightX], y[rightY]), upward(y[noseX], y[noseY])}
}

func (c region) outlines() [][]r2.Vec {
	box := []r2.Vec{upward(c.left, c.top), upward(c.right, c.top), upward(c.right, c.bottom), upward(c.left, c.bottom)}
	var nose []r2.Vec
	for _, corner := range c.corners {
		nose = append(nose, upward(corner.X, corner.Y))
	}
	if s := c.sector; s != nil {
		const pieces = 16
		nose = append(nose, upward(s.centre.X, s.centre.Y))
		for i := range pieces + 1 {
			p := s.point(s.radius, s.opening*(float64(i)/pieces-0.5))
			nose = append(nose, upward(p.X, p.Y))
		}
	}
	if nose == nil {
		return [][]r2.Vec{box}
	}
	return [][]r2.Vec{box, nose}
}

// enlarged keeps the pixels square, where a viewer would blur them.
func (f face) enlarged() image.Image {
	const zoom = 8
	picture := image.NewGray(image.Rect(0, 0, zoom*f.side, zoom*f.side))
	for y := range zoom * f.side {
		for x := range zoom * f.side {
			grey := 127.5 * (1 + f.pixels[y/zoom*f.side+x/zoom])
			picture.SetGray(x, y, color.Gray{Y: uint8(min(max(grey, 0), 255))})
		}
	}
	return picture
}
