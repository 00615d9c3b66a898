package plots

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/palette"
)

// pageWidth is that of the text on a page, at which labels are 9 points high.
const pageWidth = 7 * vg.Inch

func lettering(size vg.Length) text.Style {
	return text.Style{
		Color:   palette.Ink,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

func aligned(s text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	s.XAlign, s.YAlign = x, y
	return s
}

func pen(ink color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: ink, Width: width, Dashes: dashes}
}

// tint returns an opaque, paler colour. Strength 1 is the colour itself.
func tint(ink color.NRGBA, strength float64) color.NRGBA {
	return palette.Mix(palette.White, ink, strength)
}

// New returns an empty plot in the style of this package's figures.
func New(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	p.Title.TextStyle.Font, p.Legend.TextStyle.Font = lettering(10).Font, lettering(8).Font
	measured := measuredText{plot.DefaultTextHandler, map[typeset][3]vg.Length{}}
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle.Handler, a.Tick.Label.Handler = measured, measured
		a.Label.TextStyle.Font, a.Label.TextStyle.Color, a.Label.Padding = lettering(9).Font, palette.Ink, 4
		a.Tick.Label.Font, a.Tick.Label.Color = lettering(8).Font, palette.Ink
		a.LineStyle, a.Tick.LineStyle = pen(palette.Grey, 0.6), pen(palette.Grey, 0.6)
		a.Padding, a.Tick.Length = 0, 3
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = roundTicks(9), roundTicks(7)
	faint := pen(tint(palette.Grey, 0.18), 0.5)
	p.Add(&plotter.Grid{Vertical: faint, Horizontal: faint})
	return p
}

// measuredText remembers the size of each label, which laying out a plot asks for many times.
type measuredText struct {
	text.Handler
	sizes map[typeset][3]vg.Length
}

type typeset struct {
	text string
	font font.Font
}

func (m measuredText) Box(text string, f font.Font) (width, height, depth vg.Length) {
	size, ok := m.sizes[typeset{text, f}]
	if !ok {
		size[0], size[1], size[2] = m.Handler.Box(text, f)
		m.sizes[typeset{text, f}] = size
	}
	return size[0], size[1], size[2]
}

func roundTicks(parts int) plot.TickerFunc {
	return func(lo, hi float64) (ticks []plot.Tick) {
		for _, t := range axis.Ticks(lo, hi, parts) {
			ticks = append(ticks, plot.Tick{Value: min(max(t.Value, lo), hi), Label: t.Label})
		}
		return ticks
	}
}

func setRange(a *plot.Axis, r axis.Range) { a.Min, a.Max = r.Min, r.Max }

// A sheet is a title and a legend over a grid of plots.
type sheet struct {
	title  string
	legend []key
	plots  [][]*plot.Plot
	scale  *colourScale // to the right of the plots, if any
}

// A key is one entry of a legend.
type key struct {
	label  string
	sample []plot.Thumbnailer
}

// explain adds a key, unless the legend has one with that label.
func (s *sheet) explain(label string, sample ...plot.Thumbnailer) {
	label = shorten(lettering(8), label, pageWidth/2)
	for _, k := range s.legend {
		if k.label == label {
			return
		}
	}
	s.legend = append(s.legend, key{label, sample})
}

// figure returns the sheet with plots of some height in all.
func (s *sheet) figure(plotsHeight vg.Length) Figure {
	const pad, titleHeight, keyHeight, sampleWidth = 8, 20, 13, 15
	label := aligned(lettering(8), text.XLeft, text.YCenter)

	places := make([]vg.Point, len(s.legend)) // from the legend's top left
	var next vg.Point
	var top vg.Length
	for i, k := range s.legend {
		width := sampleWidth + 4 + label.Width(k.label)
		if next.X+width > pageWidth-2*pad {
			next = vg.Point{Y: next.Y - keyHeight}
		}
		places[i], top = next, keyHeight-next.Y+4
		next.X += width + 9
	}
	if s.title != "" {
		top += titleHeight
	}

	return Figure{Width: pageWidth, Height: plotsHeight + top + 2*pad, Draw: func(c draw.Canvas) {
		c = draw.Crop(c, pad, -pad, pad, -pad)
		corner := vg.Point{X: c.Min.X, Y: c.Max.Y}
		if s.title != "" {
			style := aligned(lettering(11.5), text.XLeft, text.YTop)
			c.FillText(style, corner, shorten(style, s.title, c.Size().X))
			corner.Y -= titleHeight
		}
		for i, k := range s.legend {
			at := corner.Add(places[i])
			sample := c
			sample.Rectangle = vg.Rectangle{Min: at.Add(vg.Point{Y: -8}), Max: at.Add(vg.Point{X: sampleWidth})}
			for _, t := range k.sample {
				t.Thumbnail(&sample)
			}
			c.FillText(label, at.Add(vg.Point{X: sampleWidth + 4, Y: -3}), k.label)
		}
		s.drawPlots(draw.Crop(c, 0, 0, 0, -top))
	}}
}

func (s *sheet) drawPlots(c draw.Canvas) {
	const scaleWidth = 56
	if s.scale != nil {
		c = draw.Crop(c, 0, -scaleWidth, 0, 0)
	}
	tiles := plot.Align(s.plots, draw.Tiles{Rows: len(s.plots), Cols: len(s.plots[0]), PadX: 16, PadY: 9}, c)
	for i, row := range s.plots {
		for j, p := range row {
			if p != nil { // the last row may be short
				p.Draw(tiles[i][j])
			}
		}
	}
	if s.scale != nil {
		last := len(s.plots) - 1
		c.Min = vg.Point{X: c.Max.X + 10, Y: s.plots[last][0].DataCanvas(tiles[last][0]).Min.Y}
		c.Max = vg.Point{X: c.Max.X + scaleWidth, Y: s.plots[0][0].DataCanvas(tiles[0][0]).Max.Y}
		s.scale.draw(c)
	}
}

// shorten makes users' text one printable line that fits in some room.
func shorten(style text.Style, s string, room vg.Length) string {
	const mostRunes = 200
	runes := []rune(printable(s))
	if len(runes) <= mostRunes && style.Width(string(runes)) <= room {
		return string(runes)
	}
	runes = runes[:min(len(runes), mostRunes)]
	for len(runes) > 0 && style.Width(string(runes)+"…") > room {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

// A colourScale says which value each colour stands for.
type colourScale struct {
	label  string
	values axis.Range
	ink    func(v float64) color.NRGBA
	ticks  []axis.Tick
}

func (s *colourScale) draw(c draw.Canvas) {
	const width, steps = 9, 80
	for i := range steps { // each reaches to the top, so that no seam shows
		share := float64(i) / steps
		c.SetColor(s.ink(s.values.Min + (share+0.5/steps)*(s.values.Max-s.values.Min)))
		c.Fill(vg.Rectangle{Min: vg.Point{X: c.Min.X, Y: c.Y(share)}, Max: vg.Point{X: c.Min.X + width, Y: c.Max.Y}}.Path())
	}
	for _, t := range s.ticks {
		at := vg.Point{X: c.Min.X + width + 3, Y: c.Y(s.values.Share(t.Value))}
		c.FillText(aligned(lettering(8), text.XLeft, text.YCenter), at, t.Label)
	}
	upright := aligned(lettering(9), text.XCenter, text.YBottom)
	upright.Rotation = quarterTurn
	c.FillText(upright, vg.Point{X: c.Max.X, Y: c.Center().Y}, s.label)
}
