package plots

import (
	"image"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/headway/headway/viz/palette"
)

func TestFillingInStripsLeavesNoSeam(t *testing.T) {
	var wave vg.Path
	wave.Move(vg.Point{X: 300, Y: 5})
	wave.Line(vg.Point{X: 3, Y: 5})
	for i := range 1000 {
		wave.Line(vg.Point{X: 3 + 0.297*vg.Length(i), Y: vg.Length(40 + 25*math.Sin(float64(i)/9))})
	}
	wave.Close()
	pixels := func(fill func(pngCanvas)) []uint8 {
		c := pngCanvas{vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(pageWidth, vg.Inch), vgimg.UseDPI(dotsPerInch))}}
		c.SetColor(palette.Fade(palette.Ink, 0.5))
		fill(c)
		return c.Image().(*image.RGBA).Pix
	}
	whole, worst := pixels(func(c pngCanvas) { c.PngCanvas.Fill(wave) }), 0.0
	for i, level := range pixels(func(c pngCanvas) { c.Fill(wave) }) {
		worst = max(worst, math.Abs(float64(level)-float64(whole[i])))
	}
	assert.LessOrEqual(t, worst, 4.0, "of 255: the rasteriser rounds a corner to a 64th of a pixel")
}
