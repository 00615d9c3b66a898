// Package fanout shares numbered jobs among the cores, even if they last only microseconds.
//
// Waking a thread costs as much as such a job. So the caller takes jobs too, and never
// waits for a helper to start; and a thread polls for a moment before it sleeps.
package fanout

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const longestPoll = 200 * time.Microsecond

// Each calls job for each number from 0 to n − 1.
func Each(n int, job func(i int)) { new(Group).Each(n, job) }

// A Group makes one call at a time, and allocates only in its first.
type Group struct {
	job  func(i int)
	help func() // serve, bound once
	// unclaimed holds the first such job in its high half, and the end of them in its low.
	unclaimed atomic.Uint64
	left      atomic.Int64
	running   sync.WaitGroup
}

// Each is like the function of that name.
func (g *Group) Each(n int, job func(i int)) {
	if n == 1 {
		job(0)
		return
	}
	if g.help == nil {
		g.help = g.serve
	}
	g.job = job
	g.running.Add(n)
	g.left.Store(int64(n))
	g.unclaimed.Store(uint64(n))
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		if claimIdle() {
			offers <- g
		} else {
			go g.help()
		}
	}
	g.work(true)
	for start := time.Now(); time.Since(start) < longestPoll; {
		if g.left.Load() == 0 {
			break
		}
	}
	g.running.Wait()
}

// work does jobs while any are left, and says whether it did one. The caller takes them
// from the front and helpers from the back, so that from one call to the next a job tends
// to find its data in the same core's cache.
func (g *Group) work(front bool) (helped bool) {
	for {
		was := g.unclaimed.Load()
		first, end := was>>32, uint64(uint32(was))
		if first == end {
			return helped
		}
		job, rest := end-1, was-1
		if front {
			job, rest = first, was+1<<32
		}
		if g.unclaimed.CompareAndSwap(was, rest) {
			g.job(int(job))
			g.left.Add(-1)
			g.running.Done()
			helped = true
		}
	}
}

// Each helper that polls for offers is counted in idle, until a caller or itself claims it.
var (
	idle   atomic.Int32
	offers = make(chan *Group, runtime.NumCPU())
)

func claimIdle() bool {
	for n := idle.Load(); n > 0; n = idle.Load() {
		if idle.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

// serve helps one group after another. A helper that comes too late has no core of its own, and ends.
func (g *Group) serve() {
	for g != nil && g.work(false) {
		g = awaitOffer()
	}
}

func awaitOffer() *Group {
	idle.Add(1)
	for start := time.Now(); time.Since(start) < longestPoll; {
		select {
		case g := <-offers:
			return g
		default:
		}
	}
	if claimIdle() {
		return nil
	}
	return <-offers
}
