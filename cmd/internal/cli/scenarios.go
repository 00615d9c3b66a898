package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// Open returns the cases of files, directories and built-in names, and tells the
// user what was assumed or repaired.
func (f FileFlags) Open(names ...string) (scenarios.Set, error) { return f.open(names, false) }

// OpenReadable is [FileFlags.Open], but that it lists in the set the files that it cannot read.
func (f FileFlags) OpenReadable(names ...string) (scenarios.Set, error) { return f.open(names, true) }

func (f FileFlags) open(names []string, keepGoing bool) (scenarios.Set, error) {
	options, err := f.options()
	if err != nil {
		return scenarios.Set{}, err
	}
	options.KeepGoing = keepGoing
	set, err := options.Open(names...)
	Tell(set.Notes)
	if err != nil {
		return set, hintAtController(err, names...)
	}
	if !set.Recordings && len(set.Refused) == 0 {
		err = Refuse("needs a recording", "columns")
	}
	return set, cmp.Or(err, protect(set.Files...))
}

// BuiltIn returns the cases of built-in names, whatever files have the same.
func (f FileFlags) BuiltIn(names ...string) (scenarios.Set, error) {
	options, err := f.options()
	if err != nil {
		return scenarios.Set{}, err
	}
	set, err := options.BuiltIn(names...)
	return set, cmp.Or(err, Refuse("needs a recording", "columns"))
}

// CaseFlags are those of a command that drives one case of a file.
type CaseFlags struct {
	Case string `help:"Which case, if there are several: its number, or a part of its name (default: the first)." placeholder:"N|TEXT"`
	FileFlags
}

// Pick returns the chosen case of a file or built-in name.
func (f CaseFlags) Pick(name string) (scenarios.Case, error) {
	set, err := f.Open(name)
	if err != nil {
		return scenarios.Case{}, err
	}
	if set.Len > 1 && f.Case == "" {
		fmt.Fprintf(os.Stderr, "%s has %d cases. This is the first; --case chooses another.\n", name, set.Len)
	}
	return set.Pick(f.Case)
}

// Runner returns a runner of cases.
func (s Setup) Runner() judge.Runner {
	return judge.Runner{Config: s.Config.Config, Seed: s.Seed, Controller: func(cfg sim.Config) (sim.Controller, error) {
		under := s
		under.Config.Config = cfg
		return under.Controller()
	}}
}
