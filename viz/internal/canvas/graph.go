package canvas

import (
	"image/color"
	"iter"
	"math"

	"github.com/headway/headway/internal/finite"
)

// A Graph yields points from left to right. One whose y is NaN breaks the curve.
type Graph = iter.Seq[Point]

// subColumns is how many vertical slices of each pixel are sampled, to smooth steep curves.
const subColumns = 3

// A span is the part of one vertical slice that is painted, in pixels. It is
// empty if its top is below its bottom.
type span struct{ top, bottom float64 }

var noSpan = span{math.Inf(1), math.Inf(-1)}

// include branches, since min and max, which must look out for NaN, take twice as long.
func (s *span) include(top, bottom float64) {
	if top < s.top {
		s.top = top
	}
	if bottom > s.bottom {
		s.bottom = bottom
	}
}

// Curve paints a graph across the clip with a round pen. If dash is not zero, it
// is the length of each dash and of each space, along x.
func (c *Canvas) Curve(g Graph, width, dash float64, ink color.NRGBA) {
	path := c.trace(g, 0)
	radius := width * c.scale / 2
	reach := int(radius*subColumns - 0.5)
	pen := c.blank(1)
	for d := -reach; d <= reach; d++ {
		rise := math.Sqrt(radius*radius - float64(d*d)/(subColumns*subColumns))
		for i := max(0, -d); i < min(len(pen), len(pen)-d); i++ {
			pen[i].include(path[i+d].top-rise, path[i+d].bottom+rise)
		}
	}
	if period := int(2 * dash * c.scale * subColumns); period > 0 {
		for i := range pen {
			if 2*((i+subColumns*c.clip.Min.X)%period) >= period {
				pen[i] = noSpan
			}
		}
	}
	c.paint(pen, ink)
}

// Band paints what lies between two graphs, across the clip.
func (c *Canvas) Band(a, b Graph, ink color.NRGBA) {
	band := c.trace(a, 0)
	for i, s := range c.trace(b, 1) {
		band[i].include(s.top, s.bottom)
	}
	c.paint(band, ink)
}

// blank returns one of the two buffers, with an empty span for each slice of the clip.
func (c *Canvas) blank(buffer int) []span {
	spans := c.spans[buffer][:0]
	for range subColumns * c.clip.Dx() {
		spans = append(spans, noSpan)
	}
	c.spans[buffer] = spans
	return spans
}

// trace returns the span through which the graph passes in each slice.
func (c *Canvas) trace(g Graph, buffer int) []span {
	spans := c.blank(buffer)
	from := Point{Y: math.NaN()}
	for p := range g {
		to := Point{(p.X*c.scale - float64(c.clip.Min.X)) * subColumns, p.Y * c.scale}
		slope := (to.Y - from.Y) / max(to.X-from.X, 1e-9)
		if finite.Is(slope) && to.X >= 0 && from.X < float64(len(spans)) {
			for i := int(max(from.X, 0)); i < len(spans) && float64(i) <= to.X; i++ {
				enter := from.Y + slope*max(0, float64(i)-from.X)
				leave := to.Y - slope*max(0, to.X-float64(i+1))
				spans[i].include(min(enter, leave), max(enter, leave))
			}
		}
		from = to
	}
	return spans
}

func (c *Canvas) paint(spans []span, ink color.NRGBA) {
	for x := c.clip.Min.X; x < c.clip.Max.X; x, spans = x+1, spans[subColumns:] {
		// Between the inner top and bottom, every slice covers its pixel.
		outer, inner := noSpan, span{math.Inf(-1), math.Inf(1)}
		for _, s := range spans[:subColumns] {
			outer.include(s.top, s.bottom)
			inner = span{max(inner.top, s.top), min(inner.bottom, s.bottom)}
		}
		top, bottom := max(outer.top, float64(c.clip.Min.Y)), min(outer.bottom, float64(c.clip.Max.Y))
		if !(top < bottom) {
			continue
		}
		for y := int(top); float64(y) < bottom; y++ {
			cover := float64(subColumns)
			if float64(y) < inner.top || float64(y+1) > inner.bottom {
				cover = 0
				for _, s := range spans[:subColumns] {
					cover += overlap(y, s.top, s.bottom)
				}
			}
			blend(c.dst.Pix[c.dst.PixOffset(x, y):], pack(ink), uint32(cover*float64(ink.A)*(256.0/255/subColumns)+0.5))
		}
	}
}
