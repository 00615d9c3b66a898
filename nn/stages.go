package nn

// Dense is a stage of dense layers with the given sizes, and a ReLU after each
// but the last. It reads an image as one vector.
type Dense []int

type denseStage struct{ pass *Pass }

func (d Dense) build(b *builder, in Shape) (stage, Shape) {
	return denseStage{b.add(b.dims.Rows, append([]int{in.Len()}, d...)...)}, Vector(d[len(d)-1])
}

func (s denseStage) forward(x, _ Matrix) Matrix { return s.pass.Forward(x) }

func (s denseStage) backward(dy Matrix, toInput bool) Matrix {
	s.pass.Backward(dy)
	if !toInput {
		return Matrix{}
	}
	return s.pass.InputGradient(0)
}

// ReLU is a stage that replaces negative values by 0. It goes between a [Dense]
// and a [Join].
type ReLU struct{}

type reluStage struct{ x, y, dx Matrix }

func (ReLU) build(b *builder, in Shape) (stage, Shape) {
	return &reluStage{y: b.matrix(in), dx: b.matrix(in)}, in
}

func (s *reluStage) forward(x, _ Matrix) Matrix {
	s.x = x
	for i := range x.Rows {
		gate(s.y.Row(i), x.Row(i), x.Row(i))
	}
	return s.y.Slice(0, x.Rows)
}

func (s *reluStage) backward(dy Matrix, _ bool) Matrix {
	for i := range dy.Rows {
		gate(s.dx.Row(i), dy.Row(i), s.x.Row(i))
	}
	return s.dx.Slice(0, dy.Rows)
}

// Join is a stage that appends the model's second input, g, to the channels of
// every pixel. So a vector grows by g, and an image by constant channels.
type Join struct {
	Len int // of g; the same for every Join in a model
}

type joinStage struct {
	channels int // of the input
	joined   int // of the output
	pixels   int
	y, dx    Matrix
}

func (j Join) build(b *builder, in Shape) (stage, Shape) {
	if j.Len < 1 || b.dims.G != 0 && b.dims.G != j.Len {
		panic("nn: every Join of a model needs the same positive length")
	}
	b.dims.G = j.Len
	out := Shape{in.Height, in.Width, in.Channels + j.Len}
	return joinStage{in.Channels, out.Channels, in.Height * in.Width, b.matrix(out), b.matrix(in)}, out
}

func (s joinStage) forward(x, g Matrix) Matrix {
	for i := range x.Rows {
		from, to, extra := x.Row(i), s.y.Row(i), g.Row(i)
		for p := range s.pixels {
			copy(to[p*s.joined:], from[p*s.channels:][:s.channels])
			copy(to[p*s.joined+s.channels:], extra)
		}
	}
	return s.y.Slice(0, x.Rows)
}

func (s joinStage) backward(dy Matrix, _ bool) Matrix {
	for i := range dy.Rows {
		from, to := dy.Row(i), s.dx.Row(i)
		for p := range s.pixels {
			copy(to[p*s.channels:][:s.channels], from[p*s.joined:])
		}
	}
	return s.dx.Slice(0, dy.Rows)
}

// Parallel is a stage that runs several on the same input, and joins their
// outputs into one vector: CAffNet's proposal and w, for example.
type Parallel []Stage

type parallelStage struct {
	branches []stage
	dys      []Matrix // the gradient at each branch's output
	y, dx    Matrix
}

func (p Parallel) build(b *builder, in Shape) (stage, Shape) {
	var s parallelStage
	total := 0
	for _, spec := range p {
		branch, out := spec.build(b, in)
		s.branches, s.dys = append(s.branches, branch), append(s.dys, b.matrix(out))
		total += out.Len()
	}
	s.y, s.dx = b.matrix(Vector(total)), b.matrix(in)
	return s, Vector(total)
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
	clear(s.dx.Data)
	column := 0
	for k, branch := range s.branches {
		part := s.dys[k].Slice(0, dy.Rows)
		for i := range dy.Rows {
			copy(part.Row(i), dy.Row(i)[column:])
		}
		column += part.Cols
		if dx := branch.backward(part, toInput); toInput {
			for i := range dy.Rows {
				accumulate(s.dx.Row(i), dx.Row(i))
			}
		}
	}
	return s.dx.Slice(0, dy.Rows)
}
