package judge

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// The layout of JUnit XML, as Jenkins and GitLab read it.
type (
	junitReport struct {
		XMLName  xml.Name     `xml:"testsuites"`
		Name     string       `xml:"name,attr"`
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Errors   int          `xml:"errors,attr,omitempty"`
		Suites   []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name       string          `xml:"name,attr"`
		Tests      int             `xml:"tests,attr"`
		Failures   int             `xml:"failures,attr"`
		Errors     int             `xml:"errors,attr"`
		Skipped    int             `xml:"skipped,attr"`
		Properties []junitProperty `xml:"properties>property"`
		Cases      junitCases      `xml:"testcase"`
	}
	junitProperty struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Skipped *junitMessage `xml:"skipped"`
		Error   *junitMessage `xml:"error"`
		Failure *junitMessage `xml:"failure"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitMessage struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// junitCases are worded one at a time, as they are written.
type junitCases iter.Seq[junitCase]

func (cases junitCases) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	for c := range cases {
		if err := encoder.EncodeElement(c, start); err != nil {
			return err
		}
	}
	return nil
}

func newJUnitCase(o *Outcome) junitCase {
	c := junitCase{Name: o.Name, Class: o.Source, Output: strings.Join(o.Remarks(), "\n")}
	switch faults := o.Faults(); o.Verdict() {
	case Worse, Failed:
		c.Failure = &junitMessage{faults[0], strings.Join(faults, "\n")}
	case KnownFailure:
		c.Skipped = &junitMessage{"known failure: " + faults[0], strings.Join(faults, "\n")}
	case OutOfReach:
		c.Skipped = &junitMessage{Message: "out of reach: " + o.OutOfReach}
	case Passed:
	}
	return c
}

func (r *junitReport) add(name string, properties []junitProperty, cases iter.Seq[junitCase]) {
	suite := junitSuite{Name: name, Properties: properties, Cases: junitCases(cases)}
	for c := range cases {
		switch suite.Tests++; {
		case c.Failure != nil:
			suite.Failures++
		case c.Error != nil:
			suite.Errors++
		case c.Skipped != nil:
			suite.Skipped++
		}
	}
	if suite.Tests > 0 {
		r.Tests, r.Failures, r.Errors = r.Tests+suite.Tests, r.Failures+suite.Failures, r.Errors+suite.Errors
		r.Suites = append(r.Suites, suite)
	}
}

// WriteJUnit writes the report as JUnit XML, with a test suite for each file. Known
// failures and cases out of reach are skipped, and what was refused is an error.
func (r *Report) WriteJUnit(w io.Writer) error {
	settings, err := json.Marshal(r.Settings)
	if err != nil {
		return err
	}
	properties := []junitProperty{{"controller", r.Controller}, {"seed", fmt.Sprint(r.Seed)}, {"settings", string(settings)}}

	var refused, lost []junitCase
	for _, refusal := range r.Refused {
		refused = append(refused, junitCase{Name: refusal.Source, Class: refusal.Source, Error: &junitMessage{Message: refusal.Error()}})
	}
	for _, c := range r.Lost() {
		lost = append(lost, junitCase{Name: c.Name, Class: c.Source, Failure: &junitMessage{Message: c.Fault()}})
	}
	all := junitReport{Name: "headway"}
	all.add("refused", properties, slices.Values(refused))
	all.add("not run", properties, slices.Values(lost))
	for cases := range r.BySource() {
		all.add(cases[0].Source, properties, func(yield func(junitCase) bool) {
			for i := 0; i < len(cases) && yield(newJUnitCase(&cases[i])); {
				i++
			}
		})
	}

	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	return encoder.Encode(all)
}
