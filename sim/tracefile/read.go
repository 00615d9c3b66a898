package tracefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/headway/headway/internal/spelling"
	"github.com/headway/headway/internal/table"
	"github.com/headway/headway/sim"
)

// Is says whether a table's header is a trace's, even if it lacks a column or two. It
// reads no more than the start.
func Is(source io.Reader) bool {
	_, err := newReader("", source)
	return err == nil
}

// IsFile is [Is] for the file at a path. A pipe is no trace, since it can be read only once.
func IsFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return Is(file)
}

// LeadAlone says whether a trace's header has no column for other cars, a grade, the
// pedal or the ego's size. It reads no more than the start.
func LeadAlone(source io.Reader) bool {
	t, err := newReader("", source)
	return err == nil && !slices.ContainsFunc([]string{"car1_id", "grade", "pedal_mps2", "ego_length_m"}, t.has)
}

// Load reads the trace that [Save] wrote.
func Load(path string) (sim.Trace, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(path, file, make(sim.Trace, 0, likelyRows(file)))
}

// likelyRows counts a file's lines, or gives 0 if it can be read only once. A trace that
// grows as it is read takes three times the memory.
func likelyRows(file *os.File) (lines int) {
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	const shortestRow = 26 // bytes: the 13 columns that are needed
	size, buffer := int64(0), make([]byte, 1<<16)
	for lines < maxRows {
		n, err := file.ReadAt(buffer, size)
		if size, lines = size+int64(n), lines+bytes.Count(buffer[:n], []byte("\n")); err != nil {
			break
		}
	}
	return min(lines, int(size/shortestRow), maxRows)
}

// Read reads what [Write] writes, or any table with its first 13 columns, in any
// order. Without the others, the set speed is infinite, the time gap, the gap to
// keep and Survives are NaN, and a jump in the gap is taken for a new lead. The file's name
// is for errors, which give the line.
func Read(file string, source io.Reader) (sim.Trace, error) { return read(file, source, nil) }

// read appends the rows to an empty trace.
func read(file string, source io.Reader, trace sim.Trace) (sim.Trace, error) {
	if err := Scan(file, source, func(r *sim.Row) { trace = append(trace, *r) }); err != nil {
		return nil, err
	}
	trace[len(trace)-1].Last = true
	return trace, nil
}

// Scan is [Read] in constant memory. It shows visit each row, which visit may copy
// but not keep, and does not mark the last.
func Scan(file string, source io.Reader, visit func(*sim.Row)) error {
	t, err := newReader(file, source)
	if _, ok := errors.AsType[*table.HeaderError](err); ok {
		return fmt.Errorf("%w; a trace is what --trace writes", err)
	} else if err != nil {
		return err
	}
	defer t.Stop()
	for _, name := range t.needed() {
		if !t.has(name) {
			return t.Errorf("the trace lacks the column %s", name)
		}
	}
	for _, c := range slices.Concat(required, usual, occasional(sim.MaxTraceCars, sim.MaxTraceCars)) {
		if t.has(c.name) {
			t.columns = append(t.columns, placed{c, t.cell(c.name)})
		}
	}
	t.time, t.low, t.namesLeads = t.cell("time_s"), t.cell("low_mps2"), t.has("lead_id")

	rows, r, before := 0, new(row), new(row)
	for ; t.Next(); rows, r, before = rows+1, before, r {
		if rows == maxRows {
			return t.Errorf("a trace may have at most %d rows", maxRows)
		}
		if t.fill(r); rows > 0 {
			t.follow(before, r)
		}
		if t.fault != nil {
			return t.fault
		}
		visit(r)
	}
	if rows == 0 && t.Err() == nil {
		return t.Errorf("the trace has no rows")
	}
	return t.Err()
}

// A reader keeps the first fault that it meets.
type reader struct {
	*table.Reader
	places     map[string]int // of the file's columns, by the letters of their names
	columns    []placed
	time, low  cell
	namesLeads bool
	fault      error
}

// A placed column is one that the file has.
type placed struct {
	column
	cell cell
}

func newReader(file string, source io.Reader) (t *reader, err error) {
	t = &reader{}
	t.Reader, err = table.NewReader(file, source, func(header []string) bool {
		t.places = map[string]int{}
		for place, name := range slices.Backward(header) {
			t.places[spelling.Letters(name)] = place
		}
		const mostMissing = 2 // a drive's log lacks at least the interval, the mode and the guarantee
		return len(slices.DeleteFunc(slices.Clone(required), func(c column) bool { return t.has(c.name) })) <= mostMissing
	})
	return t, err
}

func (t *reader) has(name string) bool {
	_, ok := t.places[spelling.Letters(name)]
	return ok
}

// needed returns the columns that the file must have. They include those that place each
// car up to its last, which would otherwise stand at the ego's bumper.
func (t *reader) needed() (names []string) {
	for car := sim.MaxTraceCars; car > 0; car-- {
		var own []string
		for _, quantity := range []string{"id", "gap_m", "lateral_m", "speed_mps"} {
			own = append(own, fmt.Sprintf("car%d_%s", car, quantity))
		}
		if len(names) > 0 || slices.ContainsFunc(own, t.has) {
			names = append(own, names...)
		}
	}
	for _, c := range required {
		names = append(names, c.name)
	}
	return names
}

func (t *reader) cell(name string) cell { return cell{t, t.places[spelling.Letters(name)]} }

// fill reads the present row of the file.
func (t *reader) fill(r *row) {
	*r = blank
	for i := range t.columns {
		if c := &t.columns[i]; c.open != nil && !math.IsNaN(c.cell.number()) {
			c.open(r)
		}
	}
	for i := range t.columns {
		t.columns[i].read(t.columns[i].cell, r)
	}
	t.low.check(r.Low <= r.High, "not exceed high_mps2")
	if math.IsNaN(r.SetSpeed) {
		r.SetSpeed = blank.SetSpeed
	}
}

// follow checks a row against the one before, and tells leads apart if the file does not.
func (t *reader) follow(before, r *row) {
	const jump = 1 // m
	t.time.check(r.Time > before.Time, "be later than in the row before")
	if r.HasLead && !t.namesLeads {
		opening := (before.Lead.Speed + r.Lead.Speed - before.Ego.Speed - r.Ego.Speed) / 2
		if r.Lead.ID = before.Lead.ID; before.HasLead && math.Abs(before.Lead.Gap+opening*(r.Time-before.Time)-r.Lead.Gap) > jump {
			r.Lead.ID++
		}
	}
}
