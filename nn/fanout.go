package nn

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A fanOut shares numbered jobs among the cores, and allocates nothing. The caller takes
// jobs too, so it never waits for a goroutine to start.
type fanOut struct {
	job       func(i int)
	work      func() // take, bound once
	unclaimed atomic.Int32
	running   sync.WaitGroup
}

// run calls job for each number under n.
func (f *fanOut) run(n int, job func(i int)) {
	if f.work == nil {
		f.work = f.take
	}
	f.job = job
	f.running.Add(n)
	f.unclaimed.Store(int32(n))
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		go f.work()
	}
	f.take()
	f.running.Wait()
}

// take does jobs while any are left. A goroutine that starts late may help the next run.
func (f *fanOut) take() {
	for i := f.unclaimed.Add(-1); i >= 0; i = f.unclaimed.Add(-1) {
		f.job(int(i))
		f.running.Done()
	}
}
