package kernel

// A Batch is a view of several matrices of one size, whose rows may overlap or interleave.
type Batch struct {
	Data   []float32
	Stride int // from one row to the next
	Step   int // from one matrix to the next
}

// holds reports whether b has memory for so many matrices, and for their padding.
func (b *Batch) holds(count, rows, cols int) bool {
	return count > 0 && rows > 0 && cols > 0 && b.Stride >= 0 && b.Step >= 0 && len(b.Data) >= (count-1)*b.Step+(rows-1)*b.Stride+Pad(cols)
}

// CopyBatch sets each of dst's matrices to src's, one after another.
func CopyBatch(dst, src *Batch, count, rows, cols int) {
	require(dst.holds(count, rows, cols) && src.holds(count, rows, cols))
	for n := range count {
		to, from := dst.Data[n*dst.Step:], src.Data[n*src.Step:]
		if active == nil {
			Copy(&Matrix{rows, cols, dst.Stride, to}, &Matrix{rows, cols, src.Stride, from})
			continue
		}
		active.copy(&to[0], &from[0], nil, rows, Pad(cols)/Block, 4*dst.Stride, 4*src.Stride, 0)
	}
}

// Transform sets each of c's matrices to a times b's, where a has 2 to 6 columns. If
// accumulate, it adds to c instead, whose rows may then overlap. c must not overlap b.
func Transform(c *Batch, a *Matrix, b *Batch, count, cols int, accumulate bool) {
	require(a.is(a.Rows, a.Cols) && b.holds(count, a.Cols, cols) && c.holds(count, a.Rows, cols))
	if active != nil {
		active.transforms[a.Cols-2](&c.Data[0], &a.Data[0], &b.Data[0], count, Pad(cols)/Block, a.Rows,
			4*c.Stride, 4*a.Stride, 4*b.Stride, 4*c.Step, 4*b.Step, flag(accumulate))
		return
	}
	for n := range count {
		for i := range a.Rows {
			sum := c.Data[n*c.Step+i*c.Stride:][:cols]
			if !accumulate {
				clear(sum)
			}
			for k, x := range a.Row(i) {
				if x == 0 {
					continue
				}
				for j, y := range b.Data[n*b.Step+k*b.Stride:][:cols] {
					sum[j] += x * y
				}
			}
		}
	}
}

// flag is a boolean as the assembly takes it.
func flag(on bool) int {
	if on {
		return 1
	}
	return 0
}
