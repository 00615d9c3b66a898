package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
)

// FileFlags are those of every command that reads scenarios or recordings.
type FileFlags struct {
	Columns  recording.Columns  `once:"join the lists with a comma" help:"A recording's columns, where their names do not tell: time=t:ms,leader=v1:km/h,follower=v2,gap=d,pair=id." placeholder:"ROLE=NAME,..."`
	SetSpeed *scenarios.Speed   `help:"Set speed in place of the file's: m/s, or as in 100km/h." placeholder:"SPEED"`
	TimeGap  *scenarios.Seconds `help:"Time gap in place of the file's, from 0.8 to 3 s." placeholder:"S"`
}

func (f FileFlags) options() (scenarios.Options, error) {
	return scenarios.Options{Columns: f.Columns, Controls: scenarios.Controls{SetSpeed: f.SetSpeed, TimeGap: f.TimeGap}}, cmp.Or(
		check.Range("--set-speed, in m/s,", *cmp.Or(f.SetSpeed, new(scenarios.Speed(1))), 1, 70),
		check.Range("--time-gap", *cmp.Or(f.TimeGap, new(scenarios.Seconds(1))), sim.MinTimeGap, sim.MaxTimeGap),
	)
}

// Drives reads a recording, and tells the user what was assumed or repaired.
func (f FileFlags) Drives(path string) ([]*recording.Drive, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	rec, err := options.OpenRecording(path)
	if err != nil {
		return nil, hintAtController(err, path)
	}
	Tell(rec.Notes)
	return rec.Drives, nil
}

// hintAtController explains a failure to read the names as traffic, if one is a controller's.
func hintAtController(err error, names ...string) error {
	if err == nil {
		return nil
	}
	for _, name := range names {
		if info, err := os.Stat(name); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			continue // a pipe cannot be read again
		}
		if _, unknown := agent.Lookup(name); unknown == nil {
			return fmt.Errorf("%w\n%s is a controller; to drive with it, put --controller before it", err, name)
		}
		if runs, _ := fs.Glob(os.DirFS(name), "*/"+agent.PolicyFileName); runs != nil {
			return fmt.Errorf("%w\n%s holds training runs, such as %s, which are controllers", err, name, filepath.Join(name, filepath.Dir(runs[0])))
		}
	}
	return err
}

// IsRun says that a path is a directory with a trained policy.
func IsRun(path string) bool {
	_, err := os.Stat(filepath.Join(path, agent.PolicyFileName))
	return err == nil
}

var told sync.Map // the set of notes printed so far

// Tell prints notes for the user, apart from any report, and each only once.
func Tell(notes []string) {
	for _, note := range notes {
		if _, again := told.LoadOrStore(note, nil); !again {
			fmt.Fprintln(os.Stderr, plainLines(note))
		}
	}
}
