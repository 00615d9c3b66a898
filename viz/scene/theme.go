package scene

import (
	"image/color"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/viz/internal/canvas"
	"github.com/headway/headway/viz/palette"
)

// The scene is dark, so it takes the palette's lighter colours. No colour stands
// alone: each state also has a word or a shape.
var (
	night   = palette.RGB(0x0e1218)
	panel   = palette.RGB(0x181e28)
	rule    = palette.RGB(0x2a3240)
	asphalt = palette.RGB(0x2b313c)
	paint   = palette.RGB(0x707a8a)
	dim     = palette.RGB(0x98a2b3)
	bright  = palette.RGB(0xeef1f6)
	traffic = palette.RGB(0xd5dae3)

	safe    = palette.Mix(palette.Green, palette.RGB(0x40ffc8), 0.35)
	belief  = palette.RGB(0xc9a7ff) // what the sensor makes of the road
	warning = palette.Orange
	danger  = palette.Mix(palette.Vermilion, palette.RGB(0xff5040), 0.7)

	carInks  = []color.NRGBA{palette.Sky, palette.Purple, palette.Yellow, palette.Orange, palette.RGB(0x9b8cff), palette.RGB(0xa8e0c0)}
	modeInks = [...]color.NRGBA{safety.Normal: safe, safety.Recover: warning, safety.Emergency: danger}
)

var (
	small   = canvas.Style{Size: 14, Ink: dim}
	body    = canvas.Style{Size: 16, Ink: bright}
	strong  = canvas.Style{Size: 16, Bold: true, Ink: bright}
	heading = canvas.Style{Size: 24, Bold: true, Ink: bright}
	readout = canvas.Style{Size: 36, Bold: true, Ink: bright}
)

// Spacing, in units.
const (
	margin = 16.0 // around the frame
	gutter = 10.0 // between panels
	corner = 8.0  // a panel's radius
)

type (
	rect  = canvas.Rect
	point = canvas.Point
)

func box(x, y, w, h float64) rect { return rect{X: x, Y: y, W: w, H: h} }
func pt(x, y float64) point       { return point{X: x, Y: y} }
