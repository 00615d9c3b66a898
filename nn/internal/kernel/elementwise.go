package kernel

// Copy sets dst to src, row after row.
func Copy(dst, src *Matrix) {
	if active != nil {
		active.copy.run(dst, src, src)
		return
	}
	for i := range dst.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}

// ClearPadding zeroes the block that follows each row of m, unless its rows are whole blocks.
func ClearPadding(m *Matrix) {
	if m.Cols%Block != 0 {
		Copy(&Matrix{m.Rows, Block, m.Stride, m.Data[m.Cols:]}, &Matrix{m.Rows, Block, 0, zeros})
	}
}

// Add sets dst to a + b, row after row. It may be either of them.
func Add(dst, a, b *Matrix) {
	if active != nil {
		active.add.run(dst, a, b)
		return
	}
	for i := range dst.Rows {
		sum, other := dst.Row(i), b.Row(i)
		for j, x := range a.Row(i) {
			sum[j] = x + other[j]
		}
	}
}

// Gate sets dst to a where by is positive, and to 0 elsewhere: a ReLU if by is
// a, or its derivative. It may be either of them.
func Gate(dst, a, by *Matrix) {
	if active != nil {
		active.gate.run(dst, a, by)
		return
	}
	for i := range dst.Rows {
		kept, gate := dst.Row(i), by.Row(i)
		for j, x := range a.Row(i) {
			if !(gate[j] > 0) {
				x = 0
			}
			kept[j] = x
		}
	}
}

func (f pairFunc) run(dst, a, b *Matrix) {
	require(dst.Cols > 0 && dst.is(a.Rows, a.Cols) && a.is(b.Rows, b.Cols) && b.is(dst.Rows, dst.Cols))
	if dst.Rows > 0 {
		f(&dst.Data[0], &a.Data[0], &b.Data[0], dst.Rows, Pad(dst.Cols)/Block, 4*dst.Stride, 4*a.Stride, 4*b.Stride)
	}
}
