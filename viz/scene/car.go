package scene

import (
	"image/color"
	"math"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/palette"
)

// A sprite is a car seen from above, heading right.
type sprite struct {
	at            point   // its middle
	length, width float64 // units
	shape         shape
	yaw           float64 // rad, clockwise
	ink           color.NRGBA
	accel         float64 // m/s²
	stopped       bool
	faded         float64 // from 0, solid, to 1, gone
}

// A shape is what a thing is drawn as, to judge by its size.
type shape int

const (
	saloon shape = iota
	lorry
	obstacle // such as a pedestrian or a bicycle
)

func shapeOf(size sim.Size) shape {
	switch {
	case size.Length < 2.5 || size.Width < 1.2:
		return obstacle
	case size.Length > 7:
		return lorry
	}
	return saloon
}

// The outlines of one side of a car whose length is 100 and width 43, about its middle.
var (
	cab          = outline{{33, 0}, {33, 20}, {49, 20}, {50, 0}}
	windscreen   = outline{{45, 0}, {45, 18}, {48, 16}, {48.5, 0}}
	trailer      = outline{{-50, 0}, {-50, 21.5}, {31.5, 21.5}, {31.5, 0}}
	trailerLight = outline{{-50.3, 11}, {-50.3, 21}, {-48.6, 21}, {-48.6, 11}}

	hull      = outline{{-50, 0}, {-49.5, 15}, {-44, 21}, {-22, 21.5}, {0, 20.6}, {28, 21.5}, {43, 20}, {49.5, 10}, {50, 0}}
	glass     = outline{{-38, 0}, {-35.5, 14.5}, {-14, 17.6}, {19, 17.8}, {24.5, 8}, {25, 0}}
	roof      = outline{{-26, 0}, {-25, 13}, {6.5, 13.6}, {8.5, 0}}
	bonnet    = outline{{27.5, 0}, {26, 11}, {45, 8}, {47, 0}}
	frontPost = outline{{4, 12.6}, {6.5, 12}, {21.5, 17.4}, {18, 18.6}}
	rearPost  = outline{{-24.5, 11.5}, {-20, 13}, {-27, 18}, {-37, 14.5}}
	midPost   = outline{{-8, 13}, {-6, 13}, {-6, 18.5}, {-8, 18.5}}
	mirror    = outline{{16.5, 19.5}, {13, 26}, {16.5, 26}, {20, 19.5}}
	frontTyre = outline{{23, 18}, {38, 18}, {38, 23}, {23, 23}}
	rearTyre  = outline{{-37, 18}, {-22, 18}, {-22, 23}, {-37, 23}}
	headlight = outline{{40, 18.6}, {45.2, 16.3}, {48.3, 9.5}, {44.5, 12}}
	taillight = outline{{-50.2, 6}, {-49.3, 16}, {-43, 20.6}, {-45.6, 15}, {-46.2, 6}}
)

type outline [][2]float64

// brakeLight returns how brightly the brake lights shine, from 0 to 1. Slowing
// that the engine alone could do leaves them dark.
func (s sprite) brakeLight() float64 {
	if s.stopped {
		return 0.5
	}
	return 0.5*ease(-s.accel, 0.4, 0.9) + 0.5*ease(-s.accel, 1, 6)
}

func (f frame) car(s sprite) {
	if s.faded >= 1 {
		return
	} else if s.faded > 0 {
		defer f.Veil(box(s.at.X, s.at.Y, 0, 0).Inset(-s.length, -0.6*s.length), s.faded)()
	}
	black, red := palette.RGB(0x0b0e13), palette.RGB(0xff2a1a)
	if s.shape == obstacle {
		const least = 7 // units
		w, h := max(s.length, least), max(s.width, least)
		f.Round(box(s.at.X-w/2, s.at.Y-h/2, w, h), min(w, h)/2, s.ink)
		return
	}
	along, unit := s.length/100, s.width/43
	s.at.X = f.Snap(s.at.X)
	sin, cos := math.Sincos(s.yaw)
	place := func(x, y float64) point {
		x, y = along*x, unit*y
		return pt(s.at.X+x*cos-y*sin, s.at.Y+x*sin+y*cos)
	}

	var corners []point
	fill := func(radius float64, ink color.NRGBA) {
		f.Polygon(corners, radius*unit, ink)
		corners = corners[:0]
	}
	// whole joins an outline to its reflection, and pair paints the two apart.
	whole := func(o outline, radius float64, ink color.NRGBA) {
		for _, p := range o {
			corners = append(corners, place(p[0], p[1]))
		}
		for i := len(o) - 2; i > 0; i-- {
			corners = append(corners, place(o[i][0], -o[i][1]))
		}
		fill(radius, ink)
	}
	pair := func(o outline, radius float64, ink color.NRGBA) {
		for _, side := range [...]float64{-1, 1} {
			for _, p := range o {
				corners = append(corners, place(p[0], side*p[1]))
			}
			fill(radius, ink)
		}
	}

	brake := s.brakeLight()
	if brake > 0 {
		for _, side := range [...]float64{-13, 13} {
			lamp, size := place(-50, side), unit*(13+11*brake)
			f.Glow(box(lamp.X-1.6*size, lamp.Y-size, 3.2*size, 2*size), palette.Fade(red, min(1.2*brake, 0.7)))
		}
	}
	lamps := palette.Mix(palette.RGB(0x7a1c1c), palette.RGB(0xff5a48), 2*brake)
	if s.shape == lorry {
		whole(cab, 6, s.ink)
		whole(windscreen, 2, palette.Mix(s.ink, black, 0.86))
		whole(trailer, 2, s.ink)
		pair(trailerLight, 0, lamps)
		return
	}
	pair(frontTyre, 2, black)
	pair(rearTyre, 2, black)
	pair(mirror, 2, palette.Mix(s.ink, black, 0.2))
	whole(hull, 9, s.ink)
	whole(bonnet, 5, palette.Mix(s.ink, palette.White, 0.16))
	whole(glass, 5, palette.Mix(s.ink, black, 0.86))
	for _, post := range [...]outline{frontPost, midPost, rearPost} {
		pair(post, 0, s.ink)
	}
	whole(roof, 4, palette.Mix(s.ink, palette.White, 0.16))
	pair(headlight, 1.5, palette.RGB(0xfffbe0))
	pair(taillight, 1.5, lamps)
}

// burst marks a collision.
func (f frame) burst(at point, radius float64) {
	const rays = 9
	for layer, ink := range [...]color.NRGBA{danger, palette.Yellow} {
		corners := make([]point, 2*rays)
		for i := range corners {
			r := radius / (1 + 0.8*float64(layer)) * [...]float64{1, 0.42, 0.75, 0.45, 0.9, 0.4}[i%6]
			sin, cos := math.Sincos(math.Pi * (float64(i) + 0.3) / rays)
			corners[i] = pt(at.X+0.8*r*sin, at.Y+r*cos)
		}
		f.Polygon(corners, 0, ink)
	}
}
