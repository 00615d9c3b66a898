package main

import "fmt"

// blockBytes is the size of kernel.Block values.
const blockBytes = 64

func emitAll(f *file, m machine) {
	for _, s := range m.shapes() {
		emitProduct(f, m, s)
	}
	emitDot(f, m)
	emitTranspose(f, m)
	emitAdam(f, m)
	emitBlend(f, m)
	for depth := 2; depth <= 6; depth++ {
		emitTransform(f, m, depth)
	}
	emitPair(f, m, "copy", nil)
	emitPair(f, m, "add", func(a, b, _ vec) { m.arith(add, a, a, b) })
	emitPair(f, m, "gate", m.keepIfPositive)
}

// emitProduct writes a panelFunc.
func emitProduct(f *file, m machine, s shape) {
	f.function(fmt.Sprintf("product%dx%d%s", s.heights[0], s.vectors*m.lanes(), m.name()),
		"c, a, b, start, gate *float32", "rows, depth, cStep, aStep, aDepthStep, bStep, startStep, relu int")
	for _, height := range s.heights {
		const rows reg = 0
		t := tile{f, m, height, s.vectors}
		f.label(t.named("tile"))
		m.loadArg(rows, "rows")
		m.jumpIfLess(rows, height, t.named("done"))
		m.addInt(rows, -height)
		m.storeArg("rows", rows)
		t.begin()
		t.multiply()
		t.finish()
		m.jump(t.named("tile"))
		f.label(t.named("done"))
	}
	m.ret()
}

// A tile is a block of the result that stays in registers for a whole sum.
// Its code leaves the function's pointer arguments at the next tile's rows.
type tile struct {
	*file
	m               machine
	height, vectors int
}

func (t tile) named(label string) string { return fmt.Sprint(label, t.height) }
func (t tile) spare(i int) vec           { return vec(t.height*t.vectors + i) }

// walk visits each accumulator with its address in the matrix at pointer.
func (t tile) walk(pointer, step string, visit func(acc vec, base reg, offset int)) {
	const cursor, stride reg = 0, 1
	t.m.loadArg(cursor, pointer)
	t.m.loadArg(stride, step)
	for i := range t.height {
		for j := range t.vectors {
			visit(vec(i*t.vectors+j), cursor, 4*j*t.m.lanes())
		}
		t.m.addReg(cursor, cursor, stride)
	}
	t.m.storeArg(pointer, cursor)
}

func (t tile) begin() { t.walk("start", "startStep", t.m.load) }

func (t tile) multiply() {
	const k, b, bStep, index, step, firstRow reg = 0, 1, 2, 3, 4, 5
	m := t.m
	m.loadArg(firstRow, "a")
	m.loadArg(step, "aStep")
	for i := range reg(t.height) {
		m.addReg(firstRow+i+1, firstRow+i, step)
	}
	m.storeArg("a", firstRow+reg(t.height))
	m.loadArg(step, "aDepthStep")
	m.loadArg(b, "b")
	m.loadArg(bStep, "bStep")
	m.loadArg(k, "depth")
	m.setInt(index, 0)

	t.label(t.named("sum"))
	for i := range t.height {
		scalar := t.spare(i % 2)
		m.loadScalar(scalar, firstRow+reg(i), index)
		for j := range t.vectors {
			// Only a tile of one row, which reuses nothing, is over 4 wide.
			column := t.spare(2 + j%4)
			if i == 0 {
				m.load(column, b, 4*j*m.lanes())
			}
			m.mulAddScalar(vec(i*t.vectors+j), column, scalar)
		}
	}
	m.addReg(index, index, step)
	m.addReg(b, b, bStep)
	m.countDown(k, t.named("sum"))
}

func (t tile) finish() {
	const flag reg = 0
	m, zero, gate := t.m, t.spare(0), t.spare(1)
	m.zero(zero)
	m.loadArg(flag, "relu")
	m.jumpIfLess(flag, 1, t.named("gate"))
	for acc := range vec(t.height * t.vectors) {
		m.arith(maximum, acc, zero, acc)
	}
	t.label(t.named("gate"))
	m.loadArg(flag, "gate")
	m.jumpIfLess(flag, 1, t.named("store"))
	t.walk("gate", "cStep", func(acc vec, base reg, offset int) {
		m.load(gate, base, offset)
		m.keepIfPositive(acc, gate, zero)
	})
	t.label(t.named("store"))
	t.walk("c", "cStep", func(acc vec, base reg, offset int) { m.store(base, offset, acc) })
}

// loadArgs loads the named arguments into registers 0, 1 and so on.
func loadArgs(m machine, names ...string) {
	for i, name := range names {
		m.loadArg(reg(i), name)
	}
}

// emitDot writes a dotFunc. Rows are independent, so the processor overlaps
// their sums.
func emitDot(f *file, m machine) {
	const y, a, rows, yStep, aStep, left, right, count reg = 0, 1, 2, 3, 4, 5, 6, 7
	const sum, bias, x, w vec = 0, 1, 2, 3
	f.function("dot"+m.name(), "y, a, w *float32", "rows, blocks, yStep, aStep int", "bias float32")
	loadArgs(m, "y", "a", "rows", "yStep", "aStep")
	m.broadcastArg(bias, "bias")
	f.label("row")
	m.zero(sum)
	m.move(left, a)
	m.loadArg(right, "w")
	m.loadArg(count, "blocks")
	forBlocks(f, m, count, []reg{left, right}, func(offset int) {
		m.load(x, left, offset)
		m.load(w, right, offset)
		m.mulAdd(sum, x, w)
	})
	m.storeSum(y, sum, bias, x)
	m.addReg(y, y, yStep)
	m.addReg(a, a, aStep)
	m.countDown(rows, "row")
	m.ret()
}

// forBlocks runs body on each vector of count blocks.
func forBlocks(f *file, m machine, count reg, cursors []reg, body func(offset int)) {
	f.label("block")
	for offset := 0; offset < blockBytes; offset += 4 * m.lanes() {
		body(offset)
	}
	for _, cursor := range cursors {
		m.addInt(cursor, blockBytes)
	}
	m.countDown(count, "block")
}

// emitTranspose writes a transposeFunc. The loads put rows i, i+4 and so on
// side by side, which leaves a 4×4 transpose within each four lanes.
func emitTranspose(f *file, m machine) {
	const dst, src, quads, dstStep, srcStep, from, to reg = 0, 1, 2, 3, 4, 5, 6
	f.function("transpose"+m.name(), "dst, src *float32", "quads, dstStep, srcStep int")
	loadArgs(m, "dst", "src", "quads", "dstStep", "srcStep")
	zip := func(dst, src vec) {
		for i := range vec(2) {
			m.arith(zipLow, dst+2*i, src+i, src+i+2)
			m.arith(zipHigh, dst+2*i+1, src+i, src+i+2)
		}
	}
	f.label("quad")
	m.move(from, src)
	for offset := 0; offset < blockBytes; offset += 4 * m.lanes() {
		for row := range m.lanes() {
			m.loadQuad(vec(row%4), row/4, from)
			m.addReg(from, from, srcStep)
		}
		zip(4, 0)
		zip(0, 4)
		m.move(to, dst)
		for row := range vec(4) {
			m.store(to, offset, row)
			m.addReg(to, to, dstStep)
		}
	}
	m.move(dst, to)
	m.addInt(src, 16)
	m.countDown(quads, "quad")
	m.ret()
}

// emitAdam writes an adamFunc.
func emitAdam(f *file, m machine) {
	const params, grads, means, squares, count reg = 0, 1, 2, 3, 4
	const rate, gain1, gain2, epsilon, tiny, g, mean, square, tmp vec = 0, 1, 2, 3, 4, 5, 6, 7, 8
	f.function("adam"+m.name(), "params, grads, means, squares *float32", "blocks int",
		"rate, gain1, gain2, epsilon, tiny float32")
	loadArgs(m, "params", "grads", "means", "squares", "blocks")
	for i, name := range []string{"rate", "gain1", "gain2", "epsilon", "tiny"} {
		m.broadcastArg(vec(i), name)
	}
	forBlocks(f, m, count, []reg{params, grads, means, squares}, func(offset int) {
		m.load(g, grads, offset)
		m.load(mean, means, offset)
		m.arith(sub, tmp, g, mean)
		m.mulAdd(mean, tmp, gain1)
		m.arith(add, mean, mean, tiny)
		m.arith(sub, mean, mean, tiny)
		m.store(means, offset, mean)

		m.load(square, squares, offset)
		m.arith(sub, tmp, tiny, square)
		m.mulAdd(tmp, g, g)
		m.mulAdd(square, tmp, gain2)
		m.store(squares, offset, square)

		m.sqrt(square, square)
		m.arith(add, square, square, epsilon)
		m.arith(mul, mean, mean, rate)
		m.arith(div, mean, mean, square)
		m.load(tmp, params, offset)
		m.arith(sub, tmp, tmp, mean)
		m.store(params, offset, tmp)
	})
	m.ret()
}

// emitBlend writes a blendFunc.
func emitBlend(f *file, m machine) {
	const dst, src, count reg = 0, 1, 2
	const rate, x, y vec = 0, 1, 2
	f.function("blend"+m.name(), "dst, src *float32", "blocks int", "rate float32")
	loadArgs(m, "dst", "src", "blocks")
	m.broadcastArg(rate, "rate")
	forBlocks(f, m, count, []reg{dst, src}, func(offset int) {
		m.load(x, dst, offset)
		m.load(y, src, offset)
		m.arith(sub, y, y, x)
		m.mulAdd(x, y, rate)
		m.store(dst, offset, x)
	})
	m.ret()
}

// emitPair writes a pairFunc. combine leaves its result in a; without it, the result is a.
func emitPair(f *file, m machine, name string, combine func(a, b, zero vec)) {
	const dstRow, aRow, bRow, rows, dstStep, aStep, bStep, dst, left, right, count reg = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
	const a, b, zero vec = 0, 1, 2
	f.function(name+m.name(), "dst, a, b *float32", "rows, blocks, dstStep, aStep, bStep int")
	loadArgs(m, "dst", "a", "b", "rows", "dstStep", "aStep", "bStep")
	m.zero(zero)
	f.label("row")
	m.move(dst, dstRow)
	m.move(left, aRow)
	m.move(right, bRow)
	m.loadArg(count, "blocks")
	forBlocks(f, m, count, []reg{dst, left, right}, func(offset int) {
		m.load(a, left, offset)
		if combine != nil {
			m.load(b, right, offset)
			combine(a, b, zero)
		}
		m.store(dst, offset, a)
	})
	m.addReg(dstRow, dstRow, dstStep)
	m.addReg(aRow, aRow, aStep)
	m.addReg(bRow, bRow, bStep)
	m.countDown(rows, "row")
	m.ret()
}
