//go:build !purego

package kernel

// supported lists the assembly that this processor runs, fastest first.
func supported() []*simd {
	has := detect()
	var sets []*simd
	if has.avx512 {
		sets = append(sets, &simd{
			name:   "AVX-512",
			panels: []panel{{cols: 64, run: product6x64AVX512}, {cols: 32, run: product6x32AVX512}, {cols: 16, run: product6x16AVX512}},
			dot:    dotAVX512, transpose: transposeAVX512, adam: adamAVX512, blend: blendAVX512,
			copy: copyAVX512, add: addAVX512, gate: gateAVX512,
			transforms: [...]transformFunc{transform2AVX512, transform3AVX512, transform4AVX512, transform5AVX512, transform6AVX512},
		})
		// Intel's cores, known here by their matrix unit, have the instruction but
		// at no more than float32's rate.
		if has.bfloat16 && !has.amx {
			sets[0].bfloat16 = &bfloat16SIMD{[]panel{{cols: 64, run: product6x64BFloat16}, {cols: 32, run: product6x32BFloat16}}, packBFloat16}
		}
	}
	if has.avx2 {
		sets = append(sets, &simd{
			name:   "AVX2",
			panels: []panel{{cols: 64, oneRow: true, run: product1x64AVX2}, {cols: 16, run: product6x16AVX2}},
			dot:    dotAVX2, transpose: transposeAVX2, adam: adamAVX2, blend: blendAVX2,
			copy: copyAVX2, add: addAVX2, gate: gateAVX2,
			transforms: [...]transformFunc{transform2AVX2, transform3AVX2, transform4AVX2, transform5AVX2, transform6AVX2},
			sparse:     &sparseSIMD{masks: masksAVX2, panel: sparseAVX2},
		})
	}
	return sets
}
