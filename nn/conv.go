package nn

import (
	"fmt"
	"math"
)

// Conv is a stage that convolves an image with square filters, and applies a
// ReLU. The image is padded with zeros, so each side of the output is the
// input's divided by Stride, rounded up.
type Conv struct {
	Filters int // channels of the output
	Size    int // side of a filter; odd
	Stride  int // 0 means 1
}

// A convStage copies each patch of the input to a row of a matrix. The
// convolution is then one dense layer, on the same kernels as any other.
type convStage struct {
	pass    *Pass
	pixels  int     // of the output
	strips  [][]run // for each, the parts of its patch that lie in the image
	patches Matrix  // padding is never written, so it stays zero
	sums    Matrix  // the pass's output, before the ReLU
	dSums   Matrix
	y, dx   Matrix
}

// A run is n adjacent values, at these offsets in an image and in a patch.
type run struct{ image, patch, n int }

func (c Conv) build(b *builder, in Shape) (stage, Shape) {
	if c.Filters < 1 || c.Size%2 != 1 || c.Stride < 0 {
		panic(fmt.Sprintf("nn: no convolution is %+v", c))
	}
	stride := max(1, c.Stride)
	out := Shape{(in.Height + stride - 1) / stride, (in.Width + stride - 1) / stride, c.Filters}
	s := &convStage{pixels: out.Height * out.Width, y: b.matrix(out), dx: b.matrix(in)}
	for p := range s.pixels {
		top, left := p/out.Width*stride-c.Size/2, p%out.Width*stride-c.Size/2
		from, to := max(0, left), min(in.Width, left+c.Size)
		var strips []run
		for line := max(0, top); line < min(in.Height, top+c.Size); line++ {
			strips = append(strips, run{
				image: (line*in.Width + from) * in.Channels,
				patch: ((line-top)*c.Size + from - left) * in.Channels,
				n:     (to - from) * in.Channels,
			})
		}
		s.strips = append(s.strips, strips)
	}
	rows, patch := b.dims.Rows*s.pixels, c.Size*c.Size*in.Channels
	s.pass, s.patches, s.dSums = b.add(rows, patch, c.Filters), NewMatrix(rows, patch), NewMatrix(rows, c.Filters)
	return s, out
}

func (s *convStage) forward(x, _ Matrix) Matrix {
	for i := range x.Rows {
		image := x.Row(i)
		for p, strips := range s.strips {
			patch := s.patches.Row(i*s.pixels + p)
			for _, r := range strips {
				copy(patch[r.patch:], image[r.image:][:r.n])
			}
		}
	}
	s.sums = s.pass.Forward(s.patches.Slice(0, x.Rows*s.pixels))
	for i := range x.Rows {
		y := s.y.Row(i)
		for p := range s.pixels {
			sums := s.sums.Row(i*s.pixels + p)
			gate(y[p*len(sums):], sums, sums)
		}
	}
	return s.y.Slice(0, x.Rows)
}

func (s *convStage) backward(dy Matrix, toInput bool) Matrix {
	for i := range dy.Rows {
		d := dy.Row(i)
		for p := range s.pixels {
			row := i*s.pixels + p
			gate(s.dSums.Row(row), d[p*s.sums.Cols:], s.sums.Row(row))
		}
	}
	s.pass.Backward(s.dSums.Slice(0, dy.Rows*s.pixels))
	if !toInput {
		return Matrix{}
	}
	dPatches := s.pass.InputGradient(0)
	for i := range dy.Rows {
		image := s.dx.Row(i)
		clear(image)
		for p, strips := range s.strips {
			patch := dPatches.Row(i*s.pixels + p)
			for _, r := range strips {
				accumulate(image[r.image:][:r.n], patch[r.patch:])
			}
		}
	}
	return s.dx.Slice(0, dy.Rows)
}

// gate copies src to dst where by is not negative, and writes 0 elsewhere. It
// masks with the sign bit, since a branch would be mispredicted half the time.
func gate(dst, src, by []float32) {
	dst, src = dst[:len(by)], src[:len(by)]
	for j, x := range by {
		negative := uint32(int32(math.Float32bits(x)) >> 31)
		dst[j] = math.Float32frombits(math.Float32bits(src[j]) &^ negative)
	}
}

func accumulate(dst, src []float32) {
	for j, x := range src[:len(dst)] {
		dst[j] += x
	}
}
