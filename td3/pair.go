package td3

import (
	"sync/atomic"
	"time"
)

// A pair runs two jobs at a time, on two cores while that is faster than one.
//
// The caller offers the second job to a helper goroutine, does the first, and
// takes the offer back if it is still open. So a helper that gets no core costs
// nothing, unless it loses its core in mid-job; the governor sees to that case.
type pair struct {
	governor   governor
	roundStart time.Time

	_     [64]byte // keeps the above off the cache line that both cores poll
	state atomic.Int32
	job   func()
	_     [64]byte

	toHelper, toCaller chan struct{} // each wakes one side after a change of state
}

// The states of the second job.
const (
	idle int32 = iota
	offered
	taken
	stopping
)

// spinTime is how long a side polls before it sleeps. A phase may last only
// tens of microseconds, which is about the cost of waking a thread.
const spinTime = 200 * time.Microsecond

func newPair() *pair {
	return &pair{toHelper: make(chan struct{}, 1), toCaller: make(chan struct{}, 1)}
}

// start starts the helper, and returns a function that ends it.
func (p *pair) start() (stop func()) {
	p.roundStart = time.Now()
	go p.help()
	return func() {
		p.finish() // in case the first job panicked
		p.set(stopping, p.toHelper)
		p.await(p.toCaller, func(state int32) bool { return state == idle })
	}
}

func (p *pair) help() {
	for {
		p.await(p.toHelper, func(state int32) bool { return state == offered || state == stopping })
		if p.state.CompareAndSwap(offered, taken) {
			p.job()
			p.set(idle, p.toCaller)
		} else if p.state.Load() == stopping {
			p.set(idle, p.toCaller)
			return
		}
	}
}

// do runs both jobs. The first runs on the caller's goroutine.
func (p *pair) do(first, second func()) {
	if !p.governor.paired {
		first()
		second()
		return
	}
	p.job = second
	p.set(offered, p.toHelper)
	first()
	if !p.finish() {
		second()
	}
}

// finish withdraws an open offer, or else waits for the helper, and reports
// whether the job is done.
func (p *pair) finish() bool {
	if p.state.CompareAndSwap(offered, idle) {
		return false
	}
	p.await(p.toCaller, func(state int32) bool { return state == idle })
	return true
}

func (p *pair) set(state int32, wake chan<- struct{}) {
	p.state.Store(state)
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (p *pair) await(wake <-chan struct{}, ready func(state int32) bool) {
	for start := time.Now(); !ready(p.state.Load()); {
		if time.Since(start) > spinTime {
			<-wake
		}
	}
}

// endRound tells the governor that a round has ended.
func (p *pair) endRound() {
	now := time.Now()
	p.governor.record(now.Sub(p.roundStart))
	p.roundStart = now
}
