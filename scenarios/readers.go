package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/headway/headway/scenarios/openscenario"
	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
)

// OpenRecording reads the recording at a path.
func (o Options) OpenRecording(path string) (*recording.Recording, error) {
	if kind, known := formatOf(path); known && !kind.recording {
		return nil, fmt.Errorf("%s is a scenario, not a recording; headway run and headway test drive it", path)
	}
	rec, err := recording.Open(path, o.Columns)
	if err != nil {
		return nil, err
	}
	for _, d := range rec.Drives {
		o.apply(&d.SetSpeed, &d.TimeGap)
	}
	return rec, nil
}

func readRecording(path string, options Options) (Set, error) {
	rec, err := options.OpenRecording(path)
	if err != nil {
		return Set{}, err
	}
	return Set{Len: len(rec.Drives), Notes: rec.Notes, Case: func(i int) (Case, error) {
		d := rec.Drives[i]
		return Case{Name: cmp.Or(d.Name, stem(path)), Source: path, Traffic: d.Traffic, Duration: d.Duration(), Recorded: d.Follower}, nil
	}}, nil
}

func readOpenSCENARIO(path string, options Options) (Set, error) {
	file, err := openscenario.Open(path)
	if errors.Is(err, openscenario.ErrCatalog) {
		return Set{}, nil
	} else if err != nil {
		return Set{}, err
	}
	var notes []string
	if first, err := file.Scenario(0); err == nil && first.Note() != "" {
		notes = []string{path + ": " + first.Note()}
	}
	return Set{Len: file.Len(), Notes: notes, Case: func(i int) (Case, error) {
		name := cmp.Or(file.Label(i), stem(path))
		first, err := file.Scenario(i)
		switch {
		case err != nil && file.Len() == 1:
			return Case{}, err
		case errors.Is(err, openscenario.ErrConstraint):
			return Case{}, fmt.Errorf("%w: %w", ErrSkip, err)
		case err != nil:
			return Case{}, fmt.Errorf("%w (with %s, from %s)", err, name, path)
		}
		options.apply(&first.SetSpeed, &first.TimeGap)
		spare, used := first.Clone(), new(atomic.Bool)
		return Case{Name: name, Source: path, Traffic: func() sim.Traffic {
			if used.Swap(true) {
				return spare.Clone()
			}
			return first // which is built already
		}}, nil
	}}, nil
}
