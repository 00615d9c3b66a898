package judge

import (
	"bufio"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"strings"
)

// A Report is the outcome of a test.
type Report struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Baseline is set once the report is compared with one.
	Baseline *Comparison `json:"baseline,omitempty"`
	// Cases are those that were driven, in the order of their set.
	Cases []Outcome `json:"cases,omitempty"`
}

// A Comparison counts the cases of a report by how they stand to a baseline.
type Comparison struct {
	Compared int `json:"compared"`
	Worse    int `json:"worse"`
	// New cases are not in the baseline; NewFailed of them fail.
	New       int `json:"new"`
	NewFailed int `json:"new_failed"`
	// Missing cases are only in the baseline.
	Missing int `json:"missing"`
}

// BySource yields the cases of one file after another.
func (r Report) BySource() iter.Seq[[]Outcome] {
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
func (r Report) WriteJSON(w io.Writer) error {
	cases := r.Cases
	r.Cases = nil
	head, err := json.Marshal(r)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `%s,"cases":[`, head[:len(head)-1])
	separator := ""
	for i := range cases {
		line, err := json.Marshal(&cases[i])
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s", separator, line)
		separator = ","
	}
	fmt.Fprint(out, "\n]}\n")
	return out.Flush()
}

// The layout of JUnit XML, as Jenkins and GitLab read it.
type (
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
	}
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Errors int        `xml:"errors,attr"`
		Cases  junitCases `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Failure *junitFailure `xml:"failure"`
	}
	junitFailure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// junitCases are worded one at a time, as they are written.
type junitCases []Outcome

func (cases junitCases) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	for i := range cases {
		c := junitCase{Name: cases[i].Name, Class: cases[i].Source}
		if faults := cases[i].Faults(); len(faults) > 0 {
			c.Failure = &junitFailure{Message: faults[0], Text: strings.Join(faults, "\n")}
		}
		if err := encoder.EncodeElement(c, start); err != nil {
			return err
		}
	}
	return nil
}

// Faults returns the case's failures, followed by what has worsened.
func (o *Outcome) Faults() []string {
	var faults []string
	for _, f := range o.Failures {
		faults = append(faults, f.String())
	}
	for _, text := range o.Worse {
		faults = append(faults, "worse than the baseline: "+text)
	}
	return faults
}

// WriteJUnit writes the report as JUnit XML, with a test suite for each file. A
// case that has worsened since the baseline counts as failed.
func (r Report) WriteJUnit(w io.Writer) error {
	all := junitReport{Name: "headway"}
	for cases := range r.BySource() {
		suite := junitSuite{Name: cases[0].Source, junitCounts: junitCounts{Tests: len(cases)}, Cases: cases}
		for i := range cases {
			suite.Failures += min(1, len(cases[i].Failures)+len(cases[i].Worse))
		}
		all.Tests, all.Failures = all.Tests+suite.Tests, all.Failures+suite.Failures
		all.Suites = append(all.Suites, suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	return encoder.Encode(all)
}
