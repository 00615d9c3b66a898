package nn

import (
	"github.com/headway/headway/internal/fanout"
	"github.com/headway/headway/nn/internal/kernel"
)

// A convShard does a [convStage]'s products for some samples of each batch. It takes a chunk
// of a few bands of tiles at a time, so that V and M stay in the cache.
type convShard struct {
	stage      *convStage
	first, end int // its samples, in a full batch

	in, out  *tiling
	bands    int  // in a chunk
	keepsV   bool // whether in has room for all its samples
	gathered bool // whether it holds their V now

	dU, dBias Matrix // summed over its samples
	dBiasPart Matrix // over the present bands
	scratch   *kernel.Scratch

	chunk                     struct{ band, bands int } // the present one
	lanes                     int
	cores                     fanout.Group
	forwardLane, backwardLane func(lane int) // made once
}

func newConvShard(stage *convStage, c Conv, in Shape, tile, first, end int) *convShard {
	s := &convShard{stage: stage, first: first, end: end, dU: stage.dLayer.weights, dBias: NewMatrix(1, c.Filters), dBiasPart: NewMatrix(1, c.Filters)}
	if s.lanes, s.forwardLane, s.backwardLane = 1, s.multiply, s.multiplyBack; end-first == stage.y.Rows {
		s.lanes = stage.lanes
	}
	if tile > 1 || first > 0 {
		s.dU = NewMatrix(stage.u.Rows, c.Filters)
	}
	var bT, a Matrix
	window, factors := c.Size, 1
	if points := c.points(tile); tile > 1 {
		window, factors, bT, a = points*c.Stride, points*points, interpolation(points), evaluation(points, tile)
	} else {
		s.scratch = new(kernel.Scratch) // only plain patches have zeros to skip
	}

	// V and M should fit the second-level cache, unless U, which is read for each, does not.
	const cached, maxKept = 1 << 17, 1 << 19 // values; the second for the whole batch
	out := c.output(in)
	down, across := ceilDiv(out.Height, tile), ceilDiv(out.Width, tile)
	tiles := max(cached, stage.u.Rows*c.Filters) / (stage.u.Rows + factors*c.Filters)
	s.bands = min(ceilDiv(min(max(tiles, 24), 192), across), (end-first)*down)
	slots := s.bands
	if s.keepsV = stage.y.Rows*down*across <= maxKept/stage.u.Rows; s.keepsV {
		slots = (end - first) * down
	}
	s.in = newTiling(tileGrid{in, window, tile * c.Stride, c.Size / 2, down, across}, bT, slots)
	s.out = newTiling(tileGrid{out, tile, tile, 0, down, across}, a, s.bands)
	return s
}

// chunks yields the first band of each chunk of its present samples, and how many it has.
func (s *convShard) chunks(yield func(band, bands int) bool) {
	end := min(s.end, s.stage.x.Rows) * s.in.down
	for band := s.first * s.in.down; band < end && yield(band, min(s.bands, end-band)); {
		band += s.bands
	}
}

// slot is where V has a chunk that starts at the band.
func (s *convShard) slot(band int) int {
	if s.keepsV {
		return band - s.first*s.in.down
	}
	return 0
}

func (s *convShard) forward() {
	c := s.stage
	for band, bands := range s.chunks {
		slot := s.slot(band)
		for k := range bands {
			s.in.gather(slot+k, &c.x, band+k, nil)
		}
		s.chunk.band, s.chunk.bands = band, bands
		s.cores.Each(s.lanes, s.forwardLane)
		for k := range bands {
			s.out.scatter(&c.y, band+k, k, c.relu)
		}
	}
	s.gathered = s.keepsV
}

func (s *convShard) backward() {
	c := s.stage
	var gate *Matrix
	if c.relu {
		gate = &c.y
	}
	clear(s.dBias.Data)
	for band, bands := range s.chunks {
		slot := s.slot(band)
		for k := range bands {
			if !s.gathered {
				s.in.gather(slot+k, &c.x, band+k, nil)
			}
			s.out.gather(k, &c.dy, band+k, gate)
		}
		kernel.SumRows(s.dBiasPart.Data, s.out.factor(0, 0, bands))
		kernel.Add(&s.dBias, &s.dBias, &s.dBiasPart)
		s.chunk.band, s.chunk.bands = band, bands
		s.cores.Each(s.lanes, s.backwardLane)
		for k := 0; c.toInput && k < bands; k++ {
			s.in.scatter(&c.dx, band+k, slot+k, false)
		}
	}
	s.gathered = s.gathered && !c.toInput
}

// factors returns Vᵢ and Mᵢ of the present chunk.
func (s *convShard) factors(i int) (v, m Matrix) {
	return s.in.factor(i, s.slot(s.chunk.band), s.chunk.bands), s.out.factor(i, 0, s.chunk.bands)
}

// multiply sets a lane's Mᵢ.
func (s *convShard) multiply(lane int) {
	for i := lane; i < s.in.factors.Rows; i += s.lanes {
		v, m := s.factors(i)
		p := kernel.Product{C: m, A: v, B: part(s.stage.u, i, v.Cols), Scratch: s.scratch}
		if i == 0 {
			p.Bias = s.stage.layer.bias
		}
		p.Run()
	}
}

// multiplyBack sets a lane's dUᵢ, or adds to them. If the input's gradient is wanted, it replaces Vᵢ by dVᵢ.
func (s *convShard) multiplyBack(lane int) {
	c, accumulate := s.stage, s.chunk.band > s.first*s.in.down
	for i := lane; i < s.in.factors.Rows; i += s.lanes {
		v, dM := s.factors(i)
		p := kernel.Product{C: part(s.dU, i, v.Cols), A: v, B: dM, TransposeA: true, Accumulate: accumulate, Scratch: s.scratch}
		if p.Run(); !c.toInput {
			continue
		}
		p = kernel.Product{C: v, A: dM, Scratch: s.scratch}
		if c.inTurn {
			p.B = part(c.transposed, lane, dM.Cols)
			kernel.Transpose(p.B, part(c.u, i, v.Cols))
		} else {
			p.B = part(c.transposed, i, dM.Cols)
		}
		p.Run()
	}
}
