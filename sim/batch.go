package sim

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"runtime"
	"slices"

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

	w := worker{Batch: b, results: results, fleet: alone{controller}}
	size := 1
	if cloner, ok := controller.(Cloner); ok && b.Trace == nil {
		size = b.fleetSize()
		w.fleet = cloner.Clones(size)
	}
	w.drives, w.observations, w.requests = make([]drive, size), make([]*Observation, size), make([]float64, size)
	for i := range episodes {
		if err := w.start(i); err != nil {
			return err
		}
		if err := w.stepWhile(size); err != nil {
			return err
		}
	}
	return w.stepWhile(1)
}

// fleetSize returns how many episodes a thread may take at once, and leave the others their share.
func (b Batch) fleetSize() int {
	const most = 12 // two tiles of a matrix product; more episodes would not fit the cache
	return min(max(b.Episodes/(4*cmp.Or(b.Threads, runtime.GOMAXPROCS(0))), 1), most)
}

// A worker steps the episodes of one thread side by side.
type worker struct {
	Batch
	results []Result
	fleet   Fleet
	running int

	// For each car of the fleet:
	drives       []drive
	observations []*Observation // nil while it has no episode
	requests     []float64
}

// A drive is an episode under way.
type drive struct {
	index   int
	episode *Episode
	meter   Meter
	trace   Trace
}

// start gives episode i to a car that has none.
func (w *worker) start(i int) error {
	car := slices.Index(w.observations, nil)
	d := &w.drives[car]
	traffic, err := w.Traffic(i)
	if err == nil && d.episode == nil {
		d.episode, err = NewEpisode(w.Config)
	}
	if err != nil {
		return err
	}
	d.index, d.meter, d.trace = i, Meter{}, d.trace[:0]
	d.episode.Reset(traffic, EpisodeSeed(w.Seed, uint64(i)))
	w.fleet.Reset(car)
	w.observations[car] = d.episode.Observation()
	w.running++
	return nil
}

// stepWhile drives on for as long as so many episodes are under way.
func (w *worker) stepWhile(running int) error {
	for w.running >= running {
		if err := w.fleet.Accel(w.observations, w.requests); err != nil {
			return err
		}
		for car := range w.drives {
			if w.observations[car] == nil {
				continue
			}
			d := &w.drives[car]
			row := d.episode.Step(w.requests[car])
			if d.meter.Add(row); w.Trace != nil {
				d.trace.Add(row)
			}
			if row.Last {
				if err := w.finish(car); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (w *worker) finish(car int) error {
	d := &w.drives[car]
	w.results[d.index], w.observations[car] = d.meter.Result(), nil
	if w.running--; w.Trace == nil {
		return nil
	}
	return w.Trace(d.index, d.trace)
}

// EpisodeSeed returns the seed of episode i in the series that seed names. Series
// with neighbouring seeds share no episodes.
func EpisodeSeed(seed, i uint64) uint64 { return rand.NewPCG(seed, i).Uint64() }
