package fanout_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/internal/fanout"
)

func TestEveryJobRunsOnceInNestedAndRepeatedCalls(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	const rounds, most = 500, 9
	var counts [most][most]int
	fanout.Each(most, func(n int) {
		var g fanout.Group
		for range rounds {
			g.Each(n, func(i int) { counts[n][i]++ })
		}
	})
	for n := range most {
		require.Equal(t, append(slices.Repeat([]int{rounds}, n), make([]int, most-n)...), counts[n][:])
	}
}

// Each job waits for the other, so this ends only if a helper comes, whether new or polling.
func TestTwoJobsRunAtOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for range 200 {
		var arrived sync.WaitGroup
		var met [2]bool
		arrived.Add(len(met))
		fanout.Each(len(met), func(i int) {
			arrived.Done()
			arrived.Wait()
			met[i] = true
		})
		require.Equal(t, [2]bool{true, true}, met)
	}
}
