package gifstream

import (
	"bytes"
	"compress/lzw"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCompressorWritesWhatTheLibraryDoes(t *testing.T) {
	random, c := rand.New(rand.NewPCG(1, 1)), new(compressor)
	check := func(indices []uint8) {
		var want bytes.Buffer
		library := lzw.NewWriter(&want, lzw.LSB, indexBits)
		_, err := library.Write(indices)
		require.NoError(t, err)
		require.NoError(t, library.Close())
		require.Equal(t, want.Bytes(), c.compress(indices))
	}
	for range 100 {
		var indices []uint8
		for colours, longest, runs := 1+random.IntN(256), 1+random.IntN(300), 1+random.IntN(3000); runs > 0; runs-- {
			indices = append(indices, bytes.Repeat([]byte{unchanged}, random.IntN(longest))...)
			indices = append(indices, bytes.Repeat([]byte{uint8(random.IntN(colours))}, 1+random.IntN(5))...)
		}
		check(indices)
	}

	// Noise takes about a code for each index, so one of these ends as the codes widen, and one as they run out.
	noise := make([]uint8, 4200)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for n := range noise {
		check(noise[:n+1])
	}
}
