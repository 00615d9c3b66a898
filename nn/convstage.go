package nn

import (
	"github.com/headway/headway/internal/fanout"
	"github.com/headway/headway/nn/internal/kernel"
)

// A convStage computes a convolution as matrix products between two tilings:
//
//	V = in(x)     Mᵢ = Vᵢ·Uᵢ      y = outᵀ(M)
//	dM = out(dy)  dVᵢ = dMᵢ·Uᵢᵀ   dx = inᵀ(dV)   dUᵢ = Vᵢᵀ·dMᵢ
//
// For plain patches U is the weights, and for Winograd's algorithm g·weights. The stage
// sees to those, and its shards to the samples. Their number depends only on the sizes, so
// the result is the same on any number of cores. Large filters are also split into lanes,
// which share no sum: by column in their transform, and by i for a single shard.
type convStage struct {
	relu          bool
	layer, dLayer *dense
	gradient      []float32 // of which dLayer is a view

	g          Matrix // empty for plain patches
	u          Matrix // the Uᵢ, one below the other
	transposed Matrix // the Uᵢᵀ, or room for one in each lane if each is used only once
	inTurn     bool   // the latter
	lanes      int
	transform  kernel.Product // of the filters or their gradient, which is under way

	x, y, dx, dy Matrix
	dyCopy       Matrix // needed if kernels would read past the end of the caller's
	toInput      bool

	shards                                     []*convShard
	cores                                      fanout.Group
	forwardShard, backwardShard, transformLane func(k int) // made once
}

// newConvStage returns a stage whose output tiles have the given side.
func newConvStage(c Conv, filters *Network, rows int, in Shape, tile, shards int) *convStage {
	gradient, layers := layOut(filters.sizes)
	s := &convStage{
		relu: !c.Linear, layer: &filters.layers[0], dLayer: &layers[0], gradient: gradient,
		u: filters.layers[0].weights, y: newBatch(rows, c.output(in)), dx: newBatch(rows, in), lanes: 1,
	}
	if c.Filters%kernel.Block != 0 {
		s.dyCopy = newBatch(rows, c.output(in))
	}
	if tile > 1 {
		s.g = filterTransform(c.points(tile), c.Size, c.Stride)
		s.u = NewMatrix(s.g.Rows*in.Channels, c.Filters)
		const mostLanes, leastLane = 4, 1 << 15 // the second in values of U
		s.lanes, s.transformLane = min(max(len(s.u.Data)/leastLane, 1), mostLanes), s.transformColumns
	}
	for k := range shards {
		s.shards = append(s.shards, newConvShard(s, c, in, tile, k*rows/shards, (k+1)*rows/shards))
	}
	s.forwardShard, s.backwardShard = func(k int) { s.shards[k].forward() }, func(k int) { s.shards[k].backward() }
	first := s.shards[0]
	kept := first.in.factors.Rows
	if s.inTurn = tile > 1 && first.bands >= rows*first.in.down; s.inTurn {
		kept = s.lanes
	}
	s.transposed = NewMatrix(kept*c.Filters, first.in.cols())
	return s
}

// shardsInUse is the number that the present batch reaches.
func (s *convStage) shardsInUse() int {
	n := 1
	for n < len(s.shards) && s.shards[n].first < s.x.Rows {
		n++
	}
	return n
}

func (s *convStage) forward(x, _ Matrix) Matrix {
	s.x = x
	if s.g.Rows > 0 {
		s.transform = kernel.Product{C: asRows(s.u, s.g.Rows), A: s.g, B: asRows(s.layer.weights, s.g.Cols)}
		s.cores.Each(s.lanes, s.transformLane)
	}
	s.cores.Each(s.shardsInUse(), s.forwardShard)
	return s.y.Slice(0, x.Rows)
}

// backward finds the parameters' gradient too, while the tiles are in the cache.
func (s *convStage) backward(dy Matrix, toInput bool) Matrix {
	s.dy, s.toInput = dy, toInput
	if s.dyCopy.Rows > 0 {
		s.dy = copyRows(s.dyCopy, dy)
	}
	if toInput && !s.inTurn {
		for i := range s.transposed.Rows / s.u.Cols {
			kernel.Transpose(part(s.transposed, i, s.u.Cols), part(s.u, i, s.transposed.Cols))
		}
	}
	sum, n := s.shards[0], s.shardsInUse()
	s.cores.Each(n, s.backwardShard)
	for _, shard := range s.shards[1:n] {
		kernel.Add(&sum.dU, &sum.dU, &shard.dU)
		kernel.Add(&sum.dBias, &sum.dBias, &shard.dBias)
	}
	copy(s.dLayer.bias, sum.dBias.Row(0))
	weights := s.dLayer.weights
	if s.g.Rows > 0 {
		s.transform = kernel.Product{C: asRows(weights, s.g.Cols), A: s.g, B: asRows(sum.dU, s.g.Rows), TransposeA: true}
		s.cores.Each(s.lanes, s.transformLane)
	}
	for i := range weights.Rows { // the padding has summed the next pixel's gradient
		clear(weights.Data[i*weights.Stride:][weights.Cols:weights.Stride])
	}
	return s.dx.Slice(0, dy.Rows)
}

// transformColumns computes a lane's share of the transform.
func (s *convStage) transformColumns(lane int) {
	p, blocks := s.transform, s.transform.C.Cols/kernel.Block
	first, end := lane*blocks/s.lanes*kernel.Block, (lane+1)*blocks/s.lanes*kernel.Block
	p.C.Data, p.B.Data, p.C.Cols, p.B.Cols = p.C.Data[first:], p.B.Data[first:], end-first, end-first
	p.Run()
}

// part returns part i of m, which has parts of so many rows.
func part(m Matrix, i, rows int) Matrix { return m.Slice(i*rows, (i+1)*rows) }

// asRows views m, with its padding, as n long rows.
func asRows(m Matrix, n int) Matrix {
	cols := m.Rows / n * m.Stride
	return Matrix{Rows: n, Cols: cols, Stride: cols, Data: m.Data}
}
