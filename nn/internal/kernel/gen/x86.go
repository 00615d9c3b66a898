package main

import "fmt"

// x86 is what AVX2 and AVX-512 share.
type x86 struct {
	*file
	prefix string // of a full vector register's name
}

func (x86) r(r reg) string {
	return [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}[r]
}
func (m x86) v(v vec) string                 { return fmt.Sprint(m.prefix, int(v)) }
func (m x86) at(base reg, offset int) string { return fmt.Sprintf("%d(%s)", offset, m.r(base)) }
func (m x86) indexed(base, index reg) string { return fmt.Sprintf("(%s)(%s*1)", m.r(base), m.r(index)) }
func xmm(v vec) string                       { return fmt.Sprint("X", int(v)) }
func ymm(v vec) string                       { return fmt.Sprint("Y", int(v)) }

func (m x86) loadArg(dst reg, arg string)  { m.op("MOVQ", m.arg(arg), m.r(dst)) }
func (m x86) storeArg(arg string, src reg) { m.op("MOVQ", m.r(src), m.arg(arg)) }
func (m x86) setInt(dst reg, n int)        { m.op("MOVQ", imm(n), m.r(dst)) }
func (m x86) move(dst, src reg)            { m.op("MOVQ", m.r(src), m.r(dst)) }
func (m x86) addInt(dst reg, n int)        { m.op("ADDQ", imm(n), m.r(dst)) }
func (m x86) addReg(dst, x, y reg)         { m.op("LEAQ", m.indexed(x, y), m.r(dst)) }
func (m x86) jump(label string)            { m.op("JMP", label) }

func (m x86) jumpIfLess(x reg, n int, label string) {
	m.op("CMPQ", m.r(x), imm(n))
	m.op("JLT", label)
}

func (m x86) countDown(x reg, label string) {
	m.op("DECQ", m.r(x))
	m.op("JNZ", label)
}

func (m x86) ret() {
	m.op("VZEROUPPER")
	m.op("RET")
}

func (m x86) load(dst vec, base reg, offset int)  { m.op("VMOVUPS", m.at(base, offset), m.v(dst)) }
func (m x86) store(base reg, offset int, src vec) { m.op("VMOVUPS", m.v(src), m.at(base, offset)) }
func (m x86) broadcastArg(dst vec, arg string)    { m.op("VBROADCASTSS", m.arg(arg), m.v(dst)) }
func (m x86) loadScalar(dst vec, base, index reg) {
	m.op("VBROADCASTSS", m.indexed(base, index), m.v(dst))
}
func (m x86) loadScalarAt(dst vec, base reg, offset int) {
	m.op("VBROADCASTSS", m.at(base, offset), m.v(dst))
}
func (m x86) mulAddScalar(acc, x, scalar vec) { m.mulAdd(acc, x, scalar) }
func (m x86) zero(dst vec)                    { m.op("VXORPS", m.v(dst), m.v(dst), m.v(dst)) }
func (m x86) mulAdd(acc, x, y vec)            { m.op("VFMADD231PS", m.v(x), m.v(y), m.v(acc)) }
func (m x86) sqrt(dst, x vec)                 { m.op("VSQRTPS", m.v(x), m.v(dst)) }
func (m x86) arith(op operation, dst, x, y vec) {
	m.op("V"+string(op)+"PS", m.v(y), m.v(x), m.v(dst))
}

func (m x86) insertQuad(mnemonic string, dst vec, quad int, base reg) {
	if quad == 0 {
		m.op("VMOVUPS", m.at(base, 0), xmm(dst))
		return
	}
	m.op(mnemonic, imm(quad), m.at(base, 0), m.v(dst), m.v(dst))
}

// storeSum sums the low eight lanes.
func (m x86) storeSum(base reg, x, plus, tmp vec) {
	fold := func(mnemonic string, operands ...string) {
		m.op(mnemonic, append(operands, xmm(tmp))...)
		m.op("VADDPS", xmm(tmp), xmm(x), xmm(x))
	}
	fold("VEXTRACTF128", imm(1), ymm(x))
	fold("VMOVHLPS", xmm(x), xmm(x))
	fold("VMOVSHDUP", xmm(x))
	m.op("VADDSS", xmm(plus), xmm(x), xmm(x))
	m.op("VMOVSS", xmm(x), m.at(base, 0))
}

const lessThan = 0x11 // VCMPPS predicate, false for NaN

type avx2 struct{ x86 }

func (avx2) name() string    { return "AVX2" }
func (avx2) lanes() int      { return 8 }
func (avx2) shapes() []shape { return []shape{{8, []int{1}}, {2, []int{6, 5, 4, 3, 2, 1}}} }

func (m avx2) loadQuad(dst vec, quad int, base reg) { m.insertQuad("VINSERTF128", dst, quad, base) }

func (m avx2) keepIfPositive(x, gate, zero vec) {
	m.op("VCMPPS", imm(lessThan), m.v(gate), m.v(zero), m.v(gate))
	m.op("VANDPS", m.v(gate), m.v(x), m.v(x))
}

type avx512 struct{ x86 }

func (avx512) name() string { return "AVX512" }
func (avx512) lanes() int   { return 16 }
func (avx512) shapes() []shape {
	heights := []int{6, 5, 4, 3, 2, 1}
	return []shape{{4, heights}, {2, heights}, {1, heights}}
}

func (m avx512) loadQuad(dst vec, quad int, base reg) { m.insertQuad("VINSERTF32X4", dst, quad, base) }

func (m avx512) keepIfPositive(x, gate, zero vec) {
	m.op("VCMPPS", imm(lessThan), m.v(gate), m.v(zero), "K1")
	m.op("VMOVAPS.Z", m.v(x), "K1", m.v(x))
}

func (m avx512) storeSum(base reg, x, plus, tmp vec) {
	m.op("VEXTRACTF64X4", imm(1), m.v(x), ymm(tmp))
	m.op("VADDPS", ymm(tmp), ymm(x), ymm(x))
	m.x86.storeSum(base, x, plus, tmp)
}
