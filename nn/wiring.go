package nn

import "github.com/headway/headway/nn/internal/kernel"

// A wiring says which pixels of one image each pixel of another sums, and
// through which taps of a filter. A convolution has one from its input to its
// output, and one back for the gradient.
//
// It copies no patches, and multiplies none of the zeros around the image. One
// line of one patch is a range of columns in the batch's matrix, and so a factor
// of a matrix product as it stands.
type wiring struct {
	from, to         Shape
	fromStep, toStep int // pixels from one patch of a run to the next
	tapStep          int // taps from one line of a patch to the next
	runs             []run
	piece            piece // the present one
}

// A run is some pixels in one line whose patches are alike.
type run struct {
	count         int
	from, to, tap int // the first patch's first pixel, the pixel that sums it, and its first tap
	lines, width  int // of a patch
}

// A span is a patch along one axis: n adjacent pixels, the first of which meets
// the given tap.
type span struct{ pixel, tap, n int }

// wire lists the runs, given each pixel's patch along each axis.
func (w wiring) wire(size int, down, across func(pixel int) span) *wiring {
	// A product also writes zeros to the columns that stand for its padding. If
	// there are any, pixels must be filled one by one, in order.
	phases, whole := 1, w.to.Channels%kernel.Block == 0
	if whole {
		phases = w.toStep
	}
	for y := range w.to.Height {
		for phase := range phases {
			for x := phase; x < w.to.Width; x += phases {
				d, a := down(y), across(x)
				r := run{1, d.pixel*w.from.Width + a.pixel, y*w.to.Width + x, d.tap*size + a.tap, d.n, a.n}
				if last := len(w.runs) - 1; whole && x > phase && w.runs[last].tap == r.tap && w.runs[last].width == r.width {
					w.runs[last].count++
				} else {
					w.runs = append(w.runs, r)
				}
			}
		}
	}
	return &w
}

// A piece is one line of some patches, as the matrices of to = from·weights.
type piece struct {
	to, from, weights Matrix
	channel           int  // of to's first column
	first, last       bool // among the lines of these patches
}

// walk visits every piece of a batch. Weights has a row for each tap and channel.
func (w *wiring) walk(to, from, weights Matrix, visit func(*piece)) {
	p := &w.piece
	// So many channels' weights stay in the cache. The last go first, since their
	// padding is the next pixel's first.
	const group = 64
	for p.channel = (w.to.Channels - 1) / group * group; p.channel >= 0; p.channel -= group {
		channels := min(group, w.to.Channels-p.channel)
		p.to.Cols, p.weights.Cols, p.weights.Stride = channels, channels, weights.Stride
		for _, r := range w.runs {
			// A piece's rows go through the batch, or along the run if that is longer or long enough.
			rows, toRow, fromRow := to.Rows, to.Stride, from.Stride
			repeats, toNext, fromNext := r.count, w.toStep*w.to.Channels, w.fromStep*w.from.Channels
			if repeats > min(rows, 24) {
				rows, toRow, fromRow, repeats, toNext, fromNext = repeats, toNext, fromNext, rows, toRow, fromRow
			}
			depth := r.width * w.from.Channels
			p.to.Rows, p.to.Stride, p.from.Rows, p.from.Stride, p.from.Cols, p.weights.Rows = rows, toRow, rows, fromRow, depth, depth
			for k := range repeats {
				p.to.Data = to.Data[k*toNext+r.to*w.to.Channels+p.channel:]
				for line := 0; line < r.lines && depth > 0; line++ {
					p.from.Data = from.Data[k*fromNext+(r.from+line*w.from.Width)*w.from.Channels:]
					p.weights.Data = weights.Data[(r.tap+line*w.tapStep)*w.from.Channels*weights.Stride+p.channel:]
					p.first, p.last = line == 0, line == r.lines-1
					visit(p)
				}
			}
		}
	}
}
