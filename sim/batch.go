package sim

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/rand/v2"

	"github.com/headway/headway/internal/parallel"
)

// A Batch is many episodes, driven in parallel. Its results do not depend on the
// number of threads.
type Batch struct {
	Config   Config
	Episodes int
	Seed     uint64
	Threads  int // 0 means one for each core

	// Traffic returns the traffic of episode i. Threads call it at the same time.
	Traffic func(i int) (Traffic, error)
	// Controller returns a controller for one thread. If that is an [io.Closer],
	// the batch closes it. If it is a [Cloner], it drives several episodes at once.
	Controller func() (Controller, error)
	// Trace, if set, is shown the trace of episode i, which it must not keep.
	// Threads call it at the same time.
	Trace func(i int, trace Trace) error
}

// Run returns the result of each episode, or the first error.
func (b Batch) Run(ctx context.Context) ([]Result, error) {
	results := make([]Result, b.Episodes)
	err := parallel.Share(ctx, b.Episodes, b.Threads, func(ctx context.Context, episodes iter.Seq[int]) error {
		return cmp.Or(b.work(episodes, results), ctx.Err())
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// work drives one thread's episodes.
func (b Batch) work(episodes iter.Seq[int], results []Result) (err error) {
	controller, err := b.Controller()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, Release(controller)) }()

	together := b.Episodes
	if b.Trace != nil {
		together = 1 // so that a thread holds one trace
	}
	lockstep := NewLockstep(controller, together, b.Threads)
	cars := make([]*Episode, lockstep.Cars())
	var trace Trace
	for i := range episodes {
		car := lockstep.Free()
		traffic, err := b.Traffic(i)
		if err == nil && cars[car] == nil {
			cars[car], err = NewEpisode(b.Config)
		}
		if err != nil {
			return err
		}
		cars[car].Reset(traffic, EpisodeSeed(b.Seed, uint64(i)))
		if err := lockstep.Add(b.drive(i, cars[car], &results[i], &trace)); err != nil {
			return err
		}
	}
	return lockstep.Finish()
}

// drive measures episode i, and traces it if that is wanted.
func (b *Batch) drive(i int, e *Episode, result *Result, trace *Trace) Drive {
	var meter Meter
	*trace = (*trace)[:0]
	visit := func(row *Row) {
		if meter.Add(row); b.Trace != nil {
			trace.Add(row)
		}
	}
	return Drive{e, visit, func(err error) error {
		if *result = meter.Result(); err != nil || b.Trace == nil {
			return err
		}
		return b.Trace(i, *trace)
	}}
}

// EpisodeSeed returns the seed of episode i in the series that seed names. Series
// with neighbouring seeds share no episodes.
func EpisodeSeed(seed, i uint64) uint64 { return rand.NewPCG(seed, i).Uint64() }
