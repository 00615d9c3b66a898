package agent

import (
	"cmp"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios/recording"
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
