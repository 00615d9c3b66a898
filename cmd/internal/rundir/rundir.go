// Package rundir trains into a run directory, and knows what such a directory holds.
//
// Every file but the event log is replaced atomically, and all of them follow from
// the settings and the latest checkpoint. So a run that is killed at any moment
// resumes to the same end. Only the holder of the directory's lock writes to it.
package rundir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/yamlfile"
	"github.com/headway/headway/sim"
)

// The files of a run, beside [agent.PolicyFileName].
const (
	configFile  = "config.yaml"
	summaryFile = "summary.json"
	curveFile   = "curve.csv"

	// spareCurveFile stands in for a curve file that cannot be replaced. Windows
	// refuses that while a spreadsheet has it open.
	spareCurveFile = "curve-latest.csv"

	runsDir       = "runs" // holds the numbered runs
	lockFile      = ".lock"
	checkpointDir = "checkpoints"
	snapshotDir   = "snapshots"
)

// The saved policy is scored on the episodes that "headway eval" drives by
// default, none of which it was trained or chosen on.
const (
	scoreEpisodes = 1000
	scoreSeed     = 1
)

// A Summary is the outcome of a run.
type Summary struct {
	Dir              string  `json:"dir"`
	Finished         bool    `json:"finished"`
	Updates          int     `json:"updates"`      // of TD3
	Refinements      int     `json:"refinements"`  // the updates after those
	BestUpdates      int     `json:"best_updates"` // where the saved policy is from, counting both
	EnvSteps         int     `json:"env_steps"`
	Seconds          float64 `json:"seconds"`
	UpdatesPerSecond float64 `json:"updates_per_second"` // less start-up and evaluation
	// CheckpointSeconds is the part of Seconds spent on checkpoints, since the last resume.
	CheckpointSeconds  float64   `json:"checkpoint_seconds"`
	TrainingCollisions int       `json:"training_collisions"`
	Eval               sim.Score `json:"eval"` // of no episodes, if scoring was interrupted
	// Notes are for the user.
	Notes []string `json:"notes,omitempty"`
}

// ReadSummary returns the outcome of the run in dir. The error is
// [fs.ErrNotExist] if it has yet to finish or be interrupted.
func ReadSummary(dir string) (*Summary, error) {
	path := filepath.Join(dir, summaryFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var s Summary
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s.Dir = dir // it may have been moved
	return &s, nil
}

// Records returns the files from which the run in dir is read.
func Records(dir string) (paths []string) {
	for _, name := range []string{agent.PolicyFileName, configFile, summaryFile, curveFile} {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// Finished says that the run in dir has nothing left to train.
func Finished(dir string) bool {
	s, err := ReadSummary(dir)
	return err == nil && s.Finished
}

// ReadConfig returns the settings of the run in dir, and notes on those that have
// since been retired. The error is [fs.ErrNotExist] if there is no run.
func ReadConfig(dir string) (cfg agent.Config, notes []string, err error) {
	path := filepath.Join(dir, configFile)
	if _, err := os.Stat(path); err != nil {
		return cfg, nil, err
	}
	// The file has every key of its time. One that it lacks came later, and stays
	// zero, which means what Headway did without it. No default of today's applies.
	notes, err = yamlfile.Load(path, &cfg)
	return cfg, notes, err
}

// A Run is a directory that this process may train into, until it is closed.
type Run struct {
	Dir  string
	cfg  agent.Config
	lock *flock.Flock
}

// Create starts a run in dir, which must be new or empty, or else, if dir is "",
// in the next of runs/1, runs/2 and so on.
func Create(dir string, cfg agent.Config) (*Run, error) {
	if dir != "" {
		return open(dir, cfg, checkEmpty)
	}
	if err := os.MkdirAll(runsDir, 0o777); err != nil {
		return nil, err
	}
	for n := lastNumber() + 1; ; n++ { // another process may take a number first
		if err := os.Mkdir(numbered(n), 0o777); !errors.Is(err, fs.ErrExist) {
			return open(numbered(n), cfg, checkEmpty)
		}
	}
}

// Last returns the directory that [Create] chose last, or else the one that it will choose first.
func Last() string { return numbered(max(1, lastNumber())) }

func numbered(n int) string { return filepath.Join(runsDir, strconv.Itoa(n)) }

func lastNumber() (last int) {
	for _, path := range list(runsDir, "") {
		if n, err := strconv.Atoi(filepath.Base(path)); err == nil && path == numbered(n) {
			last = max(last, n)
		}
	}
	return last
}

// Resume opens the run in dir, which must have these settings, or creates it.
func Resume(dir string, cfg agent.Config) (*Run, error) {
	return open(dir, cfg, func(dir string) error { return Fits(dir, cfg) })
}

// Fits returns nil if dir is new, empty, or a run with these settings.
func Fits(dir string, cfg agent.Config) error {
	stored, _, err := ReadConfig(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return checkEmpty(dir)
	}
	if err != nil {
		return err
	}
	if err := stored.Matches(cfg); err != nil {
		return fmt.Errorf("the run in %s %w; keep its settings, or choose another --out", dir, err)
	}
	return nil
}

// IsEmpty says that dir is missing, or has only what a killed start leaves.
func IsEmpty(dir string) bool {
	entries, _ := os.ReadDir(dir) // whoever writes to it will hear of any fault
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() != lockFile && !strings.HasPrefix(e.Name(), atomicfile.TempPrefix)
	})
}

func checkEmpty(dir string) error {
	if IsEmpty(dir) {
		return nil
	}
	remedy := "choose another --out"
	if _, _, err := ReadConfig(dir); err == nil {
		remedy += ", or continue it with --resume"
	}
	return fmt.Errorf("%s is not empty, and a run is never overwritten; %s", dir, remedy)
}

// open checks twice: first so as to leave no lock file in a directory that is
// refused, and then, holding the lock, to be sure.
func open(dir string, cfg agent.Config, check func(dir string) error) (*Run, error) {
	if err := check(dir); err != nil {
		return nil, err
	}
	lock, err := Lock(dir)
	if err != nil {
		return nil, err
	}
	if err = check(dir); err == nil && IsEmpty(dir) {
		err = writeConfig(dir, cfg)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Run{Dir: dir, cfg: cfg, lock: lock}, nil
}

func writeConfig(dir string, cfg agent.Config) error {
	settings, err := yaml.Dump(cfg)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(dir, configFile), settings)
}

// Lock creates dir if need be, and claims it until the lock is closed or the
// process ends, however it does.
func Lock(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	switch ok, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	case !ok:
		return nil, fmt.Errorf("%s is in use by another process", dir)
	}
	return lock, nil
}

// Close gives the directory up.
func (r *Run) Close() error { return r.lock.Close() }

func (r *Run) path(name ...string) string {
	return filepath.Join(append([]string{r.Dir}, name...)...)
}

// list returns the paths in dir whose names start with prefix, in order. Unlike a
// glob, it takes no character in dir as special.
func list(dir, prefix string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a missing directory is an empty one
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

func removeAll(paths []string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
