package main

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

// The width and height of a face as it is kept, and of the view of it that a
// network sees, in pixels.
const keptSide, viewSide = 48, 32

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

// A face is a grey picture and its landmarks. Each coordinate runs from −1 to 1
// across the picture, and so, roughly, does brightness.
type face struct {
	side   int
	pixels []float32
	marks  [coordinates]float64
	person string
}

func newFace(side int) face { return face{side: side, pixels: make([]float32, side*side)} }

// view returns a random square of the picture, mirrored half the time. So the
// landmarks' place says nothing of how the picture was cropped.
func (f face) view(rng *rand.Rand) face {
	zoom := between(rng, 0.55, 0.8)
	centre := r2.Vec{X: between(rng, -0.2, 0.2), Y: between(rng, -0.2, 0.2)}
	v, scaleX := newFace(viewSide), zoom
	if v.marks = f.marks; rng.IntN(2) == 0 {
		m := f.marks
		scaleX, v.marks = -zoom, [...]float64{leftX: m[rightX], rightX: m[leftX], noseX: m[noseX], noseY: m[noseY], leftY: m[rightY], rightY: m[leftY]}
	}
	for j := range noseY {
		v.marks[j], v.marks[noseY+j] = (v.marks[j]-centre.X)/scaleX, (v.marks[noseY+j]-centre.Y)/zoom
	}
	var columns [viewSide]int
	var shares [viewSide]float32
	for x := range columns {
		columns[x], shares[x] = f.locate(centre.X + scaleX*v.coordinate(x))
	}
	for y := range viewSide {
		line, down := f.locate(centre.Y + zoom*v.coordinate(y))
		above, below := f.pixels[line*f.side:], f.pixels[(line+1)*f.side:]
		for x, c := range columns {
			v.pixels[y*viewSide+x] = mix(mix(above[c], above[c+1], shares[x]), mix(below[c], below[c+1], shares[x]), down)
		}
	}
	return v
}

func mix(a, b, share float32) float32 { return a + share*(b-a) }

// coordinate is that of the middle of a line or column.
func (f face) coordinate(i int) float64 { return float64(2*i+1)/float64(f.side) - 1 }

// locate returns the line or column before a coordinate, and the share of the
// way to the next.
func (f face) locate(coordinate float64) (int, float32) {
	at := (coordinate+1)*float64(f.side)/2 - 0.5
	i := min(max(int(at), 0), f.side-2)
	return i, float32(at) - float32(i)
}

// upright reports whether the eyes are in order, and above the nose.
func (f face) upright() bool {
	return f.marks[leftX] <= f.marks[rightX] && max(f.marks[leftY], f.marks[rightY]) <= f.marks[noseY]
}

func between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }
