package kernel

// A simd is the assembly for one instruction set. Steps are in bytes, and
// every count is at least 1.
type simd struct {
	name            string
	panels          []panel // widest first; the last is one block wide
	dot             dotFunc
	transpose       transposeFunc
	adam            adamFunc
	blend           blendFunc
	transforms      [5]transformFunc // for 2 to 6 columns of A
	copy, add, gate pairFunc
	bfloat16        *bfloat16SIMD // nil where bfloat16 is no faster
	sparse          *sparseSIMD   // nil where skipping zeros is no faster
}

// A panel computes some adjacent columns of a product.
type panel struct {
	cols   int
	oneRow bool // only worth using for a product of one row
	run    panelFunc
}

type (
	panelFunc func(c, a, b, start, gate *float32, rows, depth, cStep, aStep, aDepthStep, bStep, startStep, relu int)
	dotFunc   func(y, a, w *float32, rows, blocks, yStep, aStep int, bias float32)
	// A transposeFunc transposes one block of rows, four columns at a time.
	transposeFunc func(dst, src *float32, quads, dstStep, srcStep int)
	adamFunc      func(params, grads, means, squares *float32, blocks int, rate, gain1, gain2, epsilon, tiny float32)
	blendFunc     func(dst, src *float32, blocks int, rate float32)
	pairFunc      func(dst, a, b *float32, rows, blocks, dstStep, aStep, bStep int)
	transformFunc func(c, a, b *float32, count, blocks, rows, cStep, aStep, bStep, cNext, bNext, accumulate int)
)

// active is the fastest assembly that this processor runs, or nil for plain Go.
var active = append(supported(), nil)[0]
