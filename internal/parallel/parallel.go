// Package parallel shares numbered jobs among threads.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"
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

// Each calls job for each number from 0 to n − 1, on up to a thread for each core. The
// caller's is one of them, so that jobs of microseconds do not wait for another to wake.
func Each(n int, job func(i int)) {
	var next atomic.Int64
	var left sync.WaitGroup
	left.Add(n)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(i)
			left.Done()
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		go work()
	}
	work()
	left.Wait()
}
