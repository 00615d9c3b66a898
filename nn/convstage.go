package nn

import "github.com/headway/headway/nn/internal/kernel"

// A convStage computes a convolution as matrix products between two tilings:
//
//	V = in(x)     Mᵢ = Vᵢ·Uᵢ      y = outᵀ(M)
//	dM = out(dy)  dVᵢ = dMᵢ·Uᵢᵀ   dx = inᵀ(dV)   dUᵢ = Vᵢᵀ·dMᵢ
//
// For plain patches U is the weights, and for Winograd's algorithm g·weights. It takes a
// few bands of tiles at a time, so that V and M stay in the cache.
type convStage struct {
	relu          bool
	layer, dLayer *dense
	gradient      []float32 // of which dLayer is a view
	x, y, dx      Matrix
	dy            Matrix // a copy, if kernels would read past the end of the caller's

	in, out  *tiling
	bands    int  // at a time
	keepsV   bool // whether in has room for the whole batch
	gathered bool // whether it holds that batch's V

	g          Matrix // empty for plain patches
	u, dU      Matrix // the Uᵢ and the dUᵢ, one below the other
	transposed Matrix // the Uᵢᵀ, or room for one if each is used once
	dBias      Matrix // of the present bands
	scratch    *kernel.Scratch
}

// newConvStage returns a stage whose output tiles have the given side.
func newConvStage(c Conv, filters *Network, rows int, in Shape, tile int) *convStage {
	out := c.output(in)
	gradient, layers := layOut(filters.sizes)
	down, across := ceilDiv(out.Height, tile), ceilDiv(out.Width, tile)
	s := &convStage{
		relu: !c.Linear, layer: &filters.layers[0], dLayer: &layers[0], gradient: gradient,
		y: newBatch(rows, out), dx: newBatch(rows, in), dBias: NewMatrix(1, c.Filters),
	}
	if c.Filters%kernel.Block != 0 {
		s.dy = newBatch(rows, out)
	}

	var bT, a Matrix
	window := c.Size
	if tile == 1 {
		s.u, s.dU = s.layer.weights, s.dLayer.weights
		s.scratch = new(kernel.Scratch) // only plain patches have zeros to skip
	} else {
		points := c.points(tile)
		window, bT, a, s.g = points*c.Stride, interpolation(points), evaluation(points, tile), filterTransform(points, c.Size, c.Stride)
		s.u, s.dU = NewMatrix(s.g.Rows*in.Channels, c.Filters), NewMatrix(s.g.Rows*in.Channels, c.Filters)
	}
	// V and M should fit the second-level cache, unless U, which is read for each, does not.
	const cached, maxKept = 1 << 17, 1 << 19 // values
	perTile := s.u.Rows + max(1, a.Rows*a.Rows)*c.Filters
	tiles := min(max(24, max(cached, s.u.Rows*c.Filters)/perTile), 192)
	s.bands = min(ceilDiv(tiles, across), rows*down)
	slots := s.bands
	if s.keepsV = rows*down*across <= maxKept/s.u.Rows; s.keepsV {
		slots = rows * down
	}
	s.in = newTiling(tileGrid{in, window, tile * c.Stride, c.Size / 2, down, across}, bT, slots)
	s.out = newTiling(tileGrid{out, tile, tile, 0, down, across}, a, s.bands)
	transposes := 1
	if s.bands < rows*down {
		transposes = s.in.factors.Rows
	}
	s.transposed = NewMatrix(transposes*c.Filters, s.in.cols())
	return s
}

// slot is where V has the bands from first on.
func (s *convStage) slot(first int) int {
	if s.keepsV {
		return first
	}
	return 0
}

// part returns part i of m, which has parts of so many rows, or only one.
func part(m Matrix, i, rows int) Matrix {
	if m.Rows == rows {
		return m
	}
	return m.Slice(i*rows, (i+1)*rows)
}

// asRows views m, with its padding, as n long rows.
func asRows(m Matrix, n int) Matrix {
	cols := m.Rows / n * m.Stride
	return Matrix{Rows: n, Cols: cols, Stride: cols, Data: m.Data}
}

func (s *convStage) forward(x, _ Matrix) Matrix {
	s.x, s.gathered = x, s.keepsV
	if s.g.Rows > 0 {
		p := kernel.Product{C: asRows(s.u, s.g.Rows), A: s.g, B: asRows(s.layer.weights, s.g.Cols)}
		p.Run()
	}
	for first, end := 0, x.Rows*s.in.down; first < end; first += s.bands {
		bands, slot := min(s.bands, end-first), s.slot(first)
		for k := range bands {
			s.in.gather(slot+k, &x, first+k, nil)
		}
		for i := range s.in.factors.Rows {
			p := kernel.Product{C: s.out.factor(i, 0, bands), A: s.in.factor(i, slot, bands), B: part(s.u, i, s.in.cols()), Scratch: s.scratch}
			if i == 0 {
				p.Bias = s.layer.bias
			}
			p.Run()
		}
		for k := range bands {
			s.out.scatter(&s.y, first+k, k, s.relu)
		}
	}
	return s.y.Slice(0, x.Rows)
}

// backward finds the parameters' gradient too, while the tiles are in the cache.
func (s *convStage) backward(dy Matrix, toInput bool) Matrix {
	if s.dy.Rows > 0 {
		dy = copyRows(s.dy, dy)
	}
	var gate *Matrix
	if s.relu {
		gate = &s.y
	}
	clear(s.dLayer.bias)
	for first, end := 0, dy.Rows*s.in.down; first < end; first += s.bands {
		bands, slot := min(s.bands, end-first), s.slot(first)
		for k := range bands {
			if !s.gathered {
				s.in.gather(slot+k, &s.x, first+k, nil)
			}
			s.out.gather(k, &dy, first+k, gate)
		}
		s.multiplyBack(first, bands, toInput)
		for k := 0; toInput && k < bands; k++ {
			s.in.scatter(&s.dx, first+k, slot+k, false)
		}
	}
	s.gathered = s.gathered && !toInput

	weights := s.dLayer.weights
	if s.g.Rows > 0 {
		p := kernel.Product{C: asRows(weights, s.g.Cols), A: s.g, B: asRows(s.dU, s.g.Rows), TransposeA: true}
		p.Run()
	}
	for i := range weights.Rows { // the padding has summed the next pixel's gradient
		clear(weights.Data[i*weights.Stride:][weights.Cols:weights.Stride])
	}
	return s.dx.Slice(0, dy.Rows)
}

// multiplyBack adds some bands' share to dU and to the bias's gradient. If toInput, it replaces V by dV.
func (s *convStage) multiplyBack(first, bands int, toInput bool) {
	kernel.SumRows(s.dBias.Data, s.out.factor(0, 0, bands))
	for j, sum := range s.dBias.Row(0) {
		s.dLayer.bias[j] += sum
	}
	for i := range s.in.factors.Rows {
		v, dM := s.in.factor(i, s.slot(first), bands), s.out.factor(i, 0, bands)
		p := kernel.Product{C: part(s.dU, i, v.Cols), A: v, B: dM, TransposeA: true, Accumulate: first > 0, Scratch: s.scratch}
		p.Run()
		if !toInput {
			continue
		}
		p = kernel.Product{C: v, A: dM, B: part(s.transposed, i, dM.Cols), Scratch: s.scratch}
		if first == 0 {
			kernel.Transpose(p.B, part(s.u, i, v.Cols))
		}
		p.Run()
	}
}
