package guard

import (
	"fmt"
	"math/big"
)

// cacheSize limits the remembered factorisations to 8 MB of normals. Small
// subsets, which are visited most, come first.
const cacheSize = 1 << 20

// subsets numbers the subsets of inequalities, and remembers the Gram–Schmidt
// step that each adds to its parent's, for as long as the matrix is constant.
type subsets struct {
	rows, depth, dim int
	choose           [][]int // choose[k][n] is the binomial coefficient

	epoch   uint64 // counts changes of the matrix
	steps   []step
	normals []float64
}

type step struct {
	epoch uint64
	pivot float64
}

// newSubsets prepares for a set with free dimensions left by the equalities.
func newSubsets(rows, free, dim int) (subsets, error) {
	s := subsets{rows: rows, depth: min(rows, free), dim: dim, epoch: 1}
	count, term := new(big.Float), big.NewFloat(1).SetPrec(128)
	for k := 1; k <= s.depth; k++ {
		term.Mul(term, big.NewFloat(float64(rows-k+1))).Quo(term, big.NewFloat(float64(k)))
		count.Add(count, term)
	}
	total, _ := count.Int64()
	if total > MaxSubsets {
		return s, fmt.Errorf("%w: %d inequalities in %d free dimensions have %.15g, and the limit is %d",
			ErrTooManySubsets, rows, free, count, MaxSubsets)
	}

	s.choose = make([][]int, s.depth+1)
	for k := range s.choose {
		s.choose[k] = make([]int, rows+1)
		for n := k; n <= rows; n++ {
			s.choose[k][n] = 1
			if k > 0 {
				s.choose[k][n] = s.choose[k][n-1] + s.choose[k-1][n-1]
			}
		}
	}
	s.steps = make([]step, min(int(total)+1, cacheSize/dim))
	s.normals = make([]float64, len(s.steps)*dim)
	return s, nil
}

// reset forgets every factorisation. Dependent equalities leave more free
// dimensions than their count suggests, and so more subsets.
func (s *subsets) reset(free int) error {
	s.epoch++
	if min(s.rows, free) == s.depth {
		return nil
	}
	resized, err := newSubsets(s.rows, free, s.dim)
	if err == nil {
		*s = resized
	}
	return err
}

// child numbers the subset of the given size that adds a later row to parent:
// by size, and then in the combinatorial number system. The empty subset is 0.
func (s *subsets) child(parent, size, row int) int {
	return parent + s.choose[size-1][s.rows] + s.choose[size][row]
}

// factor is [face.factor] for the last row, a, of subset id.
func (s *subsets) factor(id int, f *face, rank int, a []float64) float64 {
	if id >= len(s.steps) {
		return f.factor(rank, a)
	}
	saved := s.normals[id*s.dim : (id+1)*s.dim]
	if s.steps[id].epoch == s.epoch {
		copy(f.normal(rank), saved)
	} else {
		s.steps[id] = step{s.epoch, f.factor(rank, a)}
		copy(saved, f.normal(rank))
	}
	return s.steps[id].pivot
}
