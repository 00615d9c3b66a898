package sim

import (
	"cmp"
	"runtime"
	"slices"
)

// A Lockstep drives the episodes of one thread side by side, if their controller is a
// [Cloner], and otherwise one after another. Each goes as under [Episode.Drive].
type Lockstep struct {
	fleet   Fleet
	running int

	// For each car of the fleet:
	drives       []Drive
	observations []*Observation // nil while it has no episode
	requests     []float64
}

// A Drive is an episode that has been reset, and what is to be done with its rows.
type Drive struct {
	Episode *Episode
	Visit   func(*Row)
	// Done is called after the last row, or with the controller's error. An error that
	// it returns ends the lockstep.
	Done func(error) error
}

// NewLockstep returns a lockstep for one of so many threads, of which 0 means one for
// each core, that share so many episodes.
func NewLockstep(c Controller, episodes, threads int) *Lockstep {
	const most = 12 // two tiles of a matrix product; more episodes would not fit the cache
	cars, fleet := 1, Fleet(alone{c})
	if cloner, ok := c.(Cloner); ok {
		// A thread must leave the others their share.
		if cars = min(max(episodes/(4*cmp.Or(threads, runtime.GOMAXPROCS(0))), 1), most); cars > 1 {
			fleet = cloner.Clones(cars)
		}
	}
	return &Lockstep{fleet: fleet, drives: make([]Drive, cars), observations: make([]*Observation, cars), requests: make([]float64, cars)}
}

// Cars returns the most episodes that are under way at once.
func (l *Lockstep) Cars() int { return len(l.drives) }

// Free returns the car, counted from 0, that will take the next drive.
func (l *Lockstep) Free() int { return slices.Index(l.observations, nil) }

// Add starts a drive, and steps all until a car is free again.
func (l *Lockstep) Add(d Drive) error {
	car := l.Free()
	l.fleet.Reset(car)
	l.drives[car], l.observations[car] = d, d.Episode.Observation()
	l.running++
	return l.stepWhile(len(l.drives))
}

// Finish steps until every drive is done.
func (l *Lockstep) Finish() error { return l.stepWhile(1) }

func (l *Lockstep) stepWhile(running int) error {
	for l.running >= running {
		failure := l.fleet.Accel(l.observations, l.requests)
		for car := range l.drives {
			d := &l.drives[car]
			if l.observations[car] == nil {
				continue
			}
			if failure == nil {
				row := d.Episode.Step(l.requests[car])
				if d.Visit(row); !row.Last {
					continue
				}
			}
			l.observations[car] = nil
			l.running--
			if err := d.Done(failure); err != nil {
				return err
			}
		}
	}
	return nil
}

// A Cloner is a controller that drives several cars at once for less than it drives
// each in turn, as a neural network does.
type Cloner interface {
	// Clones returns so many cars, each of which drives exactly as the controller would.
	Clones(cars int) Fleet
}

// A Fleet is the controllers of several cars, each in an episode of its own.
type Fleet interface {
	// Reset starts a new episode for one car.
	Reset(car int)
	// Accel sets the request, in m/s², of each car whose observation is not nil.
	Accel(observations []*Observation, requests []float64) error
}

// alone is a fleet of one.
type alone struct{ controller Controller }

func (a alone) Reset(int) { a.controller.Reset() }

func (a alone) Accel(observations []*Observation, requests []float64) (err error) {
	requests[0], err = a.controller.Accel(*observations[0])
	return err
}
