package kernel

// A bfloat16SIMD is the assembly for bfloat16 products, on processors that multiply
// those at twice the rate of float32.
type bfloat16SIMD struct {
	panels []panel // widest first; the last is two blocks wide
	// pack rounds two matrices, and pairs their values in the lanes of one.
	pack func(dst, low, high *float32, rows, blocks, dstStep, srcStep int)
}

// suitsBFloat16 reports whether the product's sizes fit the kernels, and use
// each rounded value often enough.
func (p *Product) suitsBFloat16() bool {
	rows, depth, cols := p.C.Rows, p.B.Rows, p.C.Cols
	return min(rows, depth, cols) >= 64 && depth%(2*Block) == 0 && cols%(2*Block) == 0
}

// inBFloat16 pairs step k of the sum with step k + depth/2 in both factors, which
// leaves a product of half the depth.
func (p *Product) inBFloat16(h *bfloat16SIMD) {
	half := p.B.Rows / 2
	pack := func(room *[]float32, src Matrix, rows, cols, distance int) Matrix {
		m := Matrix{Rows: rows, Cols: cols, Stride: Stride(cols)}
		if len(*room) < rows*m.Stride {
			*room = Alloc(rows * m.Stride)
		}
		m.Data = *room
		h.pack(&m.Data[0], &src.Data[0], &src.Data[distance], rows, Pad(cols)/Block, 4*m.Stride, 4*src.Stride)
		return m
	}
	packed := *p
	packed.B = pack(&p.Scratch.b, p.B, half, p.B.Cols, half*p.B.Stride)
	if p.TransposeA {
		packed.A = pack(&p.Scratch.a, p.A, half, p.A.Cols, half*p.A.Stride)
	} else {
		packed.A = pack(&p.Scratch.a, p.A, p.A.Rows, half, half)
	}
	packed.vector(packed.left(), h.panels, 0)
}
