package sim

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/headway/headway/internal/table"
	"github.com/headway/headway/safety"
)

// The columns of a trace file, in the order of traceHeader.
const (
	colTime = iota
	colPosition
	colSpeed
	colAccel
	colGap
	colLeadSpeed
	colLeadAccel
	colRequest
	colLow
	colHigh
	colCommand
	colMode
	colGuaranteed
	colSetSpeed // the first optional one
	colTimeGap
	colGapToKeep
	colLeadID
	colReason
	traceColumns
)

// The limits of a trace file.
const (
	maxTraceRows  = 5_000_000 // over five days
	maxTraceValue = 1e12
)

var modes = map[string]safety.Mode{"normal": safety.Normal, "recover": safety.Recover, "emergency": safety.Emergency}

var traceNames = strings.Split(strings.TrimSpace(traceHeader), ",")

// IsTrace says whether a table's header has a column that only traces have. It
// reads no more than the start.
func IsTrace(source io.Reader) bool {
	_, err := newTraceReader("", source)
	return err == nil
}

// ReadTrace reads what [Trace.WriteCSV] writes, or any table with its first 13
// columns, in any order. Without the others, the set speed is infinite, the time
// gap and the gap to keep are NaN, and a jump in the gap is taken for a new lead.
// The file's name is for errors, which give the line.
func ReadTrace(file string, source io.Reader) (Trace, error) {
	t, err := newTraceReader(file, source)
	if err != nil {
		return nil, err
	}
	if col := slices.Index(t.place[:colSetSpeed], -1); col >= 0 {
		return nil, t.Errorf("the trace lacks the column %s", traceNames[col])
	}

	var trace Trace
	for t.Next() {
		if len(trace) == maxTraceRows {
			return nil, t.Errorf("a trace may have at most %d rows", maxTraceRows)
		}
		row := t.row()
		if len(trace) > 0 {
			t.follow(&trace[len(trace)-1], &row)
		}
		if t.fault != nil {
			return nil, t.fault
		}
		trace = append(trace, row)
	}
	if t.Err() != nil {
		return nil, t.Err()
	}
	if len(trace) == 0 {
		return nil, t.Errorf("the trace has no rows")
	}
	trace[len(trace)-1].Last = true
	return trace, nil
}

// A traceReader keeps the first fault that it meets.
type traceReader struct {
	*table.Reader
	place [traceColumns]int // of each column in the file, or −1
	fault error
}

func newTraceReader(file string, source io.Reader) (t *traceReader, err error) {
	t = &traceReader{}
	t.Reader, err = table.NewReader(file, source, func(header []string) bool {
		for col := range t.place {
			t.place[col] = slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(name, traceNames[col]) })
		}
		return slices.Max(t.place[colRequest:colMode]) >= 0
	})
	return t, err
}

func (t *traceReader) row() Row {
	var r Row
	r.Time = t.required(colTime)
	r.Ego.Position, r.Ego.Speed, r.Ego.Accel = t.required(colPosition), t.required(colSpeed), t.required(colAccel)
	if r.HasLead = !math.IsNaN(t.number(colGap)) || !math.IsNaN(t.number(colLeadSpeed)); r.HasLead {
		r.Lead = Lead{Gap: t.required(colGap), Speed: t.required(colLeadSpeed), Accel: t.required(colLeadAccel)}
		if t.place[colLeadID] >= 0 {
			r.Lead.ID = int(t.required(colLeadID))
		}
	}
	r.Request = t.number(colRequest) // a controller that has failed may ask for NaN
	r.Low, r.High, r.Command = t.required(colLow), t.required(colHigh), t.required(colCommand)
	t.check(r.Low <= r.High, colLow, "must not exceed high_mps2")

	var known bool
	r.Mode, known = modes[strings.ToLower(t.Cell(t.place[colMode]))]
	t.check(known, colMode, "must be normal, recover or emergency")
	guaranteed := t.number(colGuaranteed)
	t.check(guaranteed == 0 || guaranteed == 1, colGuaranteed, "must be 1 or 0")
	r.Guaranteed = guaranteed == 1
	if t.place[colReason] >= 0 {
		r.Reason, known = safety.ParseReason(strings.ToLower(t.Cell(t.place[colReason])))
		t.check(known, colReason, "must be empty, or a reason such as too-close")
	}

	r.SetSpeed, r.TimeGap, r.GapToKeep = t.number(colSetSpeed), t.number(colTimeGap), t.number(colGapToKeep)
	if math.IsNaN(r.SetSpeed) {
		r.SetSpeed = math.Inf(1)
	}
	return r
}

// follow checks a row against the one before, and tells leads apart if the file does not.
func (t *traceReader) follow(before, r *Row) {
	const jump = 1 // m
	t.check(r.Time > before.Time, colTime, "must be later than in the row before")
	if t.place[colLeadID] < 0 && r.HasLead {
		opening := (before.Lead.Speed + r.Lead.Speed - before.Ego.Speed - r.Ego.Speed) / 2
		if r.Lead.ID = before.Lead.ID; before.HasLead && math.Abs(before.Lead.Gap+opening*(r.Time-before.Time)-r.Lead.Gap) > jump {
			r.Lead.ID++
		}
	}
}

// number returns NaN for an empty cell, or a column that the file lacks.
func (t *traceReader) number(col int) float64 {
	if t.place[col] < 0 {
		return math.NaN()
	}
	v, err := t.Number(t.place[col])
	if t.fault == nil {
		t.fault = err
	}
	return v
}

func (t *traceReader) required(col int) float64 {
	v := t.number(col)
	t.check(math.Abs(v) <= maxTraceValue, col, "must be a number within ±1e12")
	return v
}

func (t *traceReader) check(ok bool, col int, rule string) {
	if !ok && t.fault == nil {
		t.fault = t.Errorf("%s is %.40q, but %s", t.Header[t.place[col]], t.Cell(t.place[col]), rule)
	}
}
