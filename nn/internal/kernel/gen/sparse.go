package main

// span is kernel.span: the bits of a mask, and the columns of a panel.
const span = 64

const notEqual = 0x04 // VCMPPS predicate, true for NaN

// emitMasks writes a maskFunc.
func emitMasks(f *file, m avx2) {
	const masks, a, rows, aStep, mask, part reg = 0, 1, 2, 3, 4, 5
	const zero, nonzero vec = 0, 1
	f.function("masks"+m.name(), "masks *uint64", "a *float32", "rows, aStep int")
	loadArgs(m, "masks", "a", "rows", "aStep")
	m.zero(zero)
	f.label("row")
	m.setInt(mask, 0)
	for bit := 0; bit < span; bit += m.lanes() {
		m.op("VCMPPS", imm(notEqual), m.at(a, 4*bit), m.v(zero), m.v(nonzero))
		m.op("VMOVMSKPS", m.v(nonzero), m.r(part))
		m.op("SHLQ", imm(bit), m.r(part))
		m.op("ORQ", m.r(part), m.r(mask))
	}
	m.op("MOVQ", m.r(mask), m.at(masks, 0))
	m.addInt(masks, 8)
	m.addReg(a, a, aStep)
	m.countDown(rows, "row")
	m.ret()
}

// emitSparse writes a sparseFunc. Its tile is one row, as rows differ in their zeros.
func emitSparse(f *file, m avx2) {
	// The tile's own code overwrites the first two.
	const x, bRow, masks, a, b, rows, aStep, steps, bStep, mask reg = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	f.function("sparse"+m.name(), "c, a, b, start, gate *float32", "masks *uint64",
		"rows, cStep, aStep, aDepthStep, bStep, startStep, relu int")
	for i, name := range []string{"masks", "a", "b", "rows", "aStep", "aDepthStep", "bStep"} {
		m.loadArg(masks+reg(i), name)
	}
	// With both steps in one word, one multiplication gives both offsets. On Intel's
	// cores it takes a slot from the vectors' multiplications.
	m.op("SHLQ", imm(32), m.r(steps))
	m.addReg(steps, steps, bStep)
	t := tile{f, m, 1, span / m.lanes()}
	scalar := t.spare(0)

	f.label("row")
	t.begin()
	m.op("MOVQ", m.at(masks, 0), m.r(mask))
	m.op("TESTQ", m.r(mask), m.r(mask))
	m.op("JZ", "finish")
	m.op("PCALIGN", imm(64))
	f.label("sum")
	m.op("TZCNTQ", m.r(mask), m.r(x))
	m.op("IMULQ", m.r(steps), m.r(x))
	m.op("MOVL", m.r(x), m.r(bRow))
	m.op("SHRQ", imm(32), m.r(x))
	m.addReg(bRow, bRow, b)
	// B's row keeps the vector loads busy, so A's value goes through a general register.
	m.op("MOVL", m.indexed(a, x), m.r(x))
	m.op("VMOVD", m.r(x), xmm(scalar))
	m.op("VBROADCASTSS", xmm(scalar), m.v(scalar))
	for j := range t.vectors {
		m.op("VFMADD231PS", m.at(bRow, 4*j*m.lanes()), m.v(scalar), m.v(vec(j)))
	}
	m.op("BLSRQ", m.r(mask), m.r(mask)) // clears the lowest bit
	m.op("JNZ", "sum")
	f.label("finish")
	t.finish()
	m.addInt(masks, 8)
	m.addReg(a, a, aStep)
	m.countDown(rows, "row")
	m.ret()
}
