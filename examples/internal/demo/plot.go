package demo

import (
	"image/color"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/headway/headway/viz/plots"
)

// Grid returns a figure of rows of plots, each of the given size in inches.
func Grid(width, height vg.Length, rows ...[]*plot.Plot) plots.Figure {
	const pad = 10
	tiles := draw.Tiles{
		Rows: len(rows), Cols: len(rows[0]),
		PadX: pad, PadY: pad, PadLeft: pad, PadRight: pad, PadTop: pad, PadBottom: pad,
	}
	return plots.Figure{
		Width: width * vg.Inch * vg.Length(tiles.Cols), Height: height * vg.Inch * vg.Length(tiles.Rows),
		Draw: func(c draw.Canvas) {
			for i, canvases := range plot.Align(rows, tiles, c) {
				for j, canvas := range canvases {
					rows[i][j].Legend.Padding = 2
					rows[i][j].Draw(canvas)
				}
			}
		},
	}
}

// Line joins points, with a width in points.
func Line(ink color.Color, width vg.Length, points ...r2.Vec) *plotter.Line {
	return &plotter.Line{XYs: xys(points), LineStyle: draw.LineStyle{Color: ink, Width: width}}
}

// Dots marks points, with a radius in points.
func Dots(ink color.Color, radius vg.Length, points ...r2.Vec) *plotter.Scatter {
	return &plotter.Scatter{XYs: xys(points), GlyphStyle: draw.GlyphStyle{Color: ink, Radius: radius, Shape: draw.CircleGlyph{}}}
}

// Area fills a polygon.
func Area(ink color.Color, corners ...r2.Vec) *plotter.Polygon {
	return &plotter.Polygon{XYs: []plotter.XYs{xys(corners)}, Color: ink}
}

func xys(points []r2.Vec) plotter.XYs {
	out := make(plotter.XYs, len(points))
	for i, p := range points {
		out[i] = plotter.XY(p)
	}
	return out
}
