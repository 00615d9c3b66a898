// Package canvas paints smooth shapes, curves and text into an image.
//
// It is made for animation without a graphics card: a shape costs about as much
// as the pixels that it touches, and a frame of the scene takes milliseconds.
// Coordinates are in units of any number of pixels, with y downward. Whatever is
// not finite, or outside the clip, is left out. The image stays opaque.
package canvas

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"

	"github.com/headway/headway/internal/finite"
)

// A Point is a position, in units.
type Point struct{ X, Y float64 }

// A Rect is a box, in units.
type Rect struct{ X, Y, W, H float64 }

// Right returns the x of the right edge.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom returns the y of the bottom edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Centre returns the middle of the box.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Inset returns the box less a margin on each side.
func (r Rect) Inset(dx, dy float64) Rect { return Rect{r.X + dx, r.Y + dy, r.W - 2*dx, r.H - 2*dy} }

// Contains says whether p is in the box.
func (r Rect) Contains(p Point) bool {
	return r.X <= p.X && p.X <= r.Right() && r.Y <= p.Y && p.Y <= r.Bottom()
}

// A Canvas paints one image at a time. Its zero value is ready for [Canvas.Begin],
// and it keeps glyphs and buffers from one image to the next.
type Canvas struct {
	dst   *image.RGBA
	scale float64 // pixels per unit
	clip  image.Rectangle

	raster vector.Rasterizer
	cover  []uint8
	under  []uint8
	spans  [2][]span
	faces  map[faceKey]*face
}

// Begin starts to paint dst, whose bounds start at the origin, at scale pixels per unit.
func (c *Canvas) Begin(dst *image.RGBA, scale float64) {
	if scale != c.scale {
		c.faces = map[faceKey]*face{}
	}
	c.dst, c.scale, c.clip = dst, scale, dst.Rect
}

// Snap returns the nearest coordinate that lies between two pixels. What moves by
// whole pixels does not shimmer.
func (c *Canvas) Snap(v float64) float64 { return math.Round(v*c.scale) / c.scale }

// Clip confines painting to r until the returned function is called.
func (c *Canvas) Clip(r Rect) (restore func()) {
	before := c.clip
	c.clip = c.pixels(r)
	return func() { c.clip = before }
}

// Veil makes all that is painted in r, until the returned function is called,
// transparent as one layer, by a share from 0 to 1. Veils do not nest.
func (c *Canvas) Veil(r Rect, share float64) (finish func()) {
	box := c.pixels(r)
	row := func(y int) []uint8 { return c.dst.Pix[c.dst.PixOffset(box.Min.X, y):][:4*box.Dx()] }
	c.under = c.under[:0]
	for y := box.Min.Y; y < box.Max.Y; y++ {
		c.under = append(c.under, row(y)...)
	}
	return func() {
		under := c.under
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for pixels := row(y); len(pixels) > 0; pixels, under = pixels[4:], under[4:] {
				blend(pixels, binary.LittleEndian.Uint32(under), uint32(256*share))
			}
		}
	}
}

// pixels returns the pixels within the clip that r touches.
func (c *Canvas) pixels(r Rect) image.Rectangle {
	const far = 1 << 20
	if !(r.W > 0 && r.H > 0 && finite.Is(r.X) && finite.Is(r.Y)) {
		return image.Rectangle{}
	}
	at := func(v float64, round func(float64) float64) int { return int(round(min(max(v*c.scale, -far), far))) }
	return image.Rect(at(r.X, math.Floor), at(r.Y, math.Floor), at(r.Right(), math.Ceil), at(r.Bottom(), math.Ceil)).Intersect(c.clip)
}

// Fill paints a box.
func (c *Canvas) Fill(r Rect, ink color.NRGBA) { c.Round(r, 0, ink) }

// Dot paints a disc.
func (c *Canvas) Dot(at Point, radius float64, ink color.NRGBA) {
	c.Round(Rect{at.X - radius, at.Y - radius, 2 * radius, 2 * radius}, radius, ink)
}

// Round paints a box with rounded corners.
func (c *Canvas) Round(r Rect, radius float64, ink color.NRGBA) {
	box := c.pixels(r)
	left, top, right, bottom := r.X*c.scale, r.Y*c.scale, r.Right()*c.scale, r.Bottom()*c.scale
	radius = min(radius, r.W/2, r.H/2) * c.scale
	for y := box.Min.Y; y < box.Max.Y; y++ {
		rowCover := overlap(y, top, bottom)
		dy := max(top+radius-(float64(y)+0.5), float64(y)+0.5-(bottom-radius))
		cover := func(x int) float64 {
			if dx := max(left+radius-(float64(x)+0.5), float64(x)+0.5-(right-radius)); radius > 0 && dx > 0 && dy > 0 {
				return min(max(radius+0.5-math.Sqrt(dx*dx+dy*dy), 0), rowCover)
			}
			return overlap(x, left, right) * rowCover
		}
		// Work inward from both ends, to the run that is covered evenly.
		from, to := box.Min.X, box.Max.X
		for ; from < to && cover(from) < rowCover; from++ {
			c.run(from, from+1, y, ink, cover(from))
		}
		for ; from < to && cover(to-1) < rowCover; to-- {
			c.run(to-1, to, y, ink, cover(to-1))
		}
		c.run(from, to, y, ink, rowCover)
	}
}

// overlap returns how much of pixel i lies between lo and hi.
func overlap(i int, lo, hi float64) float64 {
	return max(0, min(float64(i+1), hi)-max(float64(i), lo))
}

// Glow paints a light that fades from the middle of r to the ellipse within it.
func (c *Canvas) Glow(r Rect, ink color.NRGBA) {
	box, mid := c.pixels(r), r.Centre()
	for y := box.Min.Y; y < box.Max.Y; y++ {
		dy := ((float64(y)+0.5)/c.scale - mid.Y) * 2 / r.H
		for x := box.Min.X; x < box.Max.X; x++ {
			dx := ((float64(x)+0.5)/c.scale - mid.X) * 2 / r.W
			if light := 1 - dx*dx - dy*dy; light > 0 {
				c.run(x, x+1, y, ink, light*light*light)
			}
		}
	}
}

// Polygon paints the shape with these corners, each rounded off by up to radius.
func (c *Canvas) Polygon(corners []Point, radius float64, ink color.NRGBA) {
	lo, hi := corners[0], corners[0]
	for _, p := range corners {
		lo, hi = Point{min(lo.X, p.X), min(lo.Y, p.Y)}, Point{max(hi.X, p.X), max(hi.Y, p.Y)}
	}
	box := c.pixels(Rect{lo.X, lo.Y, hi.X - lo.X, hi.Y - lo.Y})
	if box.Empty() {
		return
	}
	// toward returns the point at which the rounding of corner p meets its edge to q.
	toward := func(p, q Point, by float64) (x, y float32) {
		share := min(0.5, by/(math.Hypot(q.X-p.X, q.Y-p.Y)+1e-9))
		return float32((p.X+share*(q.X-p.X))*c.scale - float64(box.Min.X)), float32((p.Y+share*(q.Y-p.Y))*c.scale - float64(box.Min.Y))
	}
	z, n := &c.raster, len(corners)
	z.Reset(box.Dx(), box.Dy())
	z.MoveTo(toward(corners[n-1], corners[0], radius))
	for i, p := range corners {
		z.LineTo(toward(p, corners[(i+n-1)%n], radius))
		px, py := toward(p, p, 0)
		qx, qy := toward(p, corners[(i+1)%n], radius)
		z.QuadTo(px, py, qx, qy)
	}
	z.ClosePath()

	c.cover = append(c.cover[:0], make([]uint8, box.Dx()*box.Dy())...)
	mask := &image.Alpha{Pix: c.cover, Stride: box.Dx(), Rect: z.Bounds()}
	z.DrawOp = draw.Src
	z.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	c.stencil(mask, box.Min, ink)
}

// stencil paints through a mask that is moved by an offset, in pixels.
func (c *Canvas) stencil(mask *image.Alpha, offset image.Point, ink color.NRGBA) {
	box := mask.Rect.Add(offset).Intersect(c.clip)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := c.dst.Pix[c.dst.PixOffset(box.Min.X, y):]
		for i, cover := range mask.Pix[mask.PixOffset(box.Min.X-offset.X, y-offset.Y):][:box.Dx()] {
			if cover > 0 {
				blend(row[4*i:], pack(ink), (uint32(cover)*uint32(ink.A)+127)/254)
			}
		}
	}
}

// run paints the pixels from x0 up to x1 in row y, of which a share is covered.
func (c *Canvas) run(x0, x1, y int, ink color.NRGBA, cover float64) {
	weight := uint32(cover*float64(ink.A)*(256.0/255) + 0.5)
	if x0 >= x1 || weight == 0 {
		return
	}
	row, rgb := c.dst.Pix[c.dst.PixOffset(x0, y):][:4*(x1-x0)], pack(ink)
	if weight < 256 {
		for ; len(row) >= 4; row = row[4:] {
			blend(row, rgb, weight)
		}
		return
	}
	blend(row, rgb, weight)
	for done := 4; done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}

func pack(ink color.NRGBA) uint32 { return uint32(ink.R) | uint32(ink.G)<<8 | uint32(ink.B)<<16 }

// blend moves a pixel toward rgb by a weight out of 256. Red and blue share a product.
func blend(pixel []uint8, rgb, weight uint32) {
	const redBlue, green, opaque = 0x00ff00ff, 0x0000ff00, 0xff000000
	under := binary.LittleEndian.Uint32(pixel)
	rb := (rgb&redBlue*weight + under&redBlue*(256-weight)) >> 8 & redBlue
	g := (rgb&green*weight + under&green*(256-weight)) >> 8 & green
	binary.LittleEndian.PutUint32(pixel, rb|g|opaque)
}
