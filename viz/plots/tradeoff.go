package plots

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/palette"
)

// The benchmark's scores have no unit: H is a ratio, and discomfort adds
// acceleration to jerk.
const (
	discomfortLabel = "Discomfort, a² + jerk²/2 (SI)"
	trackingLabel   = "Tracking error, (H − 2)²"
)

// A Contender is a controller with its score, or a variant with that of each seed.
type Contender struct {
	Name   string
	Scores []sim.Score
	// Tracking and Discomfort are the 95% confidence intervals of the means, if known.
	Tracking, Discomfort Interval
}

// An Interval is a confidence interval about a mean. It is not drawn unless Low < High.
type Interval struct{ Low, High float64 }

func (i Interval) known() bool     { return i.Low < i.High }
func (i Interval) centre() float64 { return (i.Low + i.High) / 2 }

// Tradeoff plots comfort against tracking: the best is at the bottom left.
func Tradeoff(title string, contenders ...Contender) Figure {
	title, contenders = fitSeries(title, contenders)
	s, p := &sheet{title: title}, New(trackingLabel+": lower is better", discomfortLabel+": lower is better")
	xs, ys := nothing, nothing
	var markers []marker
	anyBars := false
	for i, c := range contenders {
		shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond{}}
		m := marker{style: draw.GlyphStyle{Color: palette.Series(i), Radius: 3, Shape: shapes[i%len(shapes)]}, label: c.Name}
		collisions := 0
		for _, score := range c.Scores {
			collisions += score.Collisions
			if score.Tracking.Exists() && score.Discomfort.Exists() {
				m.scores = append(m.scores, score)
				xs.Include(float64(score.Tracking))
				ys.Include(float64(score.Discomfort))
			}
		}
		if c.Tracking.known() && c.Discomfort.known() {
			m.bars, anyBars = &errorBars{c.Tracking, c.Discomfort, pen(palette.Series(i), 0.8)}, true
			xs.Include(max(0, c.Tracking.Low))
			xs.Include(c.Tracking.High)
			ys.Include(max(0, c.Discomfort.Low))
			ys.Include(c.Discomfort.High)
			p.Add(m.bars)
		}
		if collisions > 0 {
			m.label = fmt.Sprintf("%s (collisions: %d)", m.label, collisions)
		}
		s.explain(m.label, m)
		markers = append(markers, m)
	}
	if anyBars {
		s.explain("95% confidence interval of the mean", errorBars{pen: pen(palette.Grey, 0.8)})
	}
	setRange(&p.X, around(xs))
	setRange(&p.Y, around(ys))
	p.Add(plotterFunc(func(c draw.Canvas, p *plot.Plot) { drawMarkers(c, p, markers) }))
	s.plots = [][]*plot.Plot{{p}}
	return s.figure(3.6 * vg.Inch)
}

// around returns an axis for scores. It is never so narrow that noise looks like a difference.
func around(scores axis.Range) axis.Range {
	if scores.Min > scores.Max {
		return axis.Range{Max: 1}
	}
	pad := max(0.12*(scores.Max-scores.Min), 0.05*scores.Max, 0.005)
	return axis.Range{Min: max(0, scores.Min-pad), Max: scores.Max + pad}
}

// errorBars are a cross of two intervals.
type errorBars struct {
	x, y Interval
	pen  draw.LineStyle
}

func (b errorBars) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	b.stroke(c, vg.Rectangle{Min: vg.Point{X: x(b.x.Low), Y: y(b.y.Low)}, Max: vg.Point{X: x(b.x.High), Y: y(b.y.High)}},
		vg.Point{X: x(b.x.centre()), Y: y(b.y.centre())})
}

func (b errorBars) Thumbnail(c *draw.Canvas) { b.stroke(*c, c.Rectangle, c.Center()) }

func (b errorBars) stroke(c draw.Canvas, ends vg.Rectangle, mean vg.Point) {
	const serif = 2 // points
	lines := [][]vg.Point{
		{{X: ends.Min.X, Y: mean.Y}, {X: ends.Max.X, Y: mean.Y}}, {{X: mean.X, Y: ends.Min.Y}, {X: mean.X, Y: ends.Max.Y}},
	}
	for _, x := range []vg.Length{ends.Min.X, ends.Max.X} {
		lines = append(lines, []vg.Point{{X: x, Y: mean.Y - serif}, {X: x, Y: mean.Y + serif}})
	}
	for _, y := range []vg.Length{ends.Min.Y, ends.Max.Y} {
		lines = append(lines, []vg.Point{{X: mean.X - serif, Y: y}, {X: mean.X + serif, Y: y}})
	}
	c.StrokeLines(b.pen, c.ClipLinesXY(lines...)...)
}

type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 1.15 * style.Radius
	c.FillPolygon(style.Color, []vg.Point{{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r}})
}

type marker struct {
	style  draw.GlyphStyle
	label  string
	scores []sim.Score
	bars   *errorBars
}

func (m marker) Thumbnail(c *draw.Canvas) { c.DrawGlyphNoClip(m.style, c.Center()) }

// drawMarkers draws every score, and writes each name beside its mean, or first score, if there is
// a free place. The legend has them all.
func drawMarkers(c draw.Canvas, p *plot.Plot, markers []marker) {
	x, y := p.Transforms(&c)
	place := func(s sim.Score) vg.Point { return vg.Point{X: x(float64(s.Tracking)), Y: y(float64(s.Discomfort))} }
	var taken []vg.Rectangle
	for _, m := range markers {
		for _, score := range m.scores {
			c.DrawGlyph(m.style, place(score))
			taken = append(taken, m.style.Rectangle().Add(place(score)))
		}
		if b := m.bars; b != nil {
			span := func(x0, x1, y0, y1 float64) vg.Rectangle {
				return vg.Rectangle{Min: vg.Point{X: x(x0), Y: y(y0)}, Max: vg.Point{X: x(x1), Y: y(y1)}}
			}
			taken = append(taken, span(b.x.Low, b.x.High, b.y.centre(), b.y.centre()), span(b.x.centre(), b.x.centre(), b.y.Low, b.y.High))
		}
	}
	const away = 5 // a name goes in a corner, between the error bars
	sides := []struct {
		x text.XAlignment
		y text.YAlignment
		vg.Point
	}{
		{text.XLeft, text.YBottom, vg.Point{X: away, Y: away}}, {text.XRight, text.YBottom, vg.Point{X: -away, Y: away}},
		{text.XLeft, text.YTop, vg.Point{X: away, Y: -away}}, {text.XRight, text.YTop, vg.Point{X: -away, Y: -away}},
	}
	var labels []string
	var anchors []vg.Point
	for _, m := range markers {
		if len(m.scores) == 0 {
			continue
		}
		anchor := place(m.scores[0])
		if m.bars != nil {
			anchor = vg.Point{X: x(m.bars.x.centre()), Y: y(m.bars.y.centre())}
		}
		labels, anchors = append(labels, shorten(lettering(8), m.label, pageWidth/3)), append(anchors, anchor)
	}
	for i, label := range labels {
		anchor := anchors[i]
		for _, side := range sides {
			style, at := aligned(lettering(8), side.x, side.y), anchor.Add(side.Point)
			r := style.Rectangle(label).Add(at)
			touches := func(o vg.Rectangle) bool {
				return r.Min.X < o.Max.X && o.Min.X < r.Max.X && r.Min.Y < o.Max.Y && o.Min.Y < r.Max.Y
			}
			nearer := func(other vg.Point) bool { // and so would seem to have this name
				return at.Sub(other).Dot(at.Sub(other)) < at.Sub(anchor).Dot(at.Sub(anchor))
			}
			if c.Contains(r.Min) && c.Contains(r.Max) && !slices.ContainsFunc(taken, touches) && !slices.ContainsFunc(anchors, nearer) {
				c.FillText(style, at, label)
				taken = append(taken, r)
				break
			}
		}
	}
}
