// Package sweep trains many variants of the settings, each with many seeds, on this
// machine or through Slurm, and sums up the runs.
//
// A task is an ordinary run directory that starts with nothing but its settings.
// Wherever it runs, it is "headway train --resume" in a process of its own. So
// the directories are all the state there is: a task that is finished is skipped,
// one that was killed goes on, and one that fails harms no other.
package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/yamlfile"
)

const (
	// copyFile is the sweep file as it was when last run. It marks a sweep's directory.
	copyFile = "headway-sweep.yaml"
	// logFile has a task's messages, in its run directory.
	logFile = "train.log"
)

// A Sweep is a sweep file, and the directory for its runs.
type Sweep struct {
	Name string
	Dir  string
	// Notes are for the user, about the file and the runs that it has already.
	Notes []string

	source   yamlfile.Node
	variants []variant
	seeds    []uint64
}

// A task is one variant with one seed.
type task struct {
	name string
	dir  string // relative to the sweep's
	cfg  agent.Config
}

// Load reads a sweep file, and checks every variant's settings. If dir is "", the
// sweep's directory is runs/NAME for a file NAME.yaml.
func Load(path, dir string) (*Sweep, error) {
	s, err := read(path, dir)
	if err != nil {
		return nil, err
	}
	if earlier, err := read(filepath.Join(s.Dir, copyFile), s.Dir); err == nil {
		return s, s.keepSettings(earlier)
	}
	return s, nil
}

// keepSettings gives each variant the settings with which its runs began, unless the
// file changes one. Those differ once Headway's defaults do, and one row must not mix the two.
func (s *Sweep) keepSettings(earlier *Sweep) error {
	before := map[string]agent.Config{}
	for _, v := range earlier.variants {
		before[v.name] = v.cfg
	}
	for i, v := range s.variants {
		was, known := before[v.name]
		stored, begun := s.stored(v, earlier.seeds)
		if !known || !begun {
			continue
		}
		stored.Training.Seed = v.cfg.Training.Seed
		difference := stored.Matches(v.cfg)
		if difference == nil {
			continue
		}
		// What the file states must hold for the runs. What it no longer states, and
		// another preset, show against the earlier file. Neither need be valid to differ.
		kept, _ := v.stated.over(stored)
		both, _ := v.stated.over(was)
		if err := cmp.Or(stored.Matches(kept), both.Matches(v.cfg)); err != nil {
			return fmt.Errorf("the variant %q in %s %w; keep its settings, or choose another --out", v.name, s.Dir, err)
		}
		s.variants[i].cfg = kept
		s.Notes = append(s.Notes, fmt.Sprintf("%s keeps the defaults of the Headway that began it: it %v", v.name, difference))
	}
	return nil
}

// stored returns the settings of a variant's first run that has any. A run whose
// settings cannot be read will tell of that itself.
func (s *Sweep) stored(v variant, seeds []uint64) (_ agent.Config, ok bool) {
	for _, seed := range seeds {
		if cfg, _, err := rundir.ReadConfig(s.path(v.task(seed))); err == nil {
			return cfg, true
		}
	}
	return agent.Config{}, false
}

func read(path, dir string) (*Sweep, error) {
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	var f file
	if err := root.Decode(&f); err != nil {
		return nil, err
	}
	dir = cmp.Or(dir, filepath.Join("runs", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))))
	s := &Sweep{Name: cmp.Or(f.Name, filepath.Base(dir)), Dir: dir, source: root}
	if s.seeds, err = f.seeds(); err != nil {
		return nil, err
	}
	if s.variants, err = f.variants(maxTasks / len(s.seeds)); err != nil {
		return nil, err
	}
	s.Notes = root.Notes()
	return s, nil
}

// Variants returns the name and directory of each variant that has begun, if dir
// holds a sweep.
func Variants(dir string) (sources []rundir.Source) {
	s, err := read(filepath.Join(dir, copyFile), dir)
	if err != nil {
		return nil
	}
	for _, v := range s.variants {
		if first := s.path(v.task(s.seeds[0])); rundir.HasCurve(first) {
			sources = append(sources, rundir.Source{Label: v.name, Dir: filepath.Dir(first)})
		}
	}
	return sources
}

func (v variant) task(seed uint64) task {
	v.cfg.Training.Seed = seed
	return task{
		name: fmt.Sprintf("%s, seed %d", v.name, seed),
		dir:  filepath.Join("runs", dirName(v.name), fmt.Sprintf("seed-%d", seed)),
		cfg:  v.cfg,
	}
}

var unportable = regexp.MustCompile(`[^a-z0-9_=,.+-]+`)

// dirName returns a name that is valid, and distinct, on any file system. It does not
// depend on the other variants, so that a sweep can grow.
func dirName(name string) string {
	const longest = 100
	plain := unportable.ReplaceAllString(strings.ToLower(name), "-")
	plain = strings.Trim(plain[:min(len(plain), longest)], ".-")
	if plain == name {
		return name
	}
	return fmt.Sprintf("%s-%08x", cmp.Or(plain, "variant"), crc32.ChecksumIEEE([]byte(name)))
}

// tasks go seed by seed, so that a sweep that is stopped early has a bit of every variant.
func (s *Sweep) tasks() (tasks []task) {
	for _, seed := range s.seeds {
		for _, v := range s.variants {
			tasks = append(tasks, v.task(seed))
		}
	}
	return tasks
}

func (s *Sweep) path(t task) string { return filepath.Join(s.Dir, t.dir) }

// prepare claims the directory, and returns the unfinished tasks, each with its
// settings in place. It changes nothing if an earlier run has other settings.
func (s *Sweep) prepare() (pending []task, claim io.Closer, err error) {
	if _, err := os.Stat(filepath.Join(s.Dir, copyFile)); err != nil && !rundir.IsEmpty(s.Dir) {
		return nil, nil, fmt.Errorf("%s is neither empty nor a sweep; choose another --out", s.Dir)
	}
	if err := s.check(); err != nil {
		return nil, nil, err
	}
	if claim, err = rundir.Lock(s.Dir); err != nil {
		return nil, nil, err
	}
	if pending, err = s.layOut(); err != nil {
		claim.Close()
		return nil, nil, err
	}
	return pending, claim, nil
}

func (s *Sweep) layOut() ([]task, error) {
	tasks := s.tasks()
	for _, t := range tasks {
		if err := rundir.Fits(s.path(t), t.cfg); err != nil {
			return nil, err
		}
	}
	source, err := yaml.Dump(s.source)
	if err != nil {
		return nil, err
	}
	// The copy may be the very file that was read.
	if err := atomicfile.WriteBytes(filepath.Join(s.Dir, copyFile), source); err != nil && !errors.Is(err, atomicfile.ErrInput) {
		return nil, err
	}
	for _, t := range tasks {
		if !rundir.IsEmpty(s.path(t)) {
			continue
		}
		run, err := rundir.Create(s.path(t), t.cfg)
		if err != nil {
			return nil, err
		}
		run.Close()
	}
	return slices.DeleteFunc(tasks, func(t task) bool { return rundir.Finished(s.path(t)) }), nil
}

// threads returns the most that any of the tasks asks for.
func threads(tasks []task) int {
	most := 1
	for _, t := range tasks {
		most = max(most, t.cfg.Training.Threads)
	}
	return most
}
