package main

type (
	reg int // one of 12 general registers
	vec int // a vector register
)

// A shape is the register blocking of one product kernel: a panel of columns,
// cut into tiles of the first height that still fits.
type shape struct {
	vectors int
	heights []int
}

// A machine emits the instructions of one instruction set. Destinations come
// first, and addresses are in bytes.
type machine interface {
	name() string
	lanes() int // float32 values in a vector
	shapes() []shape

	loadArg(dst reg, arg string)
	storeArg(arg string, src reg)
	setInt(dst reg, n int)
	move(dst, src reg)
	addInt(dst reg, n int)
	addReg(dst, x, y reg)
	jumpIfLess(x reg, n int, label string)
	countDown(x reg, label string) // decrements x, and jumps unless that gives 0
	jump(label string)
	ret()

	load(dst vec, base reg, offset int)
	store(base reg, offset int, src vec)
	// loadQuad loads four lanes, from lane 4·quad. Quad 0 must come first.
	loadQuad(dst vec, quad int, base reg)
	broadcastArg(dst vec, arg string)
	// loadScalar and mulAddScalar together add x times one float32 to acc.
	loadScalar(dst vec, base, index reg)
	loadScalarAt(dst vec, base reg, offset int)
	mulAddScalar(acc, x, scalar vec)
	// storeSum stores the sum of x's lanes and the first lane of plus. It
	// overwrites x and tmp.
	storeSum(base reg, x, plus, tmp vec)

	zero(dst vec)
	mulAdd(acc, x, y vec)
	arith(op operation, dst, x, y vec)
	sqrt(dst, x vec)
	// keepIfPositive zeroes the lanes of x where gate is not above zero. It
	// overwrites gate.
	keepIfPositive(x, gate, zero vec)
}

// An operation is a function of two vectors.
type operation string

const (
	add     operation = "ADD"
	sub     operation = "SUB"
	mul     operation = "MUL"
	div     operation = "DIV"
	maximum operation = "MAX" // NaN if the second operand is
	// These interleave the first or the last two lanes of each four.
	zipLow  operation = "UNPCKL"
	zipHigh operation = "UNPCKH"
)
