package scenarios

import (
	"errors"
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/headway/headway/sim"
)

// A Case is one episode to drive, and what is expected of it.
type Case struct {
	Name        string // tells it from the other cases of its file
	Source      string // its file, or its built-in name
	Description string
	// Traffic returns traffic of its own at each call.
	Traffic func() sim.Traffic
	// Duration is how long the traffic lasts, in s, or 0 if only driving can tell.
	Duration float64
	// PlaysOn says that the traffic still gives scenes after its last.
	PlaysOn bool
	Expect  Expect
	// AnyCar says that the limits allow for the car, as [Scenario.AnyCar] describes.
	AnyCar bool
	// Settings, if set, changes the settings under which the case is driven.
	Settings func(*sim.Config) error
	// Recorded, if set, returns the figures of a real follower in this traffic.
	Recorded func(*sim.Config) (sim.Result, bool)
}

// Config returns the settings under which the case is driven.
func (c Case) Config(base sim.Config) (sim.Config, error) {
	if c.Settings == nil {
		return base, nil
	}
	err := c.Settings(&base)
	return base, err
}

// Matches says whether the case's name or source holds the text, in any letter case.
func (c Case) Matches(text string) bool {
	return strings.Contains(strings.ToLower(c.Source+": "+c.Name), strings.ToLower(text))
}

// ErrSkip marks a case that its own file rules out, such as a combination of
// parameters that breaks a constraint. It is counted, and not driven.
var ErrSkip = errors.New("skipped")

// ErrAllSkipped says that a set has no case to drive.
var ErrAllSkipped = errors.New("there is nothing to drive: every case is skipped")

// FaultOf returns the error that ended the traffic, if it is of a kind that can have one.
func FaultOf(traffic sim.Traffic) error {
	if fallible, ok := traffic.(interface{ Err() error }); ok {
		return fallible.Err()
	}
	return nil
}

// A Set is a numbered series of cases, each built on demand.
type Set struct {
	Len int
	// Case returns case i, from 0, or an error that may wrap [ErrSkip]. Threads
	// call it at the same time.
	Case func(i int) (Case, error)
	// Notes say what the reader did that the user should know.
	Notes []string
	// Files are those that were opened, and Recordings says that one of them is a recording.
	Files      []string
	Recordings bool
	// Refused are the files that [Options.KeepGoing] left out.
	Refused Refusals
}

// SetOf returns a set of the given cases.
func SetOf(cases ...Case) Set {
	return Set{Len: len(cases), Case: func(i int) (Case, error) { return cases[i], nil }}
}

// Join returns the cases of the sets, one set after another.
func Join(sets ...Set) Set {
	var all Set
	ends := make([]int, len(sets))
	for i, s := range sets {
		all.Len += s.Len
		all.Notes = append(all.Notes, s.Notes...)
		all.Files = append(all.Files, s.Files...)
		all.Recordings = all.Recordings || s.Recordings
		all.Refused = append(all.Refused, s.Refused...)
		ends[i] = all.Len
	}
	all.Case = func(i int) (Case, error) {
		k := sort.SearchInts(ends, i+1)
		return sets[k].Case(i - ends[k] + sets[k].Len)
	}
	return all
}

// Where returns the cases that match the text. It keeps those that cannot be built,
// since they might.
func (s Set) Where(text string) (Set, error) {
	var kept []int
	for i := range s.Len {
		if c, err := s.Case(i); !errors.Is(err, ErrSkip) && (err != nil || c.Matches(text)) {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 {
		return Set{}, errors.Join(fmt.Errorf("no case has %q in its name", text), s.Refused.Err())
	}
	build := s.Case
	s.Len, s.Case = len(kept), func(i int) (Case, error) { return build(kept[i]) }
	return s, nil
}

// Pick returns the case that a number, from 1, or a part of its name chooses. An
// empty choice is the first case that is not skipped.
func (s Set) Pick(choice string) (Case, error) {
	if n, err := strconv.Atoi(choice); err == nil {
		if n < 1 || n > s.Len {
			return Case{}, fmt.Errorf("there is no case %d; they run from 1 to %d", n, s.Len)
		}
		return s.Case(n - 1)
	}
	if choice != "" {
		var err error
		if s, err = s.Where(choice); err != nil {
			return Case{}, err
		}
	}
	for i := range s.Len {
		if c, err := s.Case(i); !errors.Is(err, ErrSkip) {
			return c, err
		}
	}
	return Case{}, ErrAllSkipped
}
