package tracefile

import (
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/fanout"
	"github.com/headway/headway/sim"
)

// Save writes the trace to a file, whole or not at all.
func Save(path string, trace sim.Trace) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Write(w, trace) })
}

// Write writes the trace at full precision, one row per step.
func Write(w io.Writer, trace sim.Trace) error {
	const block = 1 << 12 // rows that one thread formats at a time
	columns := columnsOf(trace)
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
	}
	if _, err := io.WriteString(w, strings.Join(names, ",")+"\n"); err != nil {
		return err
	}
	texts := make([][]byte, runtime.GOMAXPROCS(0))
	for rows := range slices.Chunk(trace, block*len(texts)) {
		blocks := slices.Collect(slices.Chunk(rows, block))
		fanout.Each(len(blocks), func(i int) { texts[i] = appendRows(texts[i][:0], columns, blocks[i]) })
		for _, text := range texts[:len(blocks)] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendRows(text []byte, columns []column, rows sim.Trace) []byte {
	const usualCell = 12 // bytes
	text = slices.Grow(text, usualCell*len(columns)*len(rows))
	for i := range rows {
		for k := range columns {
			text = append(columns[k].write(text, &rows[i]), ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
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
