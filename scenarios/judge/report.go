package judge

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// A Report is the outcome of a test.
type Report struct {
	Passed     int `json:"passed"`
	Failed     int `json:"failed"`
	Skipped    int `json:"skipped"`
	OutOfReach int `json:"out_of_reach"`
	Conditions
	// Refused are the files and cases that could not be read, played or checked.
	Refused scenarios.Refusals `json:"refused,omitempty"`
	// Baseline is set once the report is compared with one.
	Baseline *Comparison `json:"baseline,omitempty"`
	// Cases are those that were driven, in the order of their set.
	Cases []Outcome `json:"cases,omitempty"`
}

// Conditions are what a result depends on, apart from its cases. A [Runner] knows the
// seed and the settings, and leaves the rest to its caller.
type Conditions struct {
	Controller string     `json:"controller"`
	Seed       uint64     `json:"seed"`
	Settings   sim.Config `json:"settings"`
	// Sensors, Features and Signals say what the controller was shown, as their flags do.
	Sensors  string `json:"sensors"`
	Features string `json:"features"`
	Signals  string `json:"signals"`
	// SetSpeed and TimeGap replaced those of the cases, unless they are 0.
	SetSpeed float64 `json:"set_speed_mps"`
	TimeGap  float64 `json:"time_gap_s"`
}

// A Comparison counts the cases of a report by how they stand to a baseline.
type Comparison struct {
	// Compared and Worse include the lost cases.
	Compared int `json:"compared"`
	Worse    int `json:"worse"`
	// New cases are not in the baseline; NewFailed of them fail.
	New       int `json:"new"`
	NewFailed int `json:"new_failed"`
	// Missing cases are only in the baseline. Lost are those of them that the test was asked for.
	Missing int        `json:"missing"`
	Lost    []LostCase `json:"lost,omitempty"`
	// Mismatches name the conditions that differ from the baseline's.
	Mismatches []string `json:"mismatches,omitempty"`
}

// A LostCase is one of a baseline that should have been run again, and was not.
type LostCase struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

// Fault words the loss, as [Outcome.Faults] does any other change for the worse.
func (LostCase) Fault() string { return "worse than the baseline: it was not run" }

func (r *Report) count() {
	for i := range r.Cases {
		switch r.Cases[i].Verdict() {
		case Passed:
			r.Passed++
		case OutOfReach:
			r.OutOfReach++
		default:
			r.Failed++
		}
	}
}

// Lost returns the cases of the baseline, if any, that should have been run.
func (r *Report) Lost() []LostCase {
	if r.Baseline == nil {
		return nil
	}
	return r.Baseline.Lost
}

// Fails says whether a case fails the test.
func (r *Report) Fails() bool {
	return len(r.Lost()) > 0 || slices.ContainsFunc(r.Cases, func(o Outcome) bool { return o.Verdict().Fails() })
}

// ByVerdict returns the cases, regressions first and passes last.
func (r *Report) ByVerdict() []*Outcome {
	cases := make([]*Outcome, len(r.Cases))
	for i := range cases {
		cases[i] = &r.Cases[i]
	}
	slices.SortStableFunc(cases, func(a, b *Outcome) int { return cmp.Compare(a.Verdict(), b.Verdict()) })
	return cases
}

// BySource yields the cases of one file after another.
func (r *Report) BySource() iter.Seq[[]Outcome] {
	return func(yield func([]Outcome) bool) {
		for rest := r.Cases; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].Source == rest[0].Source {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// WriteJSON writes the report as one object, a case to a line. It holds no more
// than one case's text at a time.
func (r *Report) WriteJSON(w io.Writer) error {
	summary := *r
	summary.Cases = nil
	head, err := json.Marshal(&summary)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `%s,"cases":[`, head[:len(head)-1])
	separator := ""
	for i := range r.Cases {
		c := struct {
			*Outcome
			Misses []float64 `json:"misses,omitempty"` // one for each failure
		}{Outcome: &r.Cases[i]}
		for _, f := range c.Failures {
			c.Misses = append(c.Misses, f.Miss)
		}
		line, err := json.Marshal(&c)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s", separator, line)
		separator = ","
	}
	fmt.Fprint(out, "\n]}\n")
	return out.Flush()
}
