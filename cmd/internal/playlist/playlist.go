// Package playlist turns the arguments of headway-view and headway video into scenes.
package playlist

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/platoon"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
	"github.com/headway/headway/viz/scene"
	"github.com/headway/headway/viz/viewer"
)

// Flags choose what to show.
type Flags struct {
	Inputs     []string `arg:"" optional:"" sep:"none" help:"Run directories, traces, scenarios, recordings or built-in names (default: a tour of built-in scenarios)."`
	Controller []string `sep:"none" help:"Controller to drive; repeat it to see several side by side (default: default)." placeholder:"C"`
	OnAndOff   bool     `help:"Give each controller two lanes: with the shield, and without."`
	SideBySide bool     `help:"Show the traces in a lane each, not one after another."`
	Cars       int      `help:"Drive a platoon of this many followers." placeholder:"N"`
	Title      string   `help:"Title to show in place of each episode's name." placeholder:"TEXT"`
	cli.CaseFlags
	cli.EpisodeFlags
}

// Open returns the episodes, traces before scenarios, and the car for a drive by hand.
func (f Flags) Open() (viewer.Playlist, viewer.Ego, error) {
	if err := check.Range("--cars", f.Cars, 0, maxCars); err != nil {
		return viewer.Playlist{}, viewer.Ego{}, err
	}
	in := sortInputs(f.Inputs)
	drivers, err := f.drivers(in.runs)
	if err != nil {
		return viewer.Playlist{}, viewer.Ego{}, err
	}
	replays, err := f.replays(in.traces, drivers[0].runner.Config)
	if err != nil {
		return viewer.Playlist{}, viewer.Ego{}, err
	}
	cases, err := f.cases(in)
	if err != nil {
		return viewer.Playlist{}, viewer.Ego{}, err
	}

	list := viewer.Playlist{Len: replays.Len + cases.Len, Scene: func(i int) (*scene.Scene, error) {
		if i < replays.Len {
			return replays.Scene(i)
		}
		c, err := cases.Case(i - replays.Len)
		if err != nil {
			return nil, err
		}
		return f.drive(c, drivers)
	}}
	ego := drivers[0]
	return list, viewer.Ego{Name: ego.name, Config: ego.runner.Config, Seed: f.Seed, Controller: ego.runner.Controller}, nil
}

// inputs are the arguments by their kind.
type inputs struct{ runs, traces, scenarios []string }

func sortInputs(names []string) (in inputs) {
	for _, name := range names {
		if cli.IsRun(name) {
			in.runs = append(in.runs, name)
		} else if traces := tracesAt(name); len(traces) > 0 {
			in.traces = append(in.traces, traces...)
		} else {
			in.scenarios = append(in.scenarios, name)
		}
	}
	return in
}

func (f Flags) cases(in inputs) (set scenarios.Set, err error) {
	switch {
	case len(in.scenarios) > 0:
		set, err = f.CaseFlags.Open(in.scenarios...)
	case len(in.traces) == 0 || len(in.runs) > 0:
		set, err = f.tour()
	case f.Case != "" || f.Cars != 0 || f.OnAndOff:
		return set, errors.New("--case, --cars and --on-and-off are for scenarios; a trace has been driven already")
	case !cli.Given("drive"):
		// The car's settings remain of use, for the closest safe gap.
		err = cli.Refuse("is for scenarios; a trace has been driven already",
			"controller", "columns", "set-speed", "time-gap", "shield", "lead-model", "seed", "patience", "signals", "features", "sensors")
	}
	if err != nil || f.Case == "" {
		return set, err
	}
	c, err := set.Pick(f.Case)
	return scenarios.SetOf(c), err
}

// drive drives a case with every driver, or as a platoon.
func (f Flags) drive(c scenarios.Case, drivers []driver) (*scene.Scene, error) {
	cars := make([]scene.Car, len(drivers))
	for i, d := range drivers {
		cfg, err := c.Config(d.runner.Config)
		if err != nil {
			return nil, err
		}
		if f.Cars != 0 {
			var cars Platoon
			d.runner.Trace = cars.Add
			if _, err := platoon.Drive(d.runner, c, f.Cars); err != nil {
				return nil, err
			}
			return cars.Scene(cmp.Or(f.Title, cars.Title(c.Name, d.name)), cfg), nil
		}
		d.runner.Config.KeepSeen = true
		_, trace, err := d.runner.Drive(c)
		if err != nil {
			return nil, err
		}
		cars[i] = scene.Car{Name: d.name, Trace: trace, Config: cfg}
	}
	s := scene.New(cmp.Or(f.Title, c.Name), cars...)
	s.Caption = strings.Join(strings.Fields(c.Description), " ")
	return s, nil
}

// replays returns the episodes of trace files. Their settings are taken to be cfg.
func (f Flags) replays(paths []string, cfg sim.Config) (viewer.Playlist, error) {
	perScene := 1
	if f.SideBySide {
		if perScene = len(paths); perScene < 2 || perScene > scene.MaxSideBySide {
			return viewer.Playlist{}, fmt.Errorf("--side-by-side takes from 2 to %d traces, not %d", scene.MaxSideBySide, perScene)
		}
	}
	return viewer.Playlist{Len: len(paths) / perScene, Scene: func(i int) (*scene.Scene, error) {
		var cars []scene.Car
		var titles []string
		for _, path := range paths[i*perScene:][:perScene] {
			trace, err := tracefile.Load(path)
			if err != nil {
				return nil, err
			}
			name := filepath.Base(path)
			cars = append(cars, scene.Car{Name: strings.TrimSuffix(name, filepath.Ext(name)), Trace: trace, Config: cfg})
			titles = append(titles, path)
		}
		return scene.New(cmp.Or(f.Title, strings.Join(titles, ", ")), cars...), nil
	}}, nil
}

// tracesAt returns the path if it is a trace, or the CSV files of a directory whose
// first is one. Hidden ones, such as macOS adds, do not count.
func tracesAt(path string) []string {
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, e := range entries {
			if strings.EqualFold(filepath.Ext(e.Name()), ".csv") && !strings.HasPrefix(e.Name(), ".") {
				paths = append(paths, filepath.Join(path, e.Name()))
			}
		}
	}
	if len(paths) == 0 || !tracefile.IsFile(paths[0]) {
		return nil
	}
	return paths
}
