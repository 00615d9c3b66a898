package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
)

// A traceDir is the directory of --traces, whose files are numbered.
type traceDir struct {
	path  string
	mu    sync.Mutex
	saved []string
}

// save writes one trace. Threads may call it at the same time.
func (d *traceDir) save(name string, trace sim.Trace) error {
	d.mu.Lock()
	d.saved = append(d.saved, name)
	d.mu.Unlock()
	return tracefile.Save(filepath.Join(d.path, name), trace)
}

var serialNumber = regexp.MustCompile(`^(\D*)\d+`)

// dropSuperseded removes the traces of an earlier command that could pass for this
// one's: those named as a saved one is, but for the number. It spares any that a write would.
func (d *traceDir) dropSuperseded() error {
	if d.saved == nil {
		return nil
	}
	unnumbered := func(name string) string { return serialNumber.ReplaceAllString(name, "$1#") }
	fresh, series := map[string]bool{}, map[string]bool{}
	for _, name := range d.saved {
		fresh[name], series[unnumbered(name)] = true, true
	}
	entries, err := os.ReadDir(d.path)
	for _, e := range entries {
		path := filepath.Join(d.path, e.Name())
		if fresh[e.Name()] || !series[unnumbered(e.Name())] || !tracefile.IsFile(path) {
			continue
		}
		if _, refusal := atomicfile.Locate(path); refusal == nil {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
