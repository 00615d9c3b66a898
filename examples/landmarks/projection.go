package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/headway/headway/nn/guard"
)

// projection returns the layer that ConstraintNet is compared with: it moves a
// proposal to the nearest point of a region like the sample. The region is a
// product, so each part is projected alone.
func (c class) projection(sample region) (guard.Product, error) {
	var parts guard.Product
	for i, s := range c.sides(sample) {
		if c.guard[i] == (guard.Sector{}) {
			parts = append(parts, sectorProjection{})
			continue
		}
		n := c.guard[i].Dims().Out
		part, err := guard.NewCAffNet(guard.CAffNetConfig{Outputs: n, Inequalities: len(s) / (n + 1), ZeroW: true})
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// sides returns the parameter of each part of the projection.
func (c class) sides(r region) [][]float64 {
	sides, rows, from := make([][]float64, len(c.guard)), r.rows(), 0
	for i, part := range c.guard {
		to := from + part.Dims().Out
		if s := r.sector; part == (guard.Sector{}) {
			sides[i] = []float64{s.centre.X, s.centre.Y, s.radius, s.opening}
		}
		for row := range slices.Chunk(rows, coordinates+1) {
			if floats.Norm(row[from:to], 1) > 0 {
				sides[i] = append(append(sides[i], row[from:to]...), row[coordinates])
			}
		}
		from = to
	}
	return sides
}

// A sectorProjection takes the parameter of a [guard.Sector].
type sectorProjection struct{}

func (sectorProjection) Dims() guard.Dims { return guard.Sector{}.Dims() }

func (sectorProjection) Forward(y, z, s []float64) error {
	nearest := sector{r2.Vec{X: s[0], Y: s[1]}, s[2], s[3]}.nearest(r2.Vec{X: z[0], Y: z[1]})
	y[0], y[1] = nearest.X, nearest.Y
	return nil
}

// Backward scales the gradient's parts along and across the answer's ray. A
// straight side takes away the second, and the arc the first.
func (sectorProjection) Backward(dz, dy, z, s []float64) {
	offset := r2.Vec{X: z[0] - s[0], Y: z[1] - s[1]}
	wanted := math.Atan2(offset.X, offset.Y)
	bearing := min(max(wanted, -s[3]/2), s[3]/2)
	ray := sector{}.point(1, bearing)
	distance, along, across := r2.Dot(offset, ray), 0.0, 0.0
	if 0 < distance && distance < s[2] {
		along = 1
	}
	if bearing == wanted {
		across = min(1, s[2]/distance)
	}
	gradient := r2.Vec{X: dy[0], Y: dy[1]}
	d := r2.Add(r2.Scale(across, gradient), r2.Scale((along-across)*r2.Dot(gradient, ray), ray))
	dz[0], dz[1] = d.X, d.Y
}
