package guard

import (
	"fmt"
	"math"
)

// HardNet is HardNet-Aff, the closed form that CAffNet improves on. For
// low ≤ Ay ≤ high, with independent rows, it corrects a proposal z to
//
//	z + A⁺(relu(low − Az) − relu(Az − high)).
//
// The parameter s lists the rows, each as its coefficients followed by low and
// high, which may be infinite. Dependent rows are an error. The result is in
// general not the nearest feasible point. A NaN in z counts as 0, and entries
// are limited to ±1e100. A HardNet is not safe for concurrent use.
type HardNet struct {
	face          face
	unit          []float64 // the rows, scaled to unit length
	pivots, duals []float64
	clamped       []bool
	y             []float64
}

// NewHardNet returns the guard, or an error if there are more rows than outputs.
func NewHardNet(outputs, rows int) (*HardNet, error) {
	if rows < 1 || rows > outputs {
		return nil, fmt.Errorf("guard: HardNet takes from 1 row to as many as its %d outputs, not %d; use CAffNet", outputs, rows)
	}
	return &HardNet{
		face: newFace(outputs, rows), unit: make([]float64, rows*outputs), y: make([]float64, outputs),
		pivots: make([]float64, rows), duals: make([]float64, rows), clamped: make([]bool, rows),
	}, nil
}

// Dims implements [Guard].
func (g *HardNet) Dims() Dims {
	n := len(g.y)
	return Dims{In: n, Param: len(g.pivots) * (n + 2), Out: n}
}

// Forward implements [Guard]. It returns [ErrEmpty] if a low exceeds its high.
func (g *HardNet) Forward(y, z, s []float64) error {
	g.Dims().check(y, z, s)
	if err := g.solve(z, s); err != nil {
		return err
	}
	copy(y, g.y)
	return nil
}

// Backward implements [Guard]. Where Forward fails, the gradient is zero.
func (g *HardNet) Backward(dz, dy, z, s []float64) {
	g.Dims().check(dy, dz, s)
	if g.solve(z, s) != nil {
		clear(dz)
		return
	}
	// dz = dy − Aᵀ·diag(clamped)·A⁺ᵀdy. The rows are triangular in the face's
	// normals, so A⁺ᵀdy comes from back-substitution.
	copy(dz, dy)
	for i := len(g.duals) - 1; i >= 0; i-- {
		normal := g.face.normal(i)
		rest := dot(normal, dy)
		for k := i + 1; k < len(g.duals); k++ {
			rest -= g.duals[k] * dot(normal, g.row(k))
		}
		g.duals[i] = rest / g.pivots[i]
		if g.clamped[i] {
			addScaled(dz, -g.duals[i], g.row(i))
		}
	}
}

func (g *HardNet) row(i int) []float64 { return g.unit[i*len(g.y) : (i+1)*len(g.y)] }

// solve projects z onto the face on which each row has its clamped value.
func (g *HardNet) solve(z, s []float64) error {
	clampRaw(g.y, z)
	n, feasible := len(z), true
	for i := range g.pivots {
		a, low, high := s[:n], s[n], s[n+1]
		s = s[n+2:]
		if checkFinite(a) != nil || math.IsNaN(low) || math.IsNaN(high) {
			return fmt.Errorf("%w: row %d is %v in [%v, %v]", ErrParam, i, a, low, high)
		}
		if low > high || math.IsInf(low, 1) || math.IsInf(high, -1) {
			return ErrEmpty
		}
		norm := normalise(g.row(i), a)
		if g.pivots[i] = g.face.factor(i, g.row(i)); g.pivots[i] == 0 {
			return fmt.Errorf("%w: row %d is zero or depends on earlier rows; use CAffNet", ErrParam, i)
		}
		value := dot(g.row(i), g.y)
		target := min(max(value, low/norm), high/norm)
		g.clamped[i] = target != value
		feasible = feasible && !g.clamped[i]
		g.face.extend(i, g.face.offset(i, g.row(i), target, g.pivots[i]))
	}
	if !feasible {
		g.face.project(len(g.pivots), g.y)
	}
	return nil
}
