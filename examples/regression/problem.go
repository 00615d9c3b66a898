package main

import (
	"math"

	"github.com/headway/headway/nn/supervised"
)

// A point is the function to learn, and its bounds, at one x in [−2, 2].
type point struct {
	x, target    float64
	upper, lower [2]float64
}

func at(x float64) point {
	square := func(v float64) float64 { return v * v }
	switch s := math.Sin(math.Pi * (x + 1) / 2); {
	case x <= -1:
		return point{x, -5*s - 2, [2]float64{0.2 - 3*s, 1 - 3*s*s*s}, [2]float64{5*s*s - 3, 5*math.Pow(s, 8) - 2}}
	case x <= 0:
		return point{x, -2, [2]float64{-2, 2}, [2]float64{-2, -3}}
	case x <= 1:
		return point{
			x, 2 - 9*square(x-2.0/3),
			[2]float64{3 - 4*square(x-0.5), 3 - 4*square(x-0.8)},
			[2]float64{x*(4-9*square(x-2.0/3)) - 2.5, x*(5-4*square(x-1.0/6)) - 2.5},
		}
	default:
		return point{x, 3/(x*x) - 2, [2]float64{2, 2.5}, [2]float64{3/(x*x*x) - 2.5, 1.5/(x*x*x) - 16.0/9}}
	}
}

func (p point) bounds() (low, high float64) {
	return max(p.lower[0], p.lower[1]), min(p.upper[0], p.upper[1])
}

// rows gives the four bounds as they are, for CAffNet and the penalty.
func (p point) rows() []float64 {
	return []float64{1, p.upper[0], 1, p.upper[1], -1, -p.lower[0], -1, -p.lower[1]}
}

// tightest merges the bounds into one row, the most that HardNet-Aff can take.
func (p point) tightest() []float64 {
	low, high := p.bounds()
	return []float64{1, low, high}
}

func examples(points []point, param func(point) []float64) supervised.Fixed {
	data := make(supervised.Fixed, len(points))
	for i, p := range points {
		data[i] = supervised.Example{X: []float32{float32(p.x)}, S: param(p), Target: []float64{p.target}}
	}
	return data
}
