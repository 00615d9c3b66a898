package kernel

import "unsafe"

// Block is the number of float32 values in a cache line and in the widest
// vector.
const Block = 16

// Pad rounds n up to whole blocks.
func Pad(n int) int { return (n + Block - 1) &^ (Block - 1) }

// Alloc returns n zeros that start on a cache line. A vector that straddles
// two lines costs two loads.
func Alloc(n int) []float32 {
	s := make([]float32, n+Block)
	skip := int(-uintptr(unsafe.Pointer(&s[0])) / 4 % Block)
	return s[skip : skip+n : skip+n]
}

// A Matrix is a row-major view of float32 values. Each row is followed by
// padding up to a whole block, which kernels read and write, and which must
// hold zeros.
type Matrix struct {
	Rows, Cols int
	Stride     int // from one row to the next; under Pad(Cols) only in a convolution's views
	Data       []float32
}

// Stride is the stride that NewMatrix gives to rows of cols values. It avoids
// large powers of two, at which a column's cache lines evict one another.
func Stride(cols int) int {
	stride := Pad(cols)
	if stride%128 == 0 {
		stride += Block
	}
	return stride
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{rows, cols, Stride(cols), Alloc(rows * Stride(cols))}
}

// Row returns row i, without its padding.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// Slice returns a view of the rows from i up to j.
func (m Matrix) Slice(i, j int) Matrix {
	return Matrix{j - i, m.Cols, m.Stride, m.Data[i*m.Stride : j*m.Stride]}
}

// Left returns a view of the first columns. Its padding is not zero, so it may
// only be a product's left factor, or a network's input.
func (m Matrix) Left(cols int) Matrix {
	m.Cols = min(m.Cols, cols)
	return m
}

// is reports whether m has the given size, and memory for it and its padding.
func (m *Matrix) is(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols && m.Stride >= 0 && len(m.Data) >= (rows-1)*m.Stride+Pad(cols)
}

func require(ok bool) {
	if !ok {
		panic("nn: mismatched sizes")
	}
}

// Transpose sets dst to the transpose of src.
func Transpose(dst, src Matrix) {
	require(src.is(src.Rows, src.Cols) && dst.is(src.Cols, src.Rows))
	var rows, cols int // the part that the assembly does
	if active != nil && src.Cols >= 4 {
		rows, cols = src.Rows-src.Rows%Block, src.Cols-src.Cols%4
	}
	for i := range src.Rows {
		from := 0
		if i < rows {
			from = cols
			if i%Block == 0 {
				active.transpose(&dst.Data[i], &src.Data[i*src.Stride], cols/4, 4*dst.Stride, 4*src.Stride)
			}
		}
		for j := from; j < src.Cols; j++ {
			dst.Data[j*dst.Stride+i] = src.Data[i*src.Stride+j]
		}
	}
}
