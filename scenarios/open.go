package scenarios

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/headway/headway/scenarios/recording"
)

// Options say how to read files that leave something open.
type Options struct {
	// Columns names a recording's columns, where their own names do not tell.
	Columns recording.Columns
	// Controls, where set, replace the driver's settings with which each case starts.
	Controls
	// KeepGoing makes a file that cannot be read no error, unless all are such. It is
	// then listed in [Set.Refused].
	KeepGoing bool
}

// A format is one kind of file that holds cases.
type format struct {
	// read returns an empty set for a file that only serves others.
	read func(path string, options Options) (Set, error)
	// A directory's recordings count only if it has no other files, since traces are
	// often written beside the scenarios that made them.
	recording bool
}

// Open is [Options.Open] with no options.
func Open(names ...string) (Set, error) { return Options{}.Open(names...) }

// Open returns the cases that the names stand for. Each is a file, a directory of
// them, a built-in suite or one built-in scenario. To find none is an error.
func (o Options) Open(names ...string) (Set, error) {
	set, err := openEach(names, o.open)
	if err == nil && (set.Len == 0 || !o.KeepGoing) {
		err = set.Refused.Err()
	}
	if err != nil {
		return Set{}, err
	}
	return set, nil
}

// open returns an error only for a name that stands for nothing.
func (o Options) open(name string) (Set, error) {
	var set Set
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return o.openBuiltIn(name)
	case err == nil && info.IsDir():
		if set, err = o.openDirectory(name); err != nil {
			return Set{}, err
		}
	default:
		set = o.openFile(name)
	}
	if set.Len == 0 && len(set.Refused) == 0 {
		set.Refused = Refusals{{name, fmt.Errorf("%s holds no scenario", name)}}
	}
	return set, nil
}

// formatOf returns the format that a file's extension names.
func formatOf(path string) (_ format, known bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		return format{read: readYAML}, true
	case ".xosc":
		return format{read: readOpenSCENARIO}, true
	case ".csv", ".tsv":
		return format{read: readRecording, recording: true}, true
	}
	return format{}, false
}

func (o Options) openFile(path string) Set {
	kind, known := formatOf(path)
	if !known && o.Columns != (recording.Columns{}) {
		kind = format{read: readRecording, recording: true}
	} else if !known { // such as a pipe
		kind.read = readYAML
	}
	set, err := kind.read(path, o)
	if err != nil {
		set = Set{Refused: Refusals{{path, err}}}
	}
	build := set.Case
	set.Files, set.Recordings = append(set.Files, path), kind.recording
	set.Case = func(i int) (Case, error) {
		c, err := build(i)
		c.Source = path
		return c, err
	}
	return set
}

func (o Options) openDirectory(dir string) (Set, error) {
	found := listing{visited: map[string]bool{}}
	found.walk(filepath.Clean(dir))
	paths := found.scenarios
	if len(paths) == 0 {
		// After "test ncap --traces ncap", the name must still mean the suite.
		if _, err := findBuiltIns(dir); err == nil && !strings.HasSuffix(dir, "/") {
			return o.openBuiltIn(dir)
		}
		paths = found.recordings
	}
	sets := []Set{{Refused: found.refused}}
	for _, path := range paths {
		sets = append(sets, o.openFile(path))
	}
	return Join(sets...), nil
}

// A listing holds the files under a directory, hidden ones apart.
type listing struct {
	scenarios, recordings []string
	refused               Refusals
	visited               map[string]bool // directories, by their real paths
}

// walk follows links, and enters each directory once, however many lead to it.
func (l *listing) walk(dir string) {
	absolute, _ := filepath.Abs(dir)
	resolved, _ := filepath.EvalSymlinks(absolute) // a fault shows when it is read
	if resolved != "" && l.visited[resolved] {
		return
	}
	l.visited[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		l.refused = append(l.refused, Refusal{dir, err})
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch kind, known := formatOf(path); {
		case err == nil && info.IsDir():
			l.walk(path)
		case !known && (err == nil || filepath.Ext(path) != ""):
		case err != nil: // such as a link that leads nowhere
			l.refused = append(l.refused, Refusal{path, err})
		case !info.Mode().IsRegular(): // to open a pipe would wait for ever
			l.refused = append(l.refused, Refusal{path, fmt.Errorf("%s is not a regular file", path)})
		case kind.recording:
			l.recordings = append(l.recordings, path)
		default:
			l.scenarios = append(l.scenarios, path)
		}
	}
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

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
