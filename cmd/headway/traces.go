package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/headway/headway/cmd/internal/cli"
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

// numberedTrace matches the names that eval, platoon and test give, and captures all but the number.
var numberedTrace = regexp.MustCompile(`^(?:(episode)-\d{5,7}|(car)-\d{1,5}|\d+-(.+))\.csv$`)

// dropSuperseded removes the traces of an earlier command that could pass for this
// one's: those named as a saved one is, but for the number. It spares any that a write would.
func (d *traceDir) dropSuperseded() error {
	if d.saved == nil {
		return nil
	}
	unnumbered := func(name string) string { return numberedTrace.ReplaceAllString(name, "$1/$2/$3") }
	fresh, series := map[string]bool{}, map[string]bool{}
	for _, name := range d.saved {
		fresh[name], series[unnumbered(name)] = true, true
	}
	entries, err := os.ReadDir(d.path)
	removed := 0
	for _, e := range entries {
		path := filepath.Join(d.path, e.Name())
		if fresh[e.Name()] || !series[unnumbered(e.Name())] || !tracefile.IsFile(path) {
			continue
		}
		if _, refusal := atomicfile.Locate(path); refusal == nil {
			err, removed = errors.Join(err, os.Remove(path)), removed+1
		}
	}
	if removed > 0 && err == nil {
		cli.Tell([]string{fmt.Sprintf("%s: earlier traces that differ from a new one only in their number, removed: %d", d.path, removed)})
	}
	return err
}
