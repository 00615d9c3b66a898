package demo

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/headway/headway/nn/supervised"
)

// Slack is how far an output may be outside its set, by rounding, without
// counting as a violation. The examples' numbers are of order 1.
const Slack = 1e-9

// Violates reports whether y breaks any of the rows, which are laid out for
// CAffNet: equalities first, and each row's bound after its coefficients.
func Violates(y, rows []float64, equalities int) bool {
	i := 0
	for row := range slices.Chunk(rows, len(y)+1) {
		if !(math.Abs(excess(y, row, i < equalities)) <= Slack) {
			return true
		}
		i++
	}
	return false
}

// Penalised adds to a loss the weighted squares of what y exceeds its rows by.
func Penalised(loss supervised.Loss, weight float64, equalities int) supervised.Loss {
	return func(dy, y []float64, e supervised.Example) float64 {
		sum, i := loss(dy, y, e), 0
		for row := range slices.Chunk(e.S, len(y)+1) {
			over := excess(y, row, i < equalities)
			sum += weight * over * over
			floats.AddScaled(dy, 2*weight*over, row[:len(y)])
			i++
		}
		return sum
	}
}

func excess(y, row []float64, equality bool) float64 {
	over := floats.Dot(row[:len(y)], y) - row[len(y)]
	if equality {
		return over
	}
	return max(0, over)
}
