package kernel

// Add sets dst to a + b. It may be either of them.
func Add(dst, a, b Matrix) {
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
func Gate(dst, a, by Matrix) {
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

func (f pairFunc) run(dst, a, b Matrix) {
	require(dst.Cols > 0 && dst.is(a.Rows, a.Cols) && a.is(b.Rows, b.Cols) && b.is(dst.Rows, dst.Cols))
	for i := range dst.Rows {
		f(&dst.Data[i*dst.Stride], &a.Data[i*a.Stride], &b.Data[i*b.Stride], Pad(dst.Cols)/Block)
	}
}
