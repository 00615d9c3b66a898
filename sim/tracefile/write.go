package tracefile

import (
	"bufio"
	"io"
	"slices"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/sim"
)

// Save writes the trace to a file, whole or not at all.
func Save(path string, trace sim.Trace) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Write(w, trace) })
}

// Write writes the trace at full precision, one row per step.
func Write(w io.Writer, trace sim.Trace) error {
	columns := columnsOf(trace)
	out := bufio.NewWriterSize(w, 1<<16)
	var line []byte
	end := func() error {
		line[len(line)-1] = '\n'
		_, err := out.Write(line)
		line = line[:0]
		return err
	}
	for _, c := range columns {
		line = append(append(line, c.name...), ',')
	}
	err := end()
	for i := 0; i < len(trace) && err == nil; i++ {
		for k := range columns {
			line = append(columns[k].write(line, &trace[i]), ',')
		}
		err = end()
	}
	return out.Flush() // which keeps the first error
}

// columnsOf returns the columns that the trace needs.
func columnsOf(trace sim.Trace) []column {
	cars, objects := 0, 0
	for i := range trace {
		cars = max(cars, len(trace[i].Cars))
		if seen := trace[i].Seen; seen != nil {
			objects = max(objects, len(seen.Objects))
		}
	}
	unused := func(c column) bool {
		for i := range trace {
			if len(c.write(nil, &trace[i])) > 0 {
				return false
			}
		}
		return true
	}
	return slices.Concat(required, usual, slices.DeleteFunc(occasional(cars, objects), unused))
}
