package plots

import (
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/viz/palette"
)

// A Format is a kind of picture file.
type Format string

// The formats, named by their extensions.
const (
	PNG Format = ".png" // at 200 dots an inch
	SVG Format = ".svg"
	PDF Format = ".pdf"
)

const dotsPerInch = 200

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(filepath.Ext(path))); f {
	case PNG, SVG, PDF:
		return f, nil
	}
	return "", fmt.Errorf("%s: the name of a plot must end in .png, .svg or .pdf", path)
}

// A Figure is a picture of some size.
type Figure struct {
	Width, Height vg.Length
	Draw          func(draw.Canvas)
}

// Save writes the figure, atomically, in the format that the file's name asks for.
func (f Figure) Save(path string) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return f.Write(w, format) })
}

// Write writes the figure on white.
func (f Figure) Write(w io.Writer, format Format) error {
	var page vg.CanvasWriterTo
	switch format {
	case PNG:
		page = pngCanvas{vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(f.Width, f.Height), vgimg.UseDPI(dotsPerInch))}}
	case SVG:
		page = &svgCanvas{Canvas: vgsvg.New(f.Width, f.Height)}
	case PDF:
		page = pdfCanvas{vgpdf.New(f.Width, f.Height)}
	default:
		return fmt.Errorf("unknown format %q", format)
	}
	c := draw.New(page)
	c.SetColor(palette.White)
	c.Fill(c.Path())
	f.Draw(c)
	_, err := page.WriteTo(w)
	return err
}

// printable replaces what XML forbids, and what would break a line.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, s)
}

// pngCanvas strokes and fills a long path in pieces: the rasteriser's time grows with the
// square of how often one path crosses a row of pixels.
type pngCanvas struct{ vgimg.PngCanvas }

func (c pngCanvas) Stroke(path vg.Path) {
	const piece = 48
	path = slices.Clone(path)
	for len(path) > 2*piece && path[piece].Type == vg.LineComp {
		c.PngCanvas.Stroke(path[:piece+2]) // the pieces overlap, so that no joint shows
		path = path[piece:]
		path[0].Type = vg.MoveComp
	}
	c.PngCanvas.Stroke(path)
}

// Fill takes a long path, which is a band's polygon, in upright strips. They meet between pixels, so no seam shows.
func (c pngCanvas) Fill(path vg.Path) {
	const long, stripWidth = 500, 16 * vg.Inch / dotsPerInch
	if len(path) < long {
		c.PngCanvas.Fill(path)
		return
	}
	var corners []vg.Point
	for _, part := range path {
		if part.Type != vg.CloseComp {
			corners = append(corners, part.Pos)
		}
	}
	width, _ := c.Size()
	var strip draw.Canvas
	for ; strip.Min.X < width; strip.Min.X = strip.Max.X {
		strip.Max.X += stripWidth
		var piece vg.Path
		for i, corner := range strip.ClipPolygonX(corners) {
			if i == 0 {
				piece.Move(corner)
			}
			piece.Line(corner)
		}
		c.PngCanvas.Fill(piece)
	}
}

// svgCanvas makes the output of vgsvg look the same everywhere, and shorter. Each
// long label keeps its width in whatever font the reader has, and an image fills its box.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length // of each label
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}

func (c *svgCanvas) WriteTo(w io.Writer) (int64, error) {
	const long = 12 // points
	var raw, svg strings.Builder
	if _, err := c.Canvas.WriteTo(&raw); err != nil {
		return 0, err
	}
	for i, part := range strings.SplitAfter(raw.String(), "<text ") {
		if i > 0 && c.widths[i-1] > long {
			fmt.Fprintf(&svg, `textLength="%.1f" lengthAdjust="spacingAndGlyphs" `, c.widths[i-1])
		}
		svg.WriteString(part)
	}
	n, err := strings.NewReplacer(
		`<svg `, `<svg font-family="Liberation Sans,Helvetica,Arial,sans-serif" `,
		"\n\tstyle=\"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;", ` style="`,
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
	).WriteString(w, svg.String())
	return int64(n), err
}

// pdfCanvas mends two faults of vgpdf: it writes UTF-8 in a Windows-1252 font,
// and darkens a transparent colour by its own opacity.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if encoded, err := charmap.Windows1252.NewEncoder().String(strings.ReplaceAll(text, "−", "–")); err == nil {
		c.Canvas.FillString(face, at, encoded)
	} else {
		c.Fill(outline(face, at, text)) // such as a Greek letter
	}
}

// outline returns the shapes of a line of text.
func outline(face font.Face, at vg.Point, text string) (path vg.Path) {
	const unitsPerEm = 2048
	scale := face.Font.Size / unitsPerEm
	place := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(scale))
	}
	for _, r := range text {
		glyph, _ := face.Face.GlyphIndex(nil, r) // the font's box, if it has none
		segments, _ := face.Face.LoadGlyph(nil, glyph, unitsPerEm, nil)
		var from vg.Point
		for _, s := range segments {
			to := place(s.Args[0])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(to)
			case sfnt.SegmentOpQuadTo: // as the cubic that it equals, since PDF has no other
				control := to.Scale(2.0 / 3)
				to = place(s.Args[1])
				path.CubeTo(control.Add(from.Scale(1.0/3)), control.Add(to.Scale(1.0/3)), to)
			default: // TrueType has no cubics
				path.Line(to)
			}
			from = to
		}
		at.X += face.Width(string(r))
	}
	return path
}

func (c pdfCanvas) SetColor(ink color.Color) {
	if straight, ok := ink.(color.NRGBA); ok {
		ink = color.RGBA(straight)
	}
	c.Canvas.SetColor(ink)
}
