package plots

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/viz/internal/axis"
)

const quarterTurn = math.Pi / 2

// A line joins points in order. A point that is not finite breaks it.
type line struct {
	points plotter.XYs
	pen    draw.LineStyle
}

func (l line) Plot(c draw.Canvas, p *plot.Plot) {
	c.StrokeLines(l.pen, c.ClipLinesXY(project(c, p, l.points)...)...)
}

func (l line) Thumbnail(c *draw.Canvas) {
	c.StrokeLine2(l.pen, c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
}

// A band fills the space between two lines that have no breaks.
type band struct {
	a, b plotter.XYs
	ink  color.Color
}

func (b band) Plot(c draw.Canvas, p *plot.Plot) {
	back := slices.Concat(project(c, p, b.b)...)
	slices.Reverse(back)
	c.FillPolygon(b.ink, c.ClipPolygonXY(append(slices.Concat(project(c, p, b.a)...), back...)))
}

func (b band) Thumbnail(c *draw.Canvas) {
	c.SetColor(b.ink)
	c.Fill(c.Path())
}

// project returns the unbroken stretches of a line on the canvas, without the
// points that make no difference to the eye.
func project(c draw.Canvas, p *plot.Plot, points plotter.XYs) (stretches [][]vg.Point) {
	const breadth = 0.25 // points
	x, y := p.Transforms(&c)
	stretch := make([]vg.Point, 0, min(len(points), 1<<13))
	var column []vg.Point // the latest points, while they lie within that breadth
	for i, point := range points {
		drawn := finite.Is(point.X) && finite.Is(point.Y)
		if drawn {
			at := vg.Point{X: x(point.X), Y: y(point.Y)}
			if len(column) > 0 && math.Abs(float64(at.X-column[0].X)) >= breadth {
				stretch, column = appendExtremes(stretch, column), column[:0]
			}
			column = append(column, at)
		}
		if len(column) > 0 && (!drawn || i == len(points)-1) {
			stretches, stretch, column = append(stretches, simplify(nil, appendExtremes(stretch, column))), stretch[:0], column[:0]
		}
	}
	return stretches
}

// appendExtremes keeps only the first, the last, the lowest and the highest of some points.
func appendExtremes(kept, points []vg.Point) []vg.Point {
	low, high := 0, 0
	for i, p := range points {
		if p.Y < points[low].Y {
			low = i
		} else if p.Y > points[high].Y {
			high = i
		}
	}
	for _, i := range slices.Compact([]int{0, min(low, high), max(low, high), len(points) - 1}) {
		kept = append(kept, points[i])
	}
	return kept
}

// simplify appends the corners that the Douglas–Peucker method keeps of a line.
func simplify(kept, points []vg.Point) []vg.Point {
	const tolerance = 0.06 // points
	first, last := points[0], points[len(points)-1]
	chord := last.Sub(first)
	farthest, worst := 0, vg.Length(tolerance*tolerance)
	for i, p := range points {
		off := p.Sub(first)
		off = off.Sub(chord.Scale(min(max(off.Dot(chord)/max(chord.Dot(chord), 1e-12), 0), 1)))
		if off.Dot(off) > worst {
			farthest, worst = i, off.Dot(off)
		}
	}
	if farthest == 0 || farthest == len(points)-1 {
		return append(kept, first, last)
	}
	kept = simplify(kept, points[:farthest+1])
	return simplify(kept[:len(kept)-1], points[farthest:])
}

// periods shade the whole height of a plot between pairs of values of x.
type periods struct {
	band
	spans []axis.Range
}

func (s periods) Plot(c draw.Canvas, p *plot.Plot) {
	const least = 0.5 // points, so that one step in an hour still shows
	x, _ := p.Transforms(&c)
	var shaded []vg.Rectangle
	reached := c.Min.X
	for _, span := range s.spans {
		from, to := max(x(span.Min), reached), x(span.Max)
		if to <= reached {
			continue
		}
		if len(shaded) == 0 || from > reached {
			shaded = append(shaded, vg.Rectangle{Min: vg.Point{X: from, Y: c.Min.Y}, Max: c.Max})
		}
		reached = max(to, from+least)
		shaded[len(shaded)-1].Max.X = reached
	}
	c.SetColor(s.ink)
	for _, r := range shaded {
		c.Fill(r.Path()) // singly: the rasteriser's time grows with the square of a path's edges
	}
}

// A rule is an upright line across a plot, which may have a label.
type rule struct {
	x     float64
	pen   draw.LineStyle
	label string
	row   int // of the label, from the top
}

func (r rule) Plot(c draw.Canvas, p *plot.Plot) {
	x := c.X(min(max(p.X.Norm(r.x), 0), 1))
	c.StrokeLine2(r.pen, x, c.Min.Y, x, c.Max.Y)
	if r.label == "" {
		return
	}
	style := aligned(lettering(8), text.XLeft, text.YBottom)
	style.Color = r.pen.Color
	at := vg.Point{X: x + 4, Y: c.Max.Y - 8 - 11*vg.Length(r.row)}
	room := c.Max.X - at.X
	if x > c.Center().X {
		style.XAlign, at.X, room = text.XRight, x-4, x-4-c.Min.X
	}
	label := shorten(style, r.label, room)
	c.SetColor(color.NRGBA{R: 255, G: 255, B: 255, A: 215})
	c.Fill(style.Rectangle(label).Add(at).Add(vg.Point{Y: -2}).Path())
	c.FillText(style, at, label)
}

// plotterFunc draws whatever it likes in a plot.
type plotterFunc func(draw.Canvas, *plot.Plot)

func (f plotterFunc) Plot(c draw.Canvas, p *plot.Plot) { f(c, p) }
