package canvas

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

var white = color.NRGBA{255, 255, 255, 255}

// area paints in white on black, at two pixels a unit, and returns the area covered, in units.
func area(paint func(c *Canvas)) float64 {
	const scale = 2
	dst := image.NewRGBA(image.Rect(0, 0, 100*scale, 100*scale))
	var c Canvas
	c.Begin(dst, scale)
	paint(&c)
	sum := 0.0
	for pixel := range slices.Chunk(dst.Pix, 4) {
		sum += float64(pixel[1]) / 255
	}
	return sum / (scale * scale)
}

func graph(points ...Point) Graph { return slices.Values(points) }

func TestShapesCoverTheirArea(t *testing.T) {
	nan := math.NaN()
	for name, shape := range map[string]struct {
		area  float64
		paint func(c *Canvas)
	}{
		"box":       {20.3 * 7.7, func(c *Canvas) { c.Fill(Rect{5.1, 9.35, 20.3, 7.7}, white) }},
		"hairline":  {0.2 * 50, func(c *Canvas) { c.Fill(Rect{5.1, 9, 0.2, 50}, white) }},
		"disc":      {math.Pi * 15 * 15, func(c *Canvas) { c.Dot(Point{40.2, 50.7}, 15, white) }},
		"half disc": {math.Pi * 15 * 15 / 2, func(c *Canvas) { c.Dot(Point{0, 50}, 15, white) }},
		"rounded":   {40*30 - (4-math.Pi)*64, func(c *Canvas) { c.Round(Rect{3.3, 4.4, 40, 30}, 8, white) }},
		"triangle":  {30 * 40 / 2, func(c *Canvas) { c.Polygon([]Point{{10, 10}, {40, 10}, {22, 50}}, 0, white) }},
		"overhang":  {20 * 20 / 2, func(c *Canvas) { c.Polygon([]Point{{-30, 50}, {20, 0}, {-30, 0}}, 0, white) }},
		"band": {100 * 20, func(c *Canvas) {
			c.Band(graph(Point{0, 10}, Point{100, 10}), graph(Point{0, 20}, Point{100, 40}), white)
		}},
		"slope": {2 * 100 * math.Hypot(1, 0.5), func(c *Canvas) { c.Curve(graph(Point{-20, 10}, Point{120, 80}), 2, 0, white) }},
		"broken": {2 * 63, func(c *Canvas) {
			c.Curve(graph(Point{0, 9}, Point{30, 9}, Point{50, nan}, Point{69, 9}, Point{100, 9}), 2, 0, white)
		}},
		"clipped": {10 * 10, func(c *Canvas) { defer c.Clip(Rect{5, 5, 10, 10})(); c.Fill(Rect{-1e9, -1e9, 2e9, 2e9}, white) }},
		"veiled": {400 * 0.25, func(c *Canvas) {
			defer c.Veil(Rect{0, 0, 50, 50}, 0.75)()
			c.Fill(Rect{5, 5, 20, 20}, white)
			c.Fill(Rect{5, 5, 10, 10}, white)
		}},
	} {
		assert.InEpsilon(t, shape.area, area(shape.paint), 0.04, name)
	}
}

func TestWhatIsNotFiniteIsLeftOut(t *testing.T) {
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300} {
		assert.Zero(t, area(func(c *Canvas) {
			c.Fill(Rect{v, 5, 10, 10}, white)
			c.Dot(Point{5, v}, 3, white)
			c.Glow(Rect{v, v, 10, 10}, white)
			c.Polygon([]Point{{v, 0}, {v, 10}, {v, 5}}, 1, white)
			c.Curve(graph(Point{0, v}, Point{50, v}), 2, 0, white)
			c.Text(v, 20, Style{Size: 12, Ink: white}, "text")
		}), v)
	}
}

func TestTextFitsItsRoom(t *testing.T) {
	style := Style{Size: 14, Ink: white}
	assert.Positive(t, area(func(c *Canvas) {
		assert.Equal(t, "short", c.Fit(style, "short", 60))
		cut := c.Fit(style, "a name that is far too long", 60)
		assert.Regexp(t, "^a na.*…$", cut)
		assert.LessOrEqual(t, c.Text(0, 20, style, cut), 60.0)
		c.Text(0, 50, style, "\x00\xff漢")
	}))
}
