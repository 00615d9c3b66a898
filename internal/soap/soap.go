// Package soap is the optimiser SOAP (Vyas and others, 2024): Adam for a matrix of
// weights, in the eigenbases of its gradients' row and column covariances.
//
// A step costs several matrix products, and pays where a gradient costs far more.
package soap

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

const (
	beta1   = 0.9  // of the gradient's running mean
	beta2   = 0.98 // of its square's, and of the covariances
	damping = 1e-6 // the least mean square, over the mean of them all
	refresh = 10   // steps from one eigenbasis to the next
	// maxSide is the longest side that is rotated. Along a longer one this is plain Adam.
	maxSide = 160
)

// An Optimiser holds the state for one matrix. Its fields are exported for checkpoints.
type Optimiser struct {
	Steps        int
	Mean, Square *mat.Dense // the first as the gradient is, the second in the eigenbases
	Rows, Cols   Side
}

// A Side is the covariance along one side of the gradients, and its eigenvectors.
// Both are nil for a side that is not rotated.
type Side struct{ Covariance, Basis *mat.Dense }

// New returns the optimiser for a matrix of the given size.
func New(rows, cols int) *Optimiser {
	side := func(n int) Side {
		if n > maxSide {
			return Side{}
		}
		return Side{mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)}
	}
	return &Optimiser{Mean: mat.NewDense(rows, cols, nil), Square: mat.NewDense(rows, cols, nil), Rows: side(rows), Cols: side(cols)}
}

// Direction takes a gradient, and returns the step up it for a learning rate of 1.
func (o *Optimiser) Direction(g *mat.Dense) *mat.Dense {
	// The bases come from earlier gradients alone, or they would fit this one's noise.
	if o.Steps == 0 {
		o.observe(g)
	}
	o.Steps++
	blend(o.Mean, g, beta1)
	square := o.rotate(g, true)
	square.MulElem(square, square)
	blend(o.Square, square, beta2)

	correction := math.Sqrt(1-math.Pow(beta2, float64(o.Steps))) / (1 - math.Pow(beta1, float64(o.Steps)))
	step := o.rotate(o.Mean, true)
	floor := 1e-30 + damping*mat.Sum(o.Square)/float64(len(o.Square.RawMatrix().Data))
	for i, s := range o.Square.RawMatrix().Data {
		step.RawMatrix().Data[i] *= correction / math.Sqrt(s+floor)
	}
	step = o.rotate(step, false)
	o.observe(g)
	return step
}

// observe adds a gradient to the covariances, and renews their bases when that is due.
func (o *Optimiser) observe(g *mat.Dense) {
	due := o.Steps < refresh || o.Steps%refresh == 0
	o.Rows.observe(g, due)
	o.Cols.observe(g.T(), due)
}

func (s Side) observe(g mat.Matrix, due bool) {
	if s.Covariance == nil {
		return
	}
	var product mat.Dense
	product.Mul(g, g.T())
	blend(s.Covariance, &product, beta2)
	var eigen mat.EigenSym
	if n, _ := g.Dims(); due && eigen.Factorize(mat.NewSymDense(n, s.Covariance.RawMatrix().Data), true) {
		eigen.VectorsTo(s.Basis)
	}
}

// rotate returns a copy of m in the eigenbases, or back out of them.
func (o *Optimiser) rotate(m *mat.Dense, into bool) *mat.Dense {
	oriented := func(basis *mat.Dense, transposed bool) mat.Matrix {
		if transposed {
			return basis.T()
		}
		return basis
	}
	m = mat.DenseCopyOf(m)
	if o.Rows.Basis != nil {
		m.Mul(oriented(o.Rows.Basis, into), m)
	}
	if o.Cols.Basis != nil {
		m.Mul(m, oriented(o.Cols.Basis, !into))
	}
	return m
}

// blend sets mean to β·mean + (1 − β)·x.
func blend(mean, x *mat.Dense, beta float64) {
	means := mean.RawMatrix().Data
	for i, v := range x.RawMatrix().Data {
		means[i] = beta*means[i] + (1-beta)*v
	}
}
