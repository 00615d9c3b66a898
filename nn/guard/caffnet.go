package guard

import (
	"errors"
	"fmt"
	"slices"
)

const (
	// Tolerance is how far [CAffNet] lets a·y exceed b, as a share of the row's
	// terms, |b| + Σ|aⱼyⱼ|. The rounding of a face's position comes on top: at
	// most 1e-13·‖a‖‖y‖.
	Tolerance = 1e-10
	// MaxSubsets is the most subsets of rows that a [CAffNet] will search.
	MaxSubsets = 1 << 20
)

var (
	// ErrEmpty reports constraints that no output can keep.
	ErrEmpty = errors.New("guard: the constraints leave no feasible output")
	// ErrTooManySubsets reports a problem with more than [MaxSubsets] subsets.
	ErrTooManySubsets = errors.New("guard: too many subsets of rows")
)

// CAffNetConfig gives the shape of a [CAffNet].
type CAffNetConfig struct {
	Outputs      int
	Equalities   int // rows a·y = b; these are in every subset, and add none
	Inequalities int // rows a·y ≤ b
	// Lite tries only single inequalities and vertices. If none of those is
	// feasible, it falls back to the full search.
	Lite bool
	// ZeroW fixes w at 0, so z is the proposal alone. The full search is then
	// the orthogonal projection onto the set.
	ZeroW bool
}

// CAffNet keeps the output in a polyhedron given by rows, which may be
// dependent, repeated or zero, and more in number than the outputs.
//
// The raw output z is a proposal f followed by a vector w of the same length,
// usually from a second network. The parameter s lists the equalities and then
// the inequalities, each as its coefficients a followed by its bound b.
//
// A feasible proposal is returned unchanged. Otherwise each subset γ of
// independent rows gives a candidate on its face,
//
//	f − Aᵧ⁺(Aᵧf − bᵧ) + (I − Aᵧ⁺Aᵧ)w,
//
// and the output is the feasible candidate nearest to f. (Dependent rows meet in
// the face of a smaller subset, or in none.) A NaN in z counts as 0, and
// entries are limited to ±1e100.
//
// A CAffNet keeps its factorisations while the coefficients stay the same, so it
// is not safe for concurrent use.
type CAffNet struct {
	config CAffNetConfig
	search search
	z, y   []float64 // of the latest call; z is clamped
	solved bool      // whether y and the search's result belong to z and the rows
}

// NewCAffNet returns the guard, or an error that wraps [ErrTooManySubsets] and
// gives their count.
func NewCAffNet(c CAffNetConfig) (*CAffNet, error) {
	if c.Outputs < 1 || c.Equalities < 0 || c.Inequalities < 0 {
		return nil, fmt.Errorf("guard: CAffNet needs an output, and no negative count of rows: %+v", c)
	}
	subsets, err := newSubsets(c.Inequalities, max(0, c.Outputs-c.Equalities), c.Outputs)
	if err != nil {
		return nil, err
	}
	return &CAffNet{
		config: c,
		search: newSearch(c, subsets),
		z:      make([]float64, 2*c.Outputs),
		y:      make([]float64, c.Outputs),
	}, nil
}

// Dims implements [Guard].
func (g *CAffNet) Dims() Dims {
	n := g.config.Outputs
	d := Dims{In: 2 * n, Param: (g.config.Equalities + g.config.Inequalities) * (n + 1), Out: n}
	if g.config.ZeroW {
		d.In = n
	}
	return d
}

// Forward implements [Guard]. It returns [ErrEmpty] for an empty set, and leaves
// y alone after any error.
func (g *CAffNet) Forward(y, z, s []float64) error {
	g.Dims().check(y, z, s)
	if err := g.solve(z, s); err != nil {
		return err
	}
	copy(y, g.y)
	return nil
}

// Backward implements [Guard]. Straight after Forward on the same z and s, it
// does not search again. Where Forward fails, the gradient is zero.
func (g *CAffNet) Backward(dz, dy, z, s []float64) {
	g.Dims().check(dy, dz, s)
	err := g.solve(z, s)
	clear(dz)
	if err != nil {
		return
	}
	df, dw, best := dz[:len(dy)], dz[len(dy):], &g.search.best
	copy(df, dy)
	if best.rank > 0 {
		best.face.toNullSpace(best.rank, df)
		copy(dw, df)
	}
}

// Active returns the inequalities, numbered from 0, on whose face the latest
// successful call put the output. The next call overwrites the slice.
func (g *CAffNet) Active() []int { return g.search.best.subset }

func (g *CAffNet) solve(z, s []float64) error {
	search := &g.search
	if g.solved && slices.Equal(z, g.z[:len(z)]) && slices.Equal(s, search.rows.given) {
		return nil
	}
	g.solved = false
	if err := checkFinite(s); err != nil {
		return err
	}
	if err := search.load(s); err != nil {
		return err
	}
	clampRaw(g.z, z)
	f, w := g.z[:len(g.y)], g.z[len(g.y):]

	// Far out, the tolerance could bridge the gap between rows that contradict
	// each other, and rounding could spoil every candidate. The point nearest to
	// the origin settles whether the set is empty, whatever the network said.
	const farOut = 1e3
	far := maxAbs(g.z) > farOut*maxAbs(search.rows.b)
	if far && !search.fromOrigin() {
		return ErrEmpty
	}
	if !search.nearest(f, w, g.config.Lite) && !search.fromOrigin() {
		return ErrEmpty
	}
	copy(g.y, search.best.y)
	g.solved = true
	return nil
}
