//go:build !purego

package kernel

import (
	"os"
	"slices"
	"strings"
)

func cpuid(leaf, subleaf uint32) (a, b, c, d uint32)
func xgetbv() uint32

// extensions are those that both the processor and the system support.
type extensions struct {
	avx2     bool // with FMA and BMI1
	avx512   bool // F and DQ
	bfloat16 bool // AVX-512's, with BW
	amx      bool
}

// detect asks the processor itself, by the bits in Intel's manual, so that a program
// that embeds a policy depends on no other module. It obeys GODEBUG as the runtime does.
func detect() (has extensions) {
	all := func(word, bits uint32) bool { return word&bits == bits }
	on := func(name string) bool {
		settings := strings.Split(os.Getenv("GODEBUG"), ",")
		return !slices.Contains(settings, "cpu."+name+"=off") && !slices.Contains(settings, "cpu.all=off")
	}
	const (
		fma, osxsave                       = 1 << 12, 1 << 27                          // leaf 1, ECX
		bmi1, avx2, avx512F, dq, bw        = 1 << 3, 1 << 5, 1 << 16, 1 << 17, 1 << 30 // leaf 7, EBX
		amxBF16, avx512BF16                = 1 << 22, 1 << 5                           // leaf 7, EDX; its subleaf 1, EAX
		savesYMM, savesZMM          uint32 = 0b110, 0b1110_0110                        // XCR0
	)
	leaves, _, _, _ := cpuid(0, 0)
	_, _, basic, _ := cpuid(1, 0)
	if leaves < 7 || !all(basic, osxsave) {
		return has
	}
	subleaves, b, _, d := cpuid(7, 0)
	more, _, _, _ := cpuid(7, 1)
	return extensions{
		avx2:     all(xgetbv(), savesYMM) && all(b, avx2|bmi1) && all(basic, fma) && on("avx2"),
		avx512:   all(xgetbv(), savesZMM) && all(b, avx512F|dq) && on("avx512f"),
		bfloat16: subleaves >= 1 && all(more, avx512BF16) && all(b, bw) && on("avx512bf16"),
		amx:      all(d, amxBF16),
	}
}
