package kernel

import "math/bits"

// span is the side of the squares into which a sparse product cuts its factors. A row
// of A's has a bit for each value in one word, and B's stays in the first-level cache.
const span = 64

// A sparseSIMD is the assembly for products that skip the zeros in A. Half or
// more of a ReLU's outputs are zero, and so are the gradients at those.
//
// It adds the other terms in the same order as a dense product, so for a finite B
// the choice between the two does not change the result. It reuses no load of B,
// which leaves AVX-512 next to nothing to gain.
type sparseSIMD struct {
	masks maskFunc
	panel sparseFunc
}

// maxDensity is the share of A's values that are not zero, up to which skipping the others is faster.
const maxDensity = 0.65

type (
	// A maskFunc sets bit k of a row's mask unless its value k is zero.
	maskFunc func(masks *uint64, a *float32, rows, aStep int)
	// A sparseFunc is a panelFunc that sums over the bits of each row's mask.
	sparseFunc func(c, a, b, start, gate *float32, masks *uint64, rows, cStep, aStep, aDepthStep, bStep, startStep, relu int)
)

// A pattern marks the values of a square of a matrix that may not be zero.
type pattern [span]uint64

func spans(n int) int { return (n + span - 1) / span }

// suitsSparse reports whether the product's sizes fit the kernels.
func (p *Product) suitsSparse() bool {
	const maxStride = 1 << 32 / (4 * span)                     // offsets within a square have 32 bits
	gatesItself := p.Gate != nil && &p.Gate[0] == &p.C.Data[0] // but C holds the partial sums
	return p.A.Cols >= span && p.C.Cols >= span && max(p.A.Stride, p.B.Stride) <= maxStride && !gatesItself
}

// findZeros fills the scratch with the patterns of the left factor, each span of the
// depth after the other, and returns the share of its values that are not zero.
func (p *Product) findZeros(s *sparseSIMD) (density float64) {
	a := &p.A
	down, across := spans(a.Rows), spans(a.Cols)
	if len(p.Scratch.patterns) < down*across {
		p.Scratch.patterns = make([]pattern, down*across)
	}
	count := 0
	for i := range down {
		for j := range across {
			square := &p.Scratch.patterns[j*down+i]
			if p.TransposeA {
				square = &p.Scratch.patterns[i*across+j]
			}
			masks := square[:min(span, a.Rows-i*span)]
			if cols := a.Cols - j*span; cols >= span {
				s.masks(&masks[0], &a.Data[(i*a.Stride+j)*span], len(masks), 4*a.Stride)
			} else { // a ragged edge counts as dense
				for k := range masks {
					masks[k] = 1<<cols - 1
				}
			}
			for _, mask := range masks {
				count += bits.OnesCount64(mask)
			}
			if p.TransposeA {
				clear(square[len(masks):])
				square.transpose()
			}
		}
	}
	return float64(count) / float64(a.Rows*a.Cols)
}

// transpose swaps the two quarters off the diagonal, then those of each quarter, and so on.
func (p *pattern) transpose() {
	low := uint64(1<<(span/2) - 1)
	for size := uint(span / 2); size > 0; size /= 2 {
		for i := uint(0); i < span; i = (i + size + 1) &^ size {
			upper, lower := &p[i], &p[(i+size)%span]
			differ := (*upper>>(size%span) ^ *lower) & low
			*upper ^= differ << (size % span)
			*lower ^= differ
		}
		low ^= low << (size / 2)
	}
}

// sparse computes the columns that fill whole panels, after findZeros, and returns their number.
func (p *Product) sparse(a operand, s *sparseSIMD) (cols int) {
	depth := p.B.Rows
	for ; cols+span <= Pad(p.C.Cols); cols += span {
		c := &p.C.Data[cols]
		start, startStep := p.start(cols)
		for k := 0; k < depth; k += span {
			gate, relu := (*float32)(nil), 0
			if k+span >= depth {
				gate, relu = p.finish(cols)
			}
			s.panel(c, &a.data[k*a.depthStep], &p.B.Data[k*p.B.Stride+cols], start, gate, &p.Scratch.patterns[k/span*spans(p.C.Rows)][0],
				p.C.Rows, 4*p.C.Stride, 4*a.rowStep, 4*a.depthStep, 4*p.B.Stride, startStep, relu)
			start, startStep = c, 4*p.C.Stride
		}
	}
	return cols
}
