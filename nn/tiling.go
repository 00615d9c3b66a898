package nn

import "github.com/headway/headway/nn/internal/kernel"

// A tileGrid says where an image's square tiles are. Lengths are in pixels.
type tileGrid struct {
	image        Shape
	side, step   int
	margin       int // how far the first tile starts above and left of the image
	down, across int // tiles
}

// A tiling is a linear map from images to the factors of matrix products, which have a row
// for each tile. gather applies it, and scatter its transpose, to one band of tiles at a time.
// Bands are counted through the batch.
//
// Without a transform there is one factor, whose rows are the tiles as they are (im2col).
// With Winograd's there is one for each pair of points, whose rows are squares of phases.
type tiling struct {
	tileGrid
	transform, transposed Matrix // a row for each point, and a column; or empty
	points                int    // along one axis; 1 without a transform
	phases                int    // the side of the square in a factor's row

	factors Matrix // each in one row, with room for some bands
	stride  int    // within a factor

	// The lines of one band, with the margins that its tiles reach into.
	lines Matrix // to gather from; the margins stay zero
	sums  Matrix // to scatter to
	half  Matrix // transformed down, but not across
}

// newTiling returns a tiling with room for the factors of so many bands.
func newTiling(g tileGrid, transform Matrix, bands int) *tiling {
	// Kernels move whole blocks from any column, so a line ends with a spare one.
	width := max((g.across-1)*g.step+g.side, g.margin+g.image.Width)*g.image.Channels + kernel.Block
	t := &tiling{tileGrid: g, transform: transform, points: 1, phases: g.side, lines: NewMatrix(g.side, width), sums: NewMatrix(g.side, width)}
	if transform.Rows > 0 {
		t.points, t.phases = transform.Rows, g.side/transform.Cols
		t.half, t.transposed = NewMatrix(t.points*t.phases, width), NewMatrix(transform.Cols, t.points)
		kernel.Transpose(t.transposed, transform)
	}
	t.stride = kernel.Stride(t.cols())
	if t.phases > 1 && t.phases*g.image.Channels%kernel.Block != 0 {
		t.stride = kernel.Stride(t.cols() + kernel.Block)
	}
	t.factors = NewMatrix(t.points*t.points, bands*g.across*t.stride)
	return t
}

// cols is the number of a factor's columns.
func (t *tiling) cols() int { return t.phases * t.phases * t.image.Channels }

// factor returns the rows of factor i for some slots.
func (t *tiling) factor(i, slot, slots int) Matrix {
	return Matrix{Rows: slots * t.across, Cols: t.cols(), Stride: t.stride, Data: t.factors.Data[i*t.factors.Stride+slot*t.across*t.stride:]}
}

// gather fills a slot of the factors from a band of the images. Unless gate is nil, it
// takes 0 wherever gate, which has the same shape, is not positive.
func (t *tiling) gather(slot int, images *Matrix, band int, gate *Matrix) {
	sample, top, first, end := t.locate(band)
	to := t.inBuffer(&t.lines, first, end)
	if t.side == 1 {
		to = t.inFactor(0, slot, 0)
	}
	if gate == nil {
		kernel.Copy(to, t.inImage(images, sample, top+first, top+end))
	} else {
		kernel.Gate(to, t.inImage(images, sample, top+first, top+end), t.inImage(gate, sample, top+first, top+end))
	}
	if t.side == 1 {
		return
	}
	kernel.ClearPadding(to)
	clear(t.lines.Data[:first*t.lines.Stride])
	clear(t.lines.Data[end*t.lines.Stride:])

	cols := t.phases * t.image.Channels
	if t.points == 1 {
		kernel.CopyBatch(&kernel.Batch{Data: t.inFactor(0, slot, 0).Data, Stride: t.stride, Step: cols},
			&kernel.Batch{Data: t.lines.Data, Stride: t.step * t.image.Channels, Step: t.lines.Stride}, t.side, t.across, cols)
		return
	}
	kernel.Transform(t.downward(&t.half), &t.transform, t.downward(&t.lines), 1, t.phases*t.half.Stride, false)
	for k := range t.half.Rows {
		kernel.Transform(t.acrossFactors(slot, k), &t.transform, t.acrossHalf(k), t.across, cols, false)
	}
}

// scatter sums a slot of the factors, which it spoils, into a band of the images. An image's
// bands must come in order. Pixels that no tile covers must be zero, and stay so.
func (t *tiling) scatter(images *Matrix, band, slot int, relu bool) {
	sample, top, first, end := t.locate(band)
	from := t.inFactor(0, slot, 0)
	if t.side > 1 {
		t.sumBand(slot)
		kernel.ClearPadding(t.inBuffer(&t.sums, first, end))
		if shared := min(end, t.side-t.step); top > -t.margin && shared > first { // with the band above
			lines := t.inImage(images, sample, top+first, top+shared)
			kernel.Add(lines, lines, t.inBuffer(&t.sums, first, shared))
			first = shared
		}
		from = t.inBuffer(&t.sums, first, end)
	}
	if relu {
		kernel.Gate(t.inImage(images, sample, top+first, top+end), from, from)
	} else {
		kernel.Copy(t.inImage(images, sample, top+first, top+end), from)
	}
}

// sumBand sets sums from a slot of the factors. It goes through the lines of their squares
// backwards, since the padding of each is the next one, and must be cleared.
func (t *tiling) sumBand(slot int) {
	cols := t.phases * t.image.Channels
	if t.points == 1 {
		clear(t.sums.Data)
		for k := t.side - 1; k >= 0; k-- {
			sums := &Matrix{Rows: t.across, Cols: cols, Stride: t.step * t.image.Channels, Data: t.sums.Data[k*t.sums.Stride:]}
			kernel.ClearPadding(t.inFactor(0, slot, k))
			kernel.Add(sums, sums, t.inFactor(0, slot, k))
		}
		return
	}
	clear(t.half.Data)
	for k := t.half.Rows - 1; k >= 0; k-- {
		for j := 0; j < t.points && t.phases > 1; j++ {
			kernel.ClearPadding(t.inFactor(k/t.phases*t.points+j, slot, k%t.phases))
		}
		kernel.Transform(t.acrossHalf(k), &t.transposed, t.acrossFactors(slot, k), t.across, cols, true)
	}
	kernel.Transform(t.downward(&t.sums), &t.transposed, t.downward(&t.half), 1, t.phases*t.half.Stride, false)
}

// locate returns a band's sample, the line of the image at which it starts, and the
// range of its own lines that are in the image.
func (t *tiling) locate(band int) (sample, top, first, end int) {
	top = band%t.down*t.step - t.margin
	return band / t.down, top, max(0, -top), min(t.side, t.image.Height-top)
}

// The views below are pointers, so that they are built in place. Copying them would cost a tenth
// of the time for small images.

// inImage views some lines of a sample. If tiles are single pixels, it has a row for each instead.
func (t *tiling) inImage(images *Matrix, sample, first, end int) *Matrix {
	cols := t.image.Width * t.image.Channels
	m := &Matrix{Rows: end - first, Cols: cols, Stride: cols, Data: images.Data[sample*images.Stride+first*cols:]}
	if t.side == 1 {
		m.Rows, m.Cols, m.Stride = t.across, t.image.Channels, t.step*t.image.Channels
	}
	return m
}

// inBuffer views some of a band's lines in lines or sums, without their margins.
func (t *tiling) inBuffer(m *Matrix, first, end int) *Matrix {
	return &Matrix{Rows: end - first, Cols: t.image.Width * t.image.Channels, Stride: m.Stride, Data: m.Data[min(first, m.Rows-1)*m.Stride+t.margin*t.image.Channels:]}
}

// inFactor views line k of each square, in a slot of factor i.
func (t *tiling) inFactor(i, slot, k int) *Matrix {
	cols := t.phases * t.image.Channels
	return &Matrix{Rows: t.across, Cols: cols, Stride: t.stride, Data: t.factors.Data[i*t.factors.Stride+slot*t.across*t.stride+k*cols:]}
}

// downward views a band's lines as one matrix, with all phases in a row.
func (t *tiling) downward(m *Matrix) *kernel.Batch {
	return &kernel.Batch{Data: m.Data, Stride: t.phases * m.Stride}
}

// acrossHalf views line k of half as a matrix for each tile, with all phases in a row.
func (t *tiling) acrossHalf(k int) *kernel.Batch {
	return &kernel.Batch{Data: t.half.Data[k*t.half.Stride:], Stride: t.phases * t.image.Channels, Step: t.step * t.image.Channels}
}

// acrossFactors views what that line becomes: for each tile, a row in each of some factors.
func (t *tiling) acrossFactors(slot, k int) *kernel.Batch {
	at := k/t.phases*t.points*t.factors.Stride + slot*t.across*t.stride + k%t.phases*t.phases*t.image.Channels
	return &kernel.Batch{Data: t.factors.Data[at:], Stride: t.factors.Stride, Step: t.stride}
}
