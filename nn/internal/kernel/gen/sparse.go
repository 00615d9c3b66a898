package main

// span is kernel.span: the bits of a mask, and the columns of a panel.
const span = 64

// A masker is an x86 machine that can find the zeros in a vector.
type masker interface {
	machine
	// nonzeros sets a bit of dst for each lane in memory that is not zero.
	nonzeros(dst, base reg, offset int, zero, tmp vec)
}

const notEqual = 0x04 // VCMPPS predicate, true for NaN

func (m avx2) nonzeros(dst, base reg, offset int, zero, tmp vec) {
	m.op("VCMPPS", imm(notEqual), m.at(base, offset), m.v(zero), m.v(tmp))
	m.op("VMOVMSKPS", m.v(tmp), m.r(dst))
}

func (m avx512) nonzeros(dst, base reg, offset int, zero, _ vec) {
	m.op("VCMPPS", imm(notEqual), m.at(base, offset), m.v(zero), "K1")
	m.op("KMOVW", "K1", m.r(dst))
}

func emitSparse(x x86, m masker) {
	emitMasks(x, m)
	emitSparsePanel(x, m)
}

// emitMasks writes a maskFunc.
func emitMasks(x x86, m masker) {
	const masks, a, rows, aStep, mask, part reg = 0, 1, 2, 3, 4, 5
	const zero, tmp vec = 0, 1
	x.function("masks"+m.name(), "masks *uint64", "a *float32", "rows, aStep int")
	loadArgs(m, "masks", "a", "rows", "aStep")
	m.zero(zero)
	x.label("row")
	m.nonzeros(mask, a, 0, zero, tmp)
	for bit := m.lanes(); bit < span; bit += m.lanes() {
		m.nonzeros(part, a, 4*bit, zero, tmp)
		x.op("SHLQ", imm(bit), x.r(part))
		x.op("ORQ", x.r(part), x.r(mask))
	}
	x.op("MOVQ", x.r(mask), x.at(masks, 0))
	m.addInt(masks, 8)
	m.addReg(a, a, aStep)
	m.countDown(rows, "row")
	m.ret()
}

// emitSparsePanel writes a sparseFunc. Its tile is one row, as rows differ in their zeros.
func emitSparsePanel(x x86, m machine) {
	// A tile's own code uses registers 0 and 1.
	const aAt, bAt, masks, a, b, rows, aStep, aDepthStep, bStep, mask reg = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	x.function("sparse"+m.name(), "c, a, b, start, gate *float32", "masks *uint64",
		"rows, cStep, aStep, aDepthStep, bStep, startStep, relu int")
	for i, name := range []string{"masks", "a", "b", "rows", "aStep", "aDepthStep", "bStep"} {
		m.loadArg(masks+reg(i), name)
	}
	t := tile{x.file, m, 1, span / m.lanes()}
	scalar := t.spare(0)

	x.label("row")
	t.begin()
	x.op("MOVQ", x.at(masks, 0), x.r(mask))
	x.op("TESTQ", x.r(mask), x.r(mask))
	x.op("JZ", "finish")
	x.op("PCALIGN", imm(64))
	x.label("sum")
	x.op("TZCNTQ", x.r(mask), x.r(aAt))
	m.move(bAt, aAt)
	x.op("IMULQ", x.r(aDepthStep), x.r(aAt))
	x.op("IMULQ", x.r(bStep), x.r(bAt))
	m.addReg(bAt, bAt, b)
	m.loadScalar(scalar, a, aAt)
	for j := range t.vectors {
		x.op("VFMADD231PS", x.at(bAt, 4*j*m.lanes()), x.v(scalar), x.v(vec(j)))
	}
	x.op("BLSRQ", x.r(mask), x.r(mask)) // clears the lowest bit
	x.op("JNZ", "sum")
	x.label("finish")
	t.finish()
	m.addInt(masks, 8)
	m.addReg(a, a, aStep)
	m.countDown(rows, "row")
	m.ret()
}
