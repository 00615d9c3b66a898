package scenarios

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
)

// Options say how to read files that leave something open.
type Options struct {
	// Columns names a recording's columns, where their own names do not tell.
	Columns recording.Columns
	// Controls, where set, replace the driver's settings with which each case starts.
	Controls
}

// A format is one kind of file that holds cases.
type format struct {
	// read returns an empty set for a file that only serves others.
	read func(path string, options Options) (Set, error)
	// fallback says that a directory's files of this kind count only if it has no
	// others, since traces are often written beside the scenarios that made them.
	fallback bool
}

// formats maps a file's extension to its format.
var formats = map[string]format{
	".yaml": {read: readYAML},
	".yml":  {read: readYAML},
	".xosc": {read: readOpenSCENARIO},
	".csv":  {read: readRecording, fallback: true},
	".tsv":  {read: readRecording, fallback: true},
}

// Open returns the cases of a file, of every file under a directory, of a
// built-in suite, or of one built-in scenario. To find none is an error.
func Open(name string, options Options) (Set, error) {
	var set Set
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		set, err = openBuiltIn(name)
	case err != nil:
	case info.IsDir():
		set, err = openDirectory(name, options)
	default:
		kind, known := formatOf(name)
		if !known { // such as a pipe
			kind.read = readYAML
		}
		set, err = kind.read(name, options)
	}
	if err == nil && set.Len == 0 {
		err = fmt.Errorf("%s holds no scenario", name)
	}
	return options.adjust(set), err
}

func formatOf(path string) (format, bool) {
	kind, known := formats[strings.ToLower(filepath.Ext(path))]
	return kind, known
}

func openDirectory(dir string, options Options) (Set, error) {
	var paths, fallbacks []string
	// The trailing separator has a link to a directory followed.
	root := filepath.Clean(dir) + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		switch kind, known := formatOf(path); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || !known:
		case kind.fallback:
			fallbacks = append(fallbacks, path)
		default:
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		return Set{}, err
	}
	if len(paths) == 0 {
		// After "test ncap --traces ncap", the name must still mean the suite.
		if _, err := findBuiltIns(dir); err == nil && !strings.HasSuffix(dir, "/") {
			return openBuiltIn(dir)
		}
		paths = fallbacks
	}
	return openEach(paths, func(path string) (Set, error) {
		kind, _ := formatOf(path)
		return kind.read(path, options)
	})
}

// OpenAll joins what [Open] returns for each name.
func OpenAll(names []string, options Options) (Set, error) {
	return openEach(names, func(name string) (Set, error) { return Open(name, options) })
}

func openEach(names []string, open func(string) (Set, error)) (Set, error) {
	sets := make([]Set, len(names))
	for i, name := range names {
		var err error
		if sets[i], err = open(name); err != nil {
			return Set{}, err
		}
	}
	return Join(sets...), nil
}

// adjust gives the scripted cases of a set the options' controls. The other readers take them themselves.
func (o Options) adjust(set Set) Set {
	build := set.Case
	set.Case = func(i int) (Case, error) {
		c, err := build(i)
		traffic := c.Traffic
		c.Traffic = func() sim.Traffic {
			t := traffic()
			if s, ok := t.(*script); ok {
				s.preferred = o.Controls
			}
			return t
		}
		return c, err
	}
	return set
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
