package guard

import "math"

// A search finds CAffNet's nearest feasible candidate by branch and bound.
//
// Subsets form a tree, in which a child adds one later row to its parent. A
// candidate's squared distance from f is that of its face plus |(I − A⁺A)w|².
// The first term only grows down the tree, so a face that is farther than the
// best candidate rules out every subset that contains it.
type search struct {
	rows    rows
	subsets subsets
	face    face
	pivots  []float64 // of the equalities
	base    int       // their rank
	stale   bool      // whether they await factoring

	f, w       []float64
	lowerBound float64 // no feasible point has a smaller squared distance from f
	depth      int     // the largest subset to try
	lite       bool    // skip sizes between 1 and depth
	subset     []int   // the path to the present node
	y          []float64
	origin     []float64
	best       candidate
}

type candidate struct {
	y        []float64
	distance float64 // squared, from f
	subset   []int
	face     face
	rank     int // 0 for the proposal itself
}

// A node is a subset of the inequalities, with all the equalities.
type node struct {
	id, rank int
	distance float64 // squared, from f to the face
	nullNorm float64 // |(I − A⁺A)w|²
}

func newSearch(c CAffNetConfig, subsets subsets) search {
	n, count := c.Outputs, c.Equalities+c.Inequalities
	rank := min(n, count)
	return search{
		rows: newRows(n, c.Equalities, count), subsets: subsets, face: newFace(n, rank),
		pivots: make([]float64, c.Equalities), subset: make([]int, 0, rank),
		y: make([]float64, n), origin: make([]float64, n),
		best: candidate{y: make([]float64, n), subset: make([]int, 0, rank), face: newFace(n, rank)},
	}
}

// load reads the rows, and factors the equalities if the matrix has changed.
func (s *search) load(param []float64) error {
	if changed := s.rows.load(param); !changed && !s.stale {
		return nil
	}
	s.base = 0
	for i := range s.pivots {
		if s.pivots[i] = s.face.factor(s.base, s.rows.a(i)); s.pivots[i] > 0 {
			s.base++
		}
	}
	err := s.subsets.reset(s.face.dim - s.base)
	s.stale = err != nil
	return err
}

func (s *search) fromOrigin() bool { return s.nearest(s.origin, s.origin, false) }

// nearest sets best, and reports whether any candidate was feasible.
func (s *search) nearest(f, w []float64, lite bool) bool {
	if s.rows.hold(f, 0) {
		copy(s.best.y, f)
		s.best.rank, s.best.subset = 0, s.best.subset[:0]
		return true
	}
	const rounding = 0.99 // keeps the bound under a distance that is equal but for rounding
	violation := s.rows.maxViolation(f)
	s.f, s.w, s.lowerBound, s.best.distance = f, w, rounding*violation*violation, math.Inf(1)

	root := node{nullNorm: dot(w, w)}
	for i, pivot := range s.pivots {
		if pivot > 0 {
			root, _ = s.descend(root, i, pivot)
		}
	}
	if root.rank > 0 {
		s.consider(root)
	}
	// Single rows go first: they often win, and then bound the rest tightly.
	s.depth, s.lite = min(1, s.subsets.depth), lite
	s.visit(root, 0)
	if s.depth = s.subsets.depth; s.depth > 1 {
		s.visit(root, 0)
	}
	if lite && math.IsInf(s.best.distance, 1) {
		s.lite = false
		s.visit(root, 0)
	}
	return !math.IsInf(s.best.distance, 1)
}

// visit tries the subsets that extend parent with inequalities from first on.
func (s *search) visit(parent node, first int) {
	size := len(s.subset) + 1
	if size > s.depth {
		return
	}
	wanted := size == s.depth || size > 1 && !s.lite
	for i := first; i < s.subsets.rows && parent.distance < s.best.distance; i++ {
		row, id := s.rows.equalities+i, s.subsets.child(parent.id, size, i)
		pivot := s.subsets.factor(id, &s.face, parent.rank, s.rows.a(row))
		if pivot == 0 {
			continue
		}
		child, promising := s.descend(parent, row, pivot)
		if !promising {
			continue
		}
		child.id, s.subset = id, append(s.subset, i)
		if wanted {
			s.consider(child)
		}
		s.visit(child, i+1)
		s.subset = s.subset[:size-1]
	}
}

// descend adds a factored row to the face, unless that takes it too far to win.
func (s *search) descend(parent node, row int, pivot float64) (child node, promising bool) {
	normal := s.face.normal(parent.rank)
	offset := s.face.offset(parent.rank, s.rows.a(row), s.rows.b[row], pivot)
	step := dot(normal, s.f) - offset
	child = node{rank: parent.rank + 1, distance: parent.distance + step*step}
	if !(child.distance < s.best.distance) {
		return child, false
	}
	s.face.extend(parent.rank, offset)
	if child.rank < s.face.dim {
		component := dot(normal, s.w)
		child.nullNorm = max(0, parent.nullNorm-component*component)
	}
	return child, true
}

// consider makes n's candidate the best, if it is nearer and feasible.
func (s *search) consider(n node) {
	distance := n.distance + n.nullNorm
	if distance < s.lowerBound || !(distance < s.best.distance) {
		return
	}
	for j := range s.y {
		s.y[j] = s.f[j] + s.w[j]
	}
	s.face.project(n.rank, s.y)
	if !s.rows.hold(s.y, roundoff*maxAbs(s.face.minNorm(n.rank))) {
		return
	}
	best := &s.best
	best.y, s.y = s.y, best.y
	best.distance, best.rank, best.subset = distance, n.rank, append(best.subset[:0], s.subset...)
	copy(best.face.normals, s.face.normals[:n.rank*s.face.dim])
}
