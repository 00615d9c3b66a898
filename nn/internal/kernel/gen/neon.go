package main

import "fmt"

// neon is the vector instruction set of every arm64 processor.
type neon struct{ *file }

func (neon) name() string    { return "NEON" }
func (neon) lanes() int      { return 4 }
func (neon) shapes() []shape { return []shape{{16, []int{1}}, {4, []int{6, 4, 1}}} }

func (neon) r(r reg) string                   { return fmt.Sprint("R", int(r)) }
func (neon) f(v vec) string                   { return fmt.Sprint("F", int(v)) }
func (neon) v(v vec, view string) string      { return fmt.Sprintf("V%d.%s", v, view) }
func (m neon) at(base reg, offset int) string { return fmt.Sprintf("%d(%s)", offset, m.r(base)) }

// encode emits an instruction on four float32 lanes by its encoding, as Go's
// assembler has no name for most of them.
func (m neon) encode(name string, opcode uint32, dst, x, y vec) {
	m.op("WORD", fmt.Sprintf("$%#08x // V%d = %s", opcode|uint32(y)<<16|uint32(x)<<5|uint32(dst), dst, name))
}

func (m neon) loadArg(dst reg, arg string)  { m.op("MOVD", m.arg(arg), m.r(dst)) }
func (m neon) storeArg(arg string, src reg) { m.op("MOVD", m.r(src), m.arg(arg)) }
func (m neon) setInt(dst reg, n int)        { m.op("MOVD", imm(n), m.r(dst)) }
func (m neon) move(dst, src reg)            { m.op("MOVD", m.r(src), m.r(dst)) }
func (m neon) addInt(dst reg, n int)        { m.op("ADD", imm(n), m.r(dst)) }
func (m neon) addReg(dst, x, y reg)         { m.op("ADD", m.r(x), m.r(y), m.r(dst)) }
func (m neon) jump(label string)            { m.op("B", label) }
func (m neon) ret()                         { m.op("RET") }

func (m neon) jumpIfLess(x reg, n int, label string) {
	m.op("CMP", imm(n), m.r(x))
	m.op("BLT", label)
}

func (m neon) countDown(x reg, label string) {
	m.op("SUBS", imm(1), m.r(x))
	m.op("BNE", label)
}

func (m neon) load(dst vec, base reg, offset int)  { m.op("FMOVQ", m.at(base, offset), m.f(dst)) }
func (m neon) store(base reg, offset int, src vec) { m.op("FMOVQ", m.f(src), m.at(base, offset)) }
func (m neon) loadQuad(dst vec, _ int, base reg)   { m.load(dst, base, 0) }

func (m neon) broadcastArg(dst vec, arg string) {
	m.op("FMOVS", m.arg(arg), m.f(dst))
	m.op("VDUP", m.v(dst, "S[0]"), m.v(dst, "S4"))
}

func (m neon) loadScalar(dst vec, base, index reg) {
	m.op("FMOVS", fmt.Sprintf("(%s)(%s)", m.r(base), m.r(index)), m.f(dst))
}

func (m neon) loadScalarAt(dst vec, base reg, offset int) {
	m.op("FMOVS", m.at(base, offset), m.f(dst))
}

func (m neon) mulAddScalar(acc, x, scalar vec) {
	m.encode(fmt.Sprintf("FMLA V%d, V%d.S[0]", x, scalar), 0x4f801000, acc, x, scalar)
}

func (m neon) storeSum(base reg, x, plus, _ vec) {
	m.arith(addPairs, x, x, x)
	m.arith(addPairs, x, x, x)
	m.op("FADDS", m.f(plus), m.f(x))
	m.op("FMOVS", m.f(x), m.at(base, 0))
}

func (m neon) zero(dst vec)         { m.op("VEOR", m.v(dst, "B16"), m.v(dst, "B16"), m.v(dst, "B16")) }
func (m neon) mulAdd(acc, x, y vec) { m.op("VFMLA", m.v(x, "S4"), m.v(y, "S4"), m.v(acc, "S4")) }
func (m neon) sqrt(dst, x vec)      { m.encode(fmt.Sprintf("FSQRT V%d", x), 0x6ea1f800, dst, x, 0) }

const addPairs operation = "ADDP"

var neonOpcodes = map[operation]struct {
	name   string
	opcode uint32
}{
	add: {"FADD", 0x4e20d400}, sub: {"FSUB", 0x4ea0d400}, mul: {"FMUL", 0x6e20dc00}, div: {"FDIV", 0x6e20fc00},
	maximum: {"FMAX", 0x4e20f400}, addPairs: {"FADDP", 0x6e20d400},
	zipLow: {"ZIP1", 0x4e803800}, zipHigh: {"ZIP2", 0x4e807800},
}

func (m neon) arith(op operation, dst, x, y vec) {
	o := neonOpcodes[op]
	m.encode(fmt.Sprintf("%s V%d, V%d", o.name, x, y), o.opcode, dst, x, y)
}

func (m neon) keepIfPositive(x, gate, _ vec) {
	m.encode(fmt.Sprintf("FCMGT V%d, 0", gate), 0x4ea0c800, gate, gate, 0)
	m.op("VAND", m.v(gate, "B16"), m.v(x, "B16"), m.v(x, "B16"))
}
