package baseline

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// A Baseline is an earlier report, by the names of its cases. Cases that share a
// name are kept in their order.
type Baseline map[string][]record

// A record is what is compared of one case.
type record struct {
	failed    []string // the keys of its failures
	collision bool
	figures   [len(watched)]float64
}

// watched are the figures that can worsen. A change within the floor is of no
// account to a passenger, and neither is one beyond the ceiling.
var watched = [...]struct {
	noun, unit     string
	worse          float64 // 1 if more is worse, and -1 if less
	floor, ceiling float64
	of             func(*sim.Result) float64
}{
	{"least gap", "m", -1, 0.1, 200, func(r *sim.Result) float64 { return float64(r.MinGap) }},
	{"least time to collision", "s", -1, 0.1, 10, func(r *sim.Result) float64 { return float64(r.MinTTC) }},
	{"greatest deceleration", "m/s²", 1, 0.1, math.Inf(1), func(r *sim.Result) float64 { return r.MaxDecel }},
	{"RMS acceleration", "m/s²", 1, 0.02, math.Inf(1), func(r *sim.Result) float64 { return r.RMSAccel }},
	{"RMS jerk", "m/s³", 1, 0.02, math.Inf(1), func(r *sim.Result) float64 { return r.RMSJerk }},
	{"time in emergency", "s", 1, 0.15, math.Inf(1), func(r *sim.Result) float64 { return r.Emergency }},
}

func newRecord(result *sim.Result, failed []string) record {
	r := record{failed: failed, collision: result.Collision}
	for i, w := range watched {
		if r.figures[i] = w.of(result); !(r.figures[i] < w.ceiling) { // or there was nothing to measure
			r.figures[i] = w.ceiling
		}
	}
	return r
}

// Read reads what [judge.Report.WriteJSON] wrote.
func Read(path string) (Baseline, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// PowerShell redirects to UTF-16.
	decoder := json.NewDecoder(transform.NewReader(f, unicode.BOMOverride(transform.Nop)))
	b := Baseline{}
	if err = b.read(decoder); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is empty or cut short")
	} else if err == nil && len(b) == 0 {
		err = errors.New("it has no cases")
	}
	if err != nil {
		return nil, fmt.Errorf(`%s is not a result of "headway test --json": %w`, path, err)
	}
	return b, nil
}

// read takes one case at a time, since a report can be far larger than its records.
func (b Baseline) read(decoder *json.Decoder) error {
	if err := nextIs(decoder, '{'); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if key == "cases" {
			err = b.readCases(decoder)
		} else if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	return nextIs(decoder, '}')
}

func (b Baseline) readCases(decoder *json.Decoder) error {
	if err := nextIs(decoder, '['); err != nil {
		return err
	}
	for decoder.More() {
		var c struct {
			Name     string   `json:"name"`
			Failures []string `json:"failures"`
			sim.Result
		}
		if err := decoder.Decode(&c); err != nil {
			return err
		}
		for i, text := range c.Failures {
			key, _, _ := strings.Cut(text, ":")
			c.Failures[i] = strings.Clone(key)
		}
		b[c.Name] = append(b[c.Name], newRecord(&c.Result, c.Failures))
	}
	return nextIs(decoder, ']')
}

func nextIs(decoder *json.Decoder, want json.Delim) error {
	got, err := decoder.Token()
	if err == nil && got != want {
		err = fmt.Errorf("found %v in place of %v", got, want)
	}
	return err
}

// Compare notes, in each case, what has worsened since the baseline: a new
// failure or collision, or a figure by more than the tolerance, a share of its
// old value. To have no case in common is an error.
func (b Baseline) Compare(r *judge.Report, tolerance float64) error {
	var sum judge.Comparison
	seen := make(map[string]int, len(r.Cases))
	for i := range r.Cases {
		o := &r.Cases[i]
		if records := b[o.Name]; seen[o.Name] < len(records) {
			o.Worse = worseThan(o, &records[seen[o.Name]], tolerance)
			seen[o.Name]++
			sum.Compared++
			sum.Worse += min(1, len(o.Worse))
		} else {
			sum.New++
			sum.NewFailed += min(1, len(o.Failures))
		}
	}
	for name, records := range b {
		sum.Missing += len(records) - seen[name]
	}
	if sum.Compared == 0 {
		return errors.New("the baseline has none of these cases")
	}
	r.Baseline = &sum
	return nil
}

func worseThan(o *judge.Outcome, old *record, tolerance float64) []string {
	var worse []string
	if o.Collision && !old.collision {
		worse = append(worse, "it now collides")
	}
	for _, f := range o.Failures {
		text := "it now fails " + f.Key
		if !slices.Contains(old.failed, f.Key) && !slices.Contains(worse, text) && (f.Key != "collision" || old.collision) {
			worse = append(worse, text)
		}
	}
	if o.Collision != old.collision { // one episode was cut short, so their figures do not compare
		return worse
	}
	now := newRecord(&o.Result, nil)
	for i, w := range watched {
		was, is := old.figures[i], now.figures[i]
		if w.worse*(is-was) > max(w.floor, tolerance*math.Abs(was)) {
			from := "from"
			if was == w.ceiling {
				from = "from over"
			}
			worse = append(worse, fmt.Sprintf("%s went %s %.2f to %.2f %s", w.noun, from, was, is, w.unit))
		}
	}
	return worse
}
