package nn

import (
	"slices"

	"github.com/headway/headway/nn/internal/kernel"
)

// Chain is a stage that runs several, one after another.
type Chain []Stage

type chainStage []stage

func (c Chain) plan(b *builder, in Shape) (Shape, func() stage) {
	builds := make([]func() stage, len(c))
	for i, spec := range c {
		in, builds[i] = b.plan(spec, in)
	}
	return in, func() stage {
		stages := make(chainStage, len(builds))
		for i, build := range builds {
			stages[i] = build()
		}
		return stages
	}
}

func (c chainStage) forward(x, g Matrix) Matrix {
	for _, s := range c {
		x = s.forward(x, g)
	}
	return x
}

func (c chainStage) backward(dy Matrix, toInput bool) Matrix {
	for i, s := range slices.Backward(c) {
		dy = s.backward(dy, toInput || i > 0)
	}
	return dy
}

// Residual is a stage that adds its input to the output of a chain of stages,
// which must have the same shape.
type Residual []Stage

type residualStage struct {
	branch stage
	y, dx  Matrix
}

func (r Residual) plan(b *builder, in Shape) (Shape, func() stage) {
	out, build := Chain(r).plan(b, in)
	b.check(out == in, "a Residual's stages turn the shape %+v into %+v", in, out)
	return in, func() stage { return residualStage{build(), b.matrix(in), b.matrix(in)} }
}

func (s residualStage) forward(x, g Matrix) Matrix {
	y, branch := s.y.Slice(0, x.Rows), s.branch.forward(x, g)
	kernel.Add(&y, &x, &branch)
	return y
}

func (s residualStage) backward(dy Matrix, toInput bool) Matrix {
	dx := s.dx.Slice(0, dy.Rows)
	if through := s.branch.backward(dy, toInput); toInput {
		kernel.Add(&dx, &dy, &through)
	}
	return dx
}

// Parallel is a stage that runs several on the same input, and joins their
// outputs into one vector: CAffNet's proposal and w, for example.
type Parallel []Stage

type parallelStage struct {
	branches []stage
	dys      []Matrix // the gradient at each branch's output
	y, dx    Matrix
}

func (p Parallel) plan(b *builder, in Shape) (Shape, func() stage) {
	outs, builds, total := make([]Shape, len(p)), make([]func() stage, len(p)), 0
	for i, spec := range p {
		outs[i], builds[i] = b.plan(spec, in)
		total += outs[i].Len()
	}
	return Vector(total), func() stage {
		s := parallelStage{y: b.matrix(Vector(total)), dx: b.matrix(in)}
		for i, build := range builds {
			s.branches, s.dys = append(s.branches, build()), append(s.dys, b.matrix(outs[i]))
		}
		return s
	}
}

func (s parallelStage) forward(x, g Matrix) Matrix {
	column := 0
	for _, branch := range s.branches {
		part := branch.forward(x, g)
		for i := range x.Rows {
			copy(s.y.Row(i)[column:], part.Row(i))
		}
		column += part.Cols
	}
	return s.y.Slice(0, x.Rows)
}

func (s parallelStage) backward(dy Matrix, toInput bool) Matrix {
	dx, column := s.dx.Slice(0, dy.Rows), 0
	clear(dx.Data)
	for k, branch := range s.branches {
		part := s.dys[k].Slice(0, dy.Rows)
		for i := range dy.Rows {
			copy(part.Row(i), dy.Row(i)[column:])
		}
		column += part.Cols
		if through := branch.backward(part, toInput); toInput {
			kernel.Add(&dx, &dx, &through)
		}
	}
	return dx
}
