package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/cli"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

type testCmd struct {
	Scenarios     []string `arg:"" optional:"" sep:"none" help:"Suites, built-in names, directories or files (default: every built-in suite)."`
	Filter        string   `help:"Test only the cases whose name or file holds this text." placeholder:"TEXT"`
	Verbose       bool     `short:"v" help:"List every case and every failure, however many."`
	JUnit         string   `name:"junit" help:"Write the result as JUnit XML." placeholder:"FILE"`
	Report        string   `help:"Write the result as a web page, with a plot of each case." placeholder:"FILE.html"`
	Traces        string   `help:"Write each case's trace into this directory." placeholder:"DIR"`
	Baseline      string   `help:"Also fail if anything is worse than in this earlier --json result." placeholder:"FILE.json"`
	Tolerance     float64  `default:"0.05" help:"Share by which a figure may be worse than the baseline's (default: ${default})." placeholder:"SHARE"`
	KnownFailures bool     `help:"Exit with 0 despite failures that the baseline has too."`
	cli.FileFlags
	cli.DriveFlags
	jsonFlag
}

func (c *testCmd) Validate() error {
	if c.KnownFailures && c.Baseline == "" {
		return errors.New("--known-failures needs --baseline")
	}
	inputs := append([]string{c.Baseline}, c.Scenarios...)
	return cmp.Or(spare("--junit", c.JUnit, inputs...), spare("--report", c.Report, inputs...), check.Range("--tolerance", c.Tolerance, 0, 100))
}

func (c *testCmd) Run(ctx context.Context) error {
	setup, err := c.Setup()
	if err != nil {
		return err
	}
	set, err := c.cases()
	if err != nil {
		return err
	}
	var baseline scenarios.Baseline
	if c.Baseline != "" {
		if baseline, err = scenarios.ReadBaseline(c.Baseline); err != nil {
			return err
		}
	}

	runner := setup.Runner()
	if c.Traces != "" {
		runner.Trace = func(o scenarios.Outcome, trace sim.Trace) error {
			return atomicfile.Write(filepath.Join(c.Traces, traceName(o, set.Len)), trace.WriteCSV)
		}
	}
	album := c.album(&runner)
	report, err := runner.Test(ctx, set)
	if err != nil {
		return err
	}
	if baseline != nil {
		if err := report.Compare(baseline, c.Tolerance); err != nil {
			return fmt.Errorf("%s: %w", c.Baseline, err)
		}
	}

	if c.JUnit != "" {
		if err := atomicfile.Write(c.JUnit, report.WriteJUnit); err != nil {
			return err
		}
	}
	if err := c.illustrate(report, album); err != nil {
		return err
	}
	if c.JSON {
		err = report.WriteJSON(os.Stdout)
	} else {
		err = printReport(report, c.Verbose)
	}
	if err == nil && c.fails(report) {
		return errFailed
	}
	return err
}

func (c *testCmd) cases() (set scenarios.Set, err error) {
	if len(c.Scenarios) > 0 {
		set, err = c.Open(c.Scenarios...)
	} else {
		set, err = scenarios.BuiltIn(scenarios.Suites()...)
	}
	if err != nil || c.Filter == "" {
		return set, err
	}
	return set.Where(c.Filter)
}

func (c *testCmd) fails(r scenarios.Report) bool {
	if b := r.Baseline; b != nil && b.Worse+b.NewFailed > 0 {
		return true
	}
	return r.Failed > 0 && !c.KnownFailures
}

var notInFileNames = regexp.MustCompile(`[^a-z0-9]+`)

// traceName is a file name, such as 07-slow-target.csv, that sorts in the cases' order.
func traceName(o scenarios.Outcome, cases int) string {
	words := notInFileNames.ReplaceAllString(strings.ToLower(o.Name), "-")
	return strings.TrimSuffix(fmt.Sprintf("%0*d-%.80s", len(fmt.Sprint(cases)), o.Index+1, strings.Trim(words, "-")), "-") + ".csv"
}

// printReport prints a table, the failures and a summary. Unless verbose, a long
// table has a row for each file, and the failures are cut short.
func printReport(r scenarios.Report, verbose bool) error {
	const screenful = 40
	rows := [][]string{{"", "scenario", "passed", "least gap", "least TTC", "most braking", "RMS jerk"}}
	for cases := range r.BySource() {
		if len(r.Cases) > screenful && !verbose {
			rows = append(rows, reportRow(cases[0].Source, cases))
			continue
		}
		for one := range slices.Chunk(cases, 1) {
			rows = append(rows, reportRow(one[0].Name, one))
		}
	}
	if err := printTable(rows); err != nil {
		return err
	}

	faulty, unavoidable, touched, cutShort := 0, 0, 0, 0
	for i := range r.Cases {
		o := &r.Cases[i]
		if o.Impact != nil && o.Impact.Unavoidable {
			unavoidable++
		}
		if o.SideContact != nil {
			touched++
		}
		if o.CutShort != "" {
			cutShort++
		}
		isFaulty := !o.Passed || len(o.Worse) > 0
		if isFaulty {
			faulty++
		}
		hadContact := o.Impact != nil || o.SideContact != nil
		if isFaulty && (verbose || faulty <= screenful) || hadContact && (verbose || len(r.Cases) <= screenful) {
			fmt.Printf("\n%s: %s\n", o.Source, o.Name)
			printRemarks(o)
		}
	}
	if faulty > screenful && !verbose {
		fmt.Printf("\n%d more cases have faults; --verbose lists them.\n", faulty-screenful)
	}

	fmt.Printf("\n%d passed, %d failed, %d skipped\n", r.Passed, r.Failed, r.Skipped)
	if unavoidable+touched > 0 {
		fmt.Printf("Unavoidable collisions: %d. Side contacts: %d.\n", unavoidable, touched)
	}
	if cutShort > 0 {
		fmt.Printf("Ended by their own stop trigger while an event was still due: %d. If the car was dropping back, --time-gap 0.8 plays more of them.\n", cutShort)
	}
	if b := r.Baseline; b != nil {
		fmt.Printf("Against the baseline: %d of %d worse, %d new, %d not run\n", b.Worse, b.Compared, b.New, b.Missing)
	}
	return nil
}

// reportRow sums up cases by the worst of each figure.
func reportRow(label string, cases []scenarios.Outcome) []string {
	gap, ttc := sim.Measure(math.Inf(1)), sim.Measure(math.Inf(1))
	var decel, jerk float64
	verdict, passed := "ok", 0
	for i := range cases {
		o := &cases[i]
		gap, ttc, decel, jerk = min(gap, o.MinGap), min(ttc, o.MinTTC), max(decel, o.MaxDecel), max(jerk, o.RMSJerk)
		if len(o.Worse) > 0 {
			verdict = "WORSE"
		}
		if o.Passed {
			passed++
		}
	}
	if passed < len(cases) {
		verdict = "FAIL"
	}
	return []string{
		verdict, label, fmt.Sprintf("%d/%d", passed, len(cases)),
		figure("%.2f m", gap), timeToCollision(ttc), fmt.Sprintf("%.2f m/s²", decel), fmt.Sprintf("%.2f m/s³", jerk),
	}
}

// timeToCollision leaves out the digits of a time too long to mean anything.
func timeToCollision(ttc sim.Measure) string {
	if ttc.Exists() && ttc > 99 {
		return "> 99 s"
	}
	return figure("%.1f s", ttc)
}
