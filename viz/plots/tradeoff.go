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
}

// Tradeoff plots comfort against tracking: the best is at the bottom left.
func Tradeoff(title string, contenders ...Contender) Figure {
	title, contenders = fitSeries(title, contenders)
	s, p := &sheet{title: title}, New(trackingLabel+": lower is better", discomfortLabel+": lower is better")
	xs, ys := axis.Range{Max: 0.01}, axis.Range{Max: 0.01}
	var markers []marker
	for i, c := range contenders {
		shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond{}}
		m := marker{style: draw.GlyphStyle{Color: palette.Series(i), Radius: 4, Shape: shapes[i%len(shapes)]}, label: c.Name}
		collisions := 0
		for _, score := range c.Scores {
			collisions += score.Collisions
			if score.Tracking.Exists() && score.Discomfort.Exists() {
				m.scores = append(m.scores, score)
				xs.Include(1.15 * float64(score.Tracking))
				ys.Include(1.15 * float64(score.Discomfort))
			}
		}
		if collisions > 0 {
			m.label = fmt.Sprintf("%s (collisions: %d)", m.label, collisions)
		}
		s.explain(m.label, m)
		markers = append(markers, m)
	}
	setRange(&p.X, xs)
	setRange(&p.Y, ys)
	p.Add(plotterFunc(func(c draw.Canvas, p *plot.Plot) { drawMarkers(c, p, markers) }))
	s.plots = [][]*plot.Plot{{p}}
	return s.figure(3.6 * vg.Inch)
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
}

func (m marker) Thumbnail(c *draw.Canvas) { c.DrawGlyphNoClip(m.style, c.Center()) }

// drawMarkers draws every score, and writes each name beside its first if there is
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
	}
	const away = 7
	sides := []struct {
		x text.XAlignment
		y text.YAlignment
		vg.Point
	}{
		{text.XLeft, text.YCenter, vg.Point{X: away, Y: 1}}, {text.XRight, text.YCenter, vg.Point{X: -away, Y: 1}},
		{text.XCenter, text.YBottom, vg.Point{Y: away}}, {text.XCenter, text.YTop, vg.Point{Y: -away}},
	}
	for _, m := range markers {
		if len(m.scores) == 0 {
			continue
		}
		label := shorten(lettering(8), m.label, pageWidth/3)
		for _, side := range sides {
			style, at := aligned(lettering(8), side.x, side.y), place(m.scores[0]).Add(side.Point)
			r := style.Rectangle(label).Add(at)
			touches := func(o vg.Rectangle) bool {
				return r.Min.X < o.Max.X && o.Min.X < r.Max.X && r.Min.Y < o.Max.Y && o.Min.Y < r.Max.Y
			}
			if c.Contains(r.Min) && c.Contains(r.Max) && !slices.ContainsFunc(taken, touches) {
				c.FillText(style, at, label)
				taken = append(taken, r)
				break
			}
		}
	}
}
