package agent

import (
	"cmp"
	"math/rand/v2"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
)

// Recordings add real leaders to the traffic of training and validation. A
// policy is still scored on generated traffic alone, so it needs no file to run.
type Recordings struct {
	// Files is the list of CSV recordings, relative to the working directory.
	Files []string `json:"files,omitempty" yaml:"files,flow"`
	// Columns is a mapping of their columns, as --columns takes, where their own names do not tell.
	Columns string `json:"columns,omitempty" yaml:"columns"`
	// Share is the fraction of the episodes that come from the files, if there are any.
	Share float64 `json:"share" yaml:"share"`
}

// Validate reports the first impossible setting. It reads no file.
func (r Recordings) Validate() error {
	_, err := r.columns()
	return cmp.Or(err, check.Range("share", r.Share, 0, 1))
}

func (r Recordings) columns() (c recording.Columns, _ error) {
	if err := c.UnmarshalText([]byte(r.Columns)); err != nil {
		return c, &check.Error{Key: "columns", Cause: "is unusable: " + err.Error()}
	}
	return c, nil
}

// Load reads the files. The notes say what was assumed or repaired.
func (r Recordings) Load() (pool *recording.Pool, notes []string, err error) {
	columns, err := r.columns()
	if err != nil {
		return nil, nil, err
	}
	pool = &recording.Pool{}
	for _, path := range r.Files {
		rec, err := recording.Open(path, columns)
		if err != nil {
			return nil, nil, err
		}
		pool.Add(rec.Drives...)
		notes = append(notes, rec.Notes...)
	}
	return pool, notes, nil
}

// A curriculum returns the traffic that a seed draws for learning. Threads call it at the same time.
type curriculum func(seed uint64) sim.Traffic

// curriculum checks the settings and reads their recordings.
func (c Config) curriculum() (curriculum, error) {
	if err := c.Validate(); err != nil || len(c.Recordings.Files) == 0 {
		return c.Traffic.Traffic, err
	}
	pool, _, err := c.Recordings.Load()
	return func(seed uint64) sim.Traffic {
		if rand.New(rand.NewPCG(seed, 1)).Float64() < c.Recordings.Share {
			return pool.Traffic(seed, c.EpisodeTime)
		}
		return c.Traffic.Traffic(seed)
	}, err
}

// series returns the episodes that the seed names, for [sim.Batch].
func (c curriculum) series(seed uint64) func(i int) (sim.Traffic, error) {
	return func(i int) (sim.Traffic, error) { return c(sim.EpisodeSeed(seed, uint64(i))), nil }
}
