package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/nn/guard"
)

// A class is one of the paper's classes of constraints. The triangle and the
// sector hold the nose, and leave the eyes in the box.
type class struct {
	name  string
	guard guard.Product
	draw  func(rng *rand.Rand, f face) region
}

var (
	segment  = guard.Polytope{Dim: 1, Vertices: 2}
	triangle = guard.Polytope{Dim: 2, Vertices: 3}
	pyramid  = guard.Polytope{Dim: 3, Vertices: 5}

	classes = []class{
		{"box", guard.Product(slices.Repeat([]guard.Guard{segment}, coordinates)), drawBox},
		{"relations", guard.Product{triangle, segment, pyramid}, drawRelations},
		{"triangle", guard.Product{segment, segment, triangle, segment, segment}, drawTriangle},
		{"sector", guard.Product{segment, segment, guard.Sector{}, segment, segment}, drawSector},
	}
)

// A region is one constraint that a face's landmarks keep.
type region struct {
	left, right, top, bottom float64
	ordered                  bool     // the eyes are in order, and above the nose
	corners                  []r2.Vec // of the nose's triangle, if any
	sector                   *sector  // the nose's, if any

	s []float64 // the same, for the guard
}

func drawBox(rng *rand.Rand, f face) region {
	xs, ys := f.marks[:noseY], f.marks[noseY:]
	margin := func() float64 { return between(rng, 0.03, 0.5) }
	l, r, t, b := slices.Min(xs)-margin(), slices.Max(xs)+margin(), slices.Min(ys)-margin(), slices.Max(ys)+margin()
	return region{left: l, right: r, top: t, bottom: b, s: []float64{l, r, l, r, l, r, t, b, t, b, t, b}}
}

func drawRelations(rng *rand.Rand, f face) region {
	c := drawBox(rng, f)
	l, r, t, b := c.left, c.right, c.top, c.bottom
	c.ordered, c.s = true, []float64{
		l, l, l, r, r, r, // the eyes' x
		l, r, // the nose's x
		t, t, t, b, t, t, b, b, t, b, t, b, b, b, b, // the y of the nose and the eyes
	}
	return c
}

func drawTriangle(rng *rand.Rand, f face) region {
	c := drawBox(rng, f)
	var s []float64
	for i := range 3 {
		// Neighbours are under half a turn apart, so they surround the nose.
		sin, cos := math.Sincos(2*math.Pi*float64(i)/3 + between(rng, -0.5, 0.5))
		reach := between(rng, 0.08, 0.5)
		corner := r2.Vec{X: f.marks[noseX] + reach*cos, Y: f.marks[noseY] + reach*sin}
		c.corners, s = append(c.corners, corner), append(s, corner.X, corner.Y)
	}
	return c.withNose(s...)
}

func drawSector(rng *rand.Rand, f face) region {
	c := drawBox(rng, f)
	s := sector{radius: between(rng, 0.2, 0.7), opening: between(rng, 0.5, 2)}
	offset := s.point(between(rng, 0.2, 0.9)*s.radius, between(rng, -0.4, 0.4)*s.opening)
	s.centre = r2.Sub(r2.Vec{X: f.marks[noseX], Y: f.marks[noseY]}, offset)
	c.sector = &s
	return c.withNose(s.centre.X, s.centre.Y, s.radius, s.opening)
}

// withNose replaces the nose's two intervals in a box's parameter.
func (c region) withNose(s ...float64) region {
	c.s = slices.Replace(c.s, 2*noseX, 2*noseY+2, s...)
	return c
}

// g is each number that describes the region. They are of the size of a
// convolution's outputs already.
func (c region) g() []float32 {
	g := []float32{float32(c.left), float32(c.right), float32(c.top), float32(c.bottom)}
	if c.corners != nil || c.sector != nil {
		for _, v := range c.s[2*noseX : len(c.s)-4] {
			g = append(g, float32(v))
		}
	}
	return g
}

// rows writes the region's straight sides as inequalities, for the projection
// and for a check that owes nothing to the guards.
func (c region) rows() []float64 {
	var rows []float64
	add := func(i int, a float64, j int, b, bound float64) { // a·yᵢ + b·yⱼ ≤ bound
		row := [coordinates + 1]float64{coordinates: bound}
		row[j], row[i] = b, a
		rows = append(rows, row[:]...)
	}
	boxed := [][2]int{{leftX, leftY}, {rightX, rightY}}
	if c.corners == nil && c.sector == nil {
		boxed = append(boxed, [2]int{noseX, noseY})
	}
	for _, mark := range boxed {
		x, y := mark[0], mark[1]
		add(x, -1, y, 0, -c.left)
		add(x, 1, y, 0, c.right)
		add(x, 0, y, -1, -c.top)
		add(x, 0, y, 1, c.bottom)
	}
	if c.ordered {
		add(leftX, 1, rightX, -1, 0)
		add(leftY, 1, noseY, -1, 0)
		add(rightY, 1, noseY, -1, 0)
	}
	for i, from := range c.corners {
		along := r2.Sub(c.corners[(i+1)%3], from)
		add(noseX, along.Y, noseY, -along.X, r2.Cross(from, along))
	}
	return rows
}

func (c region) violatedBy(y []float64) bool {
	nose := r2.Vec{X: y[noseX], Y: y[noseY]}
	return demo.Violates(y, c.rows(), 0) || c.sector != nil && r2.Norm(r2.Sub(c.sector.nearest(nose), nose)) > demo.Slack
}

// A sector opens downwards from its centre.
type sector struct {
	centre          r2.Vec
	radius, opening float64
}

func (s sector) point(distance, bearing float64) r2.Vec {
	sin, cos := math.Sincos(bearing)
	return r2.Add(s.centre, r2.Vec{X: distance * sin, Y: distance * cos})
}

func (s sector) nearest(p r2.Vec) r2.Vec {
	d := r2.Sub(p, s.centre)
	wanted := math.Atan2(d.X, d.Y)
	bearing := min(max(wanted, -s.opening/2), s.opening/2)
	return s.point(min(max(r2.Norm(d)*math.Cos(wanted-bearing), 0), s.radius), bearing)
}
