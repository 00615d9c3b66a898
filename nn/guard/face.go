package guard

import "math"

const (
	// dependent is the sine of the angle below which a row counts as lying in
	// the span of others. It is under Tolerance, so such a row still holds.
	dependent = 1e-11
	// roundoff bounds the rounding error of a projection, relative to its result.
	roundoff = 1e-13
	// maxRaw limits raw outputs, so that squared distances stay finite.
	maxRaw = 1e100
)

// A face is the set on which some independent rows hold with equality. Rows are
// added one at a time, by Gram–Schmidt, so the faces of the first k rows, for
// every k, are there at once. Methods take that k as rank.
type face struct {
	dim      int
	normals  []float64 // orthonormal vectors that span the rows: I − NᵀN is I − A⁺A
	minNorms []float64 // for each rank, the face's point nearest to the origin: A⁺b
}

func newFace(dim, maxRank int) face {
	// A row beyond a full set needs room too, to be found dependent.
	return face{dim, make([]float64, (maxRank+1)*dim), make([]float64, (maxRank+1)*dim)}
}

func (f *face) normal(i int) []float64     { return f.normals[i*f.dim : (i+1)*f.dim] }
func (f *face) minNorm(rank int) []float64 { return f.minNorms[rank*f.dim : (rank+1)*f.dim] }

// factor sets normal(rank) from the unit row a, and returns the length of a
// along it: the pivot, or 0 if a depends on the earlier rows.
func (f *face) factor(rank int, a []float64) float64 {
	normal := f.normal(rank)
	copy(normal, a)
	f.toNullSpace(rank, normal)
	pivot := math.Sqrt(dot(normal, normal))
	if pivot < dependent {
		return 0
	}
	for j := range normal {
		normal[j] /= pivot
	}
	return pivot
}

// offset returns how far along normal(rank) the factored row a·y = b holds.
func (f *face) offset(rank int, a []float64, b, pivot float64) float64 {
	return (b - dot(a, f.minNorm(rank))) / pivot
}

// extend completes the face of rank+1 rows.
func (f *face) extend(rank int, offset float64) {
	from, to := f.minNorm(rank), f.minNorm(rank+1)
	for j, v := range f.normal(rank) {
		to[j] = from[j] + offset*v
	}
}

// toNullSpace applies I − A⁺A to v. The second pass removes the first's rounding.
func (f *face) toNullSpace(rank int, v []float64) {
	if rank == f.dim {
		clear(v)
		return
	}
	for range 2 {
		for i := range rank {
			addScaled(v, -dot(f.normal(i), v), f.normal(i))
		}
	}
}

// project moves v to the nearest point of the face, as A⁺b + (I − A⁺A)v. The
// usual v − A⁺(Av − b) would lose b when v is huge.
func (f *face) project(rank int, v []float64) {
	f.toNullSpace(rank, v)
	floor := roundoff * maxAbs(v)
	for j, a := range f.minNorm(rank) {
		if math.Abs(v[j]) < floor { // or a bound of 0 on this coordinate could fail
			v[j] = 0
		}
		v[j] += a
	}
}

// clampRaw copies raw outputs, with NaN as 0 and the rest limited to ±maxRaw.
func clampRaw(dst, z []float64) {
	for j, v := range z {
		switch {
		case math.Abs(v) <= maxRaw:
			dst[j] = v
		case math.IsNaN(v):
			dst[j] = 0
		default:
			dst[j] = math.Copysign(maxRaw, v)
		}
	}
}

// These loops inline. On a handful of elements that beats gonum's assembly.

func dot(a, b []float64) float64 {
	sum := 0.0
	for j, v := range a {
		sum += v * b[j]
	}
	return sum
}

func addScaled(dst []float64, scale float64, v []float64) {
	for j := range dst {
		dst[j] += scale * v[j]
	}
}

func maxAbs(v []float64) float64 {
	top := 0.0
	for _, x := range v {
		if x = math.Abs(x); x > top {
			top = x
		}
	}
	return top
}
