package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// An Align is the share of a text's width that lies left of its position.
type Align float64

// The usual alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// A Style says how to write. Its methods return changed copies.
type Style struct {
	Size  float64 // units
	Bold  bool
	Ink   color.NRGBA
	Align Align
}

// In returns the style in another colour.
func (s Style) In(ink color.NRGBA) Style { s.Ink = ink; return s }

// Aligned returns the style with another alignment.
func (s Style) Aligned(a Align) Style { s.Align = a; return s }

// Text writes one line whose digits and capitals are centred on y, and returns
// the x at which it ends.
func (c *Canvas) Text(x, y float64, s Style, text string) (end float64) {
	const capHeight = 0.69 // of the size
	f, width := c.face(s), c.Width(s, text)
	x -= float64(s.Align) * width
	if c.pixels(Rect{x, y - s.Size, width, 2 * s.Size}).Empty() {
		return x + width
	}
	pen, baseline := x*c.scale, int(math.Round((y+s.Size*capHeight/2)*c.scale))
	for _, r := range text {
		g, whole := f.glyph(r), math.Floor(pen)
		c.stencil(g.masks[min(int((pen-whole)*phases), phases-1)], image.Pt(int(whole), baseline), s.Ink)
		pen += g.advance
	}
	return x + width
}

// Width returns the width of a line, in units.
func (c *Canvas) Width(s Style, text string) float64 {
	f, width := c.face(s), 0.0
	for _, r := range text {
		width += f.glyph(r).advance
	}
	return width / c.scale
}

// Fit returns the text, cut short with an ellipsis if it is wider than room.
func (c *Canvas) Fit(s Style, text string, room float64) string {
	f, cut := c.face(s), 0
	room *= c.scale
	for i, r := range text {
		if room >= f.glyph('…').advance {
			cut = i
		}
		if room -= f.glyph(r).advance; room < 0 {
			return text[:cut] + "…"
		}
	}
	return text
}

// phases is the number of positions within a pixel at which a glyph is kept.
const phases = 3

type faceKey struct {
	size float64
	bold bool
}

type face struct {
	font.Face
	glyphs map[rune]*glyph
}

type glyph struct {
	masks   [phases]*image.Alpha // about the start of the baseline
	advance float64              // pixels
}

var fonts = sync.OnceValue(func() map[bool]*opentype.Font {
	return map[bool]*opentype.Font{
		false: must(opentype.Parse(liberationsansregular.TTF)),
		true:  must(opentype.Parse(liberationsansbold.TTF)),
	}
})

// must is for calls that only a damaged build can fail: the fonts are compiled in.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (c *Canvas) face(s Style) *face {
	key := faceKey{s.Size, s.Bold}
	if c.faces[key] == nil {
		options := &opentype.FaceOptions{Size: s.Size * c.scale, DPI: 72}
		c.faces[key] = &face{must(opentype.NewFace(fonts()[s.Bold], options)), map[rune]*glyph{}}
	}
	return c.faces[key]
}

func (f *face) glyph(r rune) *glyph {
	if g, ok := f.glyphs[r]; ok {
		return g
	}
	g := &glyph{}
	f.glyphs[r] = g
	if unicode.IsControl(r) {
		r = ' '
	}
	for phase := range g.masks {
		box, mask, origin, advance, _ := f.Glyph(fixed.Point26_6{X: fixed.Int26_6(64 * phase / phases)}, r)
		g.masks[phase], g.advance = image.NewAlpha(box), float64(advance)/64
		if mask != nil {
			draw.Draw(g.masks[phase], box, mask, origin, draw.Src)
		}
	}
	return g
}
