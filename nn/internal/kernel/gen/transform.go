package main

import "fmt"

// emitTransform writes a transformFunc for a left factor of depth columns. One block
// of each of B's rows stays in registers while it goes through the rows of A and C.
func emitTransform(f *file, m machine, depth int) {
	const c, b, cStep, aStep, bStep, accumulate, blocks, rows, from, to reg = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	const cBlock, bBlock reg = 10, 11
	width := vec(blockBytes / 4 / m.lanes())
	scalar, sum, factor := vec(0), vec(1), 1+width
	eachVector := func(visit func(j vec, offset int)) {
		for j := range width {
			visit(j, 4*int(j)*m.lanes())
		}
	}
	f.function(fmt.Sprint("transform", depth, m.name()), "c, a, b *float32",
		"count, blocks, rows, cStep, aStep, bStep, cNext, bNext, accumulate int")
	loadArgs(m, "c", "b", "cStep", "aStep", "bStep", "accumulate")
	f.label("matrix")
	m.move(cBlock, c)
	m.move(bBlock, b)
	m.loadArg(blocks, "blocks")

	f.label("block")
	m.move(from, bBlock)
	for k := range vec(depth) {
		eachVector(func(j vec, offset int) { m.load(factor+k*width+j, from, offset) })
		m.addReg(from, from, bStep)
	}
	m.loadArg(from, "a")
	m.loadArg(rows, "rows")
	m.move(to, cBlock)
	f.label("row")
	eachVector(func(j vec, _ int) { m.zero(sum + j) })
	m.jumpIfLess(accumulate, 1, "sum")
	eachVector(func(j vec, offset int) { m.load(sum+j, to, offset) })
	f.label("sum")
	for k := range vec(depth) {
		m.loadScalarAt(scalar, from, 4*int(k))
		eachVector(func(j vec, _ int) { m.mulAddScalar(sum+j, factor+k*width+j, scalar) })
	}
	eachVector(func(j vec, offset int) { m.store(to, offset, sum+j) })
	m.addReg(from, from, aStep)
	m.addReg(to, to, cStep)
	m.countDown(rows, "row")
	m.addInt(cBlock, blockBytes)
	m.addInt(bBlock, blockBytes)
	m.countDown(blocks, "block")

	m.loadArg(to, "cNext")
	m.addReg(c, c, to)
	m.loadArg(from, "bNext")
	m.addReg(b, b, from)
	m.loadArg(rows, "count")
	m.addInt(rows, -1)
	m.storeArg("count", rows)
	m.jumpIfLess(rows, 1, "done")
	m.jump("matrix")
	f.label("done")
	m.ret()
}
