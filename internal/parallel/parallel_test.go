package parallel

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachJobIsDoneOnce(t *testing.T) {
	for _, threads := range []int{0, 1, 7, 2000} {
		done := make([]int, 1000)
		require.NoError(t, Share(t.Context(), len(done), threads, func(_ context.Context, jobs iter.Seq[int]) error {
			for i := range jobs {
				done[i]++
			}
			return nil
		}))
		assert.Equal(t, slices.Repeat([]int{1}, len(done)), done)
	}
}

func TestAnErrorEndsTheOtherThreads(t *testing.T) {
	broken := errors.New("broken")
	err := Share(t.Context(), math.MaxInt, 3, func(ctx context.Context, jobs iter.Seq[int]) error {
		for i := range jobs {
			if i == 100 {
				return broken
			}
		}
		return ctx.Err()
	})
	assert.Equal(t, broken, err)
}
