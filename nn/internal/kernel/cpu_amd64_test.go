//go:build !purego && !darwin

package kernel

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/cpu"
)

func TestDetectionAgreesWithPackageCPU(t *testing.T) {
	has, x := detect(), &cpu.X86
	assert.Equal(t, x.HasAVX2 && x.HasFMA && x.HasBMI1, has.avx2)
	assert.Equal(t, x.HasAVX512F && x.HasAVX512DQ, has.avx512)
	if has.avx512 {
		assert.Equal(t, x.HasAVX512BF16 && x.HasAVX512BW, has.bfloat16)
	}
}

func TestGODEBUGTurnsAVX512Off(t *testing.T) {
	t.Setenv("GODEBUG", "gctrace=0,cpu.avx512f=off")
	assert.False(t, detect().avx512)
}
