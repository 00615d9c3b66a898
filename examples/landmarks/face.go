package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// side is the width and height of what the networks see, in pixels.
const side = 32

// The coordinates of the landmarks. This order keeps each constraint's parts
// together. Left is the picture's left, and y points down.
const (
	leftX = iota
	rightX
	noseX
	noseY
	leftY
	rightY
	coordinates
)

// A face is a grey picture and its landmarks. Brightness runs from −1 to 1, and
// so does each coordinate, across the picture.
type face struct {
	pixels []float32
	marks  [coordinates]float64
}

// upright reports whether the eyes are in order, and above the nose.
func (f face) upright() bool {
	return f.marks[leftX] <= f.marks[rightX] && max(f.marks[leftY], f.marks[rightY]) <= f.marks[noseY]
}

func between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

// drawFace makes a face of random place, size, tilt, turn, build and lighting,
// among clutter that may hide part of it.
func drawFace(rng *rand.Rand) face {
	f := face{pixels: make([]float32, side*side)}
	u := func(low, high float64) float64 { return between(rng, low, high) }
	clutter := func(n int, size float64) {
		for range n {
			f.paint(r2.Vec{X: u(-1, 1), Y: u(-1, 1)}, u(0.05, size), u(0.05, size), u(0, math.Pi), u(-1, 1))
		}
	}
	f.paint(r2.Vec{}, 2, 2, 0, u(-0.8, 0.8))
	clutter(6, 0.5)

	centre, size, tilt := r2.Vec{X: u(-0.3, 0.3), Y: u(-0.3, 0.3)}, u(0.5, 0.85), u(-0.35, 0.35)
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
	return r2.Vec{X: float64(2*(i%side)+1)/side - 1, Y: float64(2*(i/side)+1)/side - 1}
}

// paint fills an ellipse, with an edge one pixel soft.
func (f face) paint(centre r2.Vec, width, height, tilt, shade float64) {
	sin, cos := math.Sincos(tilt)
	sharpness := min(width, height) * side / 2
	for i, old := range f.pixels {
		d := r2.Sub(pixelCentre(i), centre)
		x, y := (cos*d.X+sin*d.Y)/width, (cos*d.Y-sin*d.X)/height
		if cover := 0.5 + (1-math.Sqrt(x*x+y*y))*sharpness; cover > 0 {
			f.pixels[i] += float32(min(1, cover)) * (float32(shade) - old)
		}
	}
}
