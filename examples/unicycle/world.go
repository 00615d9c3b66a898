package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	step      = 0.1   // s
	minSpeed  = -0.01 // m/s
	maxSpeed  = 1     // m/s
	maxTurn   = 0.5   // rad/s
	lookAhead = 0.5   // m, from the axle to the point that is steered and guarded
	sharpness = 10    // κ, per m
	decayRate = 1     // of a barrier, per s
	arena     = 8     // m, half the side of the square that holds the starts
	arrived   = 0.3   // m, from the goal at the origin
)

// A polygon is convex, with its corners anticlockwise.
type polygon []r2.Vec

var obstacles = []polygon{
	{{X: -4.5, Y: 2.8}, {X: -3.4, Y: 1}, {X: -1.6, Y: 1.2}, {X: -2.2, Y: 3}},
	{{X: 2, Y: 0.6}, {X: 4.8, Y: 2.4}, {X: 2.2, Y: 2.6}},
	{{X: 0.4, Y: -5}, {X: 1.5, Y: -3.6}, {X: 1, Y: -2.2}, {X: -0.4, Y: -2}, {X: -0.9, Y: -3.4}},
}

// edge returns an edge's outward normal, and how far p is beyond it.
func (o polygon) edge(i int, p r2.Vec) (normal r2.Vec, distance float64) {
	along := r2.Unit(r2.Sub(o[(i+1)%len(o)], o[i]))
	normal = r2.Vec{X: along.Y, Y: -along.X}
	return normal, r2.Dot(normal, r2.Sub(p, o[i]))
}

func (o polygon) contains(p r2.Vec) bool {
	for i := range o {
		if _, distance := o.edge(i, p); distance >= 0 {
			return false
		}
	}
	return true
}

// barrier is a smooth lower bound on the distance beyond the farthest edge. It
// is convex, so a straight step can only do better than its gradient says.
func (o polygon) barrier(p r2.Vec) (h float64, gradient r2.Vec) {
	sum := 0.0
	for i := range o {
		normal, distance := o.edge(i, p)
		weight := math.Exp(sharpness * distance)
		sum, gradient = sum+weight, r2.Add(gradient, r2.Scale(weight, normal))
	}
	return math.Log(sum/float64(len(o))) / sharpness, r2.Scale(1/sum, gradient)
}

// A robot is a unicycle, described by a point ahead of its axle. Both the speed
// and the turn rate move that point, so both appear in each barrier's row.
type robot struct {
	at      r2.Vec
	heading float64
}

// randomRobot returns a robot outside every barrier.
func randomRobot(rng *rand.Rand) robot {
	for {
		r := robot{r2.Vec{X: arena * (2*rng.Float64() - 1), Y: arena * (2*rng.Float64() - 1)}, 2 * math.Pi * rng.Float64()}
		least := math.Inf(1)
		for _, o := range obstacles {
			h, _ := o.barrier(r.at)
			least = min(least, h)
		}
		if least > 0 {
			return r
		}
	}
}

// local turns a vector into the robot's frame: ahead, and to the left.
func (r robot) local(v r2.Vec) r2.Vec { return r2.Rotate(v, -r.heading, r2.Vec{}) }

// drive takes one Euler step, at a speed u[0] and a turn rate u[1].
func (r robot) drive(u []float64) robot {
	velocity := r2.Rotate(r2.Vec{X: u[0], Y: lookAhead * u[1]}, r.heading, r2.Vec{})
	return robot{r2.Add(r.at, r2.Scale(step, velocity)), r.heading + step*u[1]}
}

// rows returns the limits on the command, and dh/dt ≥ −decayRate·h for each
// obstacle. Standing still keeps them all while every h ≥ 0.
func (r robot) rows() []float64 {
	rows := []float64{1, 0, maxSpeed, -1, 0, -minSpeed, 0, 1, maxTurn, 0, -1, maxTurn}
	for _, o := range obstacles {
		h, gradient := o.barrier(r.at)
		g := r.local(gradient)
		rows = append(rows, -g.X, -lookAhead*g.Y, decayRate*h)
	}
	return rows
}
