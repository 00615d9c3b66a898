package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// drawFace makes a face of random place, size, tilt, turn, build and lighting,
// among clutter that may hide part of it.
func drawFace(rng *rand.Rand) face {
	f := newFace(keptSide)
	u := func(low, high float64) float64 { return between(rng, low, high) }
	clutter := func(n int, size float64) {
		for range n {
			f.paint(r2.Vec{X: u(-1, 1), Y: u(-1, 1)}, u(0.05, size), u(0.05, size), u(0, math.Pi), u(-1, 1))
		}
	}
	f.paint(r2.Vec{}, 2, 2, 0, u(-0.8, 0.8))
	clutter(6, 0.5)

	centre, size, tilt := r2.Vec{X: u(-0.05, 0.05), Y: u(-0.05, 0.05)}, u(0.4, 0.55), u(-0.35, 0.35)
	part := func(x, y, width, height, shade float64) r2.Vec {
		at := r2.Add(centre, r2.Rotate(r2.Vec{X: size * x, Y: size * y}, tilt, r2.Vec{}))
		f.paint(at, size*width, size*height, tilt, shade)
		return at
	}
	skin, hair, width, turn := u(-0.3, 0.8), u(-1, 0.6), u(0.7, 0.9), u(-0.15, 0.15)
	part(0, u(-0.3, -0.1), width+u(0, 0.15), u(0.8, 1.1), hair)
	part(0, 0.05, width, 0.95, skin)
	var eyes [2]r2.Vec
	spread, level, open := u(0.26, 0.4), u(-0.32, -0.18), u(0.05, 0.11)
	for i, x := range []float64{turn - spread, turn + spread} {
		part(x, level-u(0.17, 0.23), 0.2, 0.04, hair)
		part(x, level, 0.18, open, 0.9)
		eyes[i] = part(x, level, 0.08, open, -0.9)
	}
	nose := part(1.5*turn, u(0.12, 0.3), u(0.1, 0.17), 0.08, skin-u(0.25, 0.5))
	part(turn, u(0.52, 0.66), u(0.2, 0.35), u(0.04, 0.12), skin-u(0.3, 0.7))
	clutter(rng.IntN(3), 0.3)

	light, grain := r2.Vec{X: u(-0.3, 0.3), Y: u(-0.3, 0.3)}, u(0, 0.12)
	for i := range f.pixels {
		f.pixels[i] += float32(r2.Dot(light, pixelCentre(i)) + grain*rng.NormFloat64())
	}
	f.marks = [...]float64{leftX: eyes[0].X, leftY: eyes[0].Y, rightX: eyes[1].X, rightY: eyes[1].Y, noseX: nose.X, noseY: nose.Y}
	return f
}

func pixelCentre(i int) r2.Vec {
	f := face{side: keptSide}
	return r2.Vec{X: f.coordinate(i % keptSide), Y: f.coordinate(i / keptSide)}
}

// paint fills an ellipse, with an edge one pixel soft.
func (f face) paint(centre r2.Vec, width, height, tilt, shade float64) {
	sin, cos := math.Sincos(tilt)
	sharpness := min(width, height) * keptSide / 2
	for i, old := range f.pixels {
		d := r2.Sub(pixelCentre(i), centre)
		x, y := (cos*d.X+sin*d.Y)/width, (cos*d.Y-sin*d.X)/height
		if cover := 0.5 + (1-math.Sqrt(x*x+y*y))*sharpness; cover > 0 {
			f.pixels[i] += float32(min(1, cover)) * (float32(shade) - old)
		}
	}
}
