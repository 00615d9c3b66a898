// Package parallel shares numbered jobs among threads.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Share calls work once on each thread, of which 0 means one for each core, and
// returns the first error. Between them the threads' sequences yield each number
// from 0 to n − 1 once, in rising order. They end early once work's context does,
// which it does with ctx or at an error; whether that is an error is up to work.
func Share(ctx context.Context, n, threads int, work func(ctx context.Context, jobs iter.Seq[int]) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	jobs := func(yield func(int) bool) {
		for ctx.Err() == nil {
			if i := int(next.Add(1)) - 1; i >= n || !yield(i) {
				return
			}
		}
	}
	for range min(n, cmp.Or(threads, runtime.GOMAXPROCS(0))) {
		group.Go(func() error { return work(ctx, jobs) })
	}
	return group.Wait()
}
