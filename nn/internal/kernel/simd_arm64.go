//go:build !purego

package kernel

// supported lists the assembly that this processor runs.
func supported() []*simd {
	return []*simd{{
		name:   "NEON",
		panels: []panel{{cols: 64, oneRow: true, run: product1x64NEON}, {cols: 16, run: product6x16NEON}},
		dot:    dotNEON, transpose: transposeNEON, adam: adamNEON, blend: blendNEON,
		copy: copyNEON, add: addNEON, gate: gateNEON,
		transforms: [...]transformFunc{transform2NEON, transform3NEON, transform4NEON, transform5NEON, transform6NEON},
	}}
}
