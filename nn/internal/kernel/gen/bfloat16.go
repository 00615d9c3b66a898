package main

import "fmt"

// bfloat16 is AVX-512 with each lane of a product's factors holding two
// bfloat16 values, which makes the product kernel do two steps of its sum at once.
type bfloat16 struct{ avx512 }

func (bfloat16) name() string    { return "BFloat16" }
func (bfloat16) shapes() []shape { return []shape{{4, []int{6, 4, 1}}, {2, []int{6, 1}}} }

// mulAddScalar emits VDPBF16PS (EVEX.512.F3.0F38.W0 52 /r), which Go's
// assembler does not know.
func (m bfloat16) mulAddScalar(acc, x, scalar vec) {
	not := func(v vec, bit int) vec { return ^v >> bit & 1 }
	p0 := not(acc, 3)<<7 | not(scalar, 4)<<6 | not(scalar, 3)<<5 | not(acc, 4)<<4 | 0x02
	p1 := ^x&15<<3 | 0x06
	p2 := not(x, 4)<<3 | 0x40
	modRM := 0xc0 | acc&7<<3 | scalar&7
	m.op(fmt.Sprintf("LONG $0x%02x%02x%02x62; WORD $0x%02x52 // VDPBF16PS %s, %s, %s", p2, p1, p0, modRM, m.v(scalar), m.v(x), m.v(acc)))
}

func emitBFloat16(f *file, m bfloat16) {
	for _, s := range m.shapes() {
		emitProduct(f, m, s)
	}

	// A packFunc. Adding half of the last place and truncating rounds to nearest.
	const dst, low, high, rows, dstStep, srcStep, count, to, x, y reg = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	f.function("pack"+m.name(), "dst, low, high *float32", "rows, blocks, dstStep, srcStep int")
	loadArgs(m, "dst", "low", "high", "rows", "dstStep", "srcStep")
	m.setInt(count, 0x8000)
	m.op("VPBROADCASTD", m.r(count), "Z2")
	m.setInt(count, 0x55555555)
	m.op("KMOVD", m.r(count), "K1") // the low half of each lane
	f.label("row")
	m.loadArg(count, "blocks")
	m.move(to, dst)
	m.move(x, low)
	m.move(y, high)
	forBlocks(f, m, count, []reg{to, x, y}, func(offset int) {
		m.op("VPADDD", m.at(x, offset), "Z2", "Z0")
		m.op("VPADDD", m.at(y, offset), "Z2", "Z1")
		m.op("VPSRLD", imm(16), "Z0", "Z0")
		m.op("VMOVDQU16", "Z0", "K1", "Z1")
		m.store(to, offset, 1)
	})
	m.addReg(dst, dst, dstStep)
	m.addReg(low, low, srcStep)
	m.addReg(high, high, srcStep)
	m.countDown(rows, "row")
	m.ret()
}
