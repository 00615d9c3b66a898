package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// screenful is the most rows, or cases with faults, that are printed unasked.
const screenful = 40

// printReport prints a table, the failures and a summary. Unless verbose, a long
// table has a row for each file, and the failures are cut short.
func printReport(r *judge.Report, verbose bool) error {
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

	printFaults(r, verbose)
	printTotals(r)
	return nil
}

// printFaults prints regressions, then other failures, and then what else there is to say.
func printFaults(r *judge.Report, verbose bool) {
	listed := 0
	list := func(source, name string) bool {
		if listed++; !verbose && listed > screenful {
			return false
		}
		fmt.Fprintf(stdout, "\n%s: %s\n", cli.Plain(source), cli.Plain(name))
		return true
	}
	cases := r.ByVerdict()
	worse, _ := slices.BinarySearchFunc(cases, judge.Failed, func(o *judge.Outcome, v judge.Verdict) int { return int(o.Verdict() - v) })
	printCases := func(cases []*judge.Outcome) {
		for _, o := range cases {
			hadContact := o.Impact != nil || o.SideContact != nil
			if (o.Verdict() != judge.Passed || hadContact && (verbose || len(r.Cases) <= screenful)) && list(o.Source, o.Name) {
				printRemarks(o)
			}
		}
	}
	printCases(cases[:worse])
	for _, c := range r.Lost() {
		if list(c.Source, c.Name) {
			fmt.Fprintln(stdout, "   ", c.Fault())
		}
	}
	printCases(cases[worse:])
	if listed > screenful && !verbose {
		fmt.Fprintf(stdout, "\n%d more cases did not pass, or got worse; --verbose lists them.\n", listed-screenful)
	}
}

func printTotals(r *judge.Report) {
	unavoidable, touched, cutShort := 0, 0, 0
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
	}
	fmt.Fprintf(stdout, "\n%d passed, %d failed, %d skipped", r.Passed, r.Failed, r.Skipped)
	if r.OutOfReach > 0 {
		fmt.Fprintf(stdout, ", %d out of this car's reach", r.OutOfReach)
	}
	if len(r.Refused) > 0 {
		fmt.Fprintf(stdout, ", %d refused", len(r.Refused))
	}
	fmt.Fprintln(stdout)
	if unavoidable+touched > 0 {
		fmt.Fprintf(stdout, "Unavoidable collisions: %d. Side contacts: %d.\n", unavoidable, touched)
	}
	if cutShort > 0 {
		fmt.Fprintf(stdout, "Ended by their own stop trigger while an event was still due: %d. If the car was dropping back, --time-gap 0.8 plays more of them.\n", cutShort)
	}
	if b := r.Baseline; b != nil {
		fmt.Fprintf(stdout, "Against the baseline: %d of %d worse, %d new, %d not run\n", b.Worse, b.Compared, b.New, b.Missing)
		if len(b.Mismatches) > 0 {
			fmt.Fprintf(stdout, "The baseline was made under other conditions: %s.\n", cli.Plain(strings.Join(b.Mismatches, "; ")))
		}
	}
}

var verdictMarks = [...]string{
	judge.Worse: "WORSE", judge.Failed: "FAIL", judge.KnownFailure: "known", judge.OutOfReach: "n/a", judge.Passed: "ok",
}

// reportRow sums up cases by the worst of each figure.
func reportRow(label string, cases []judge.Outcome) []string {
	gap, ttc := sim.Measure(math.Inf(1)), sim.Measure(math.Inf(1))
	var decel, jerk float64
	verdict, passed := judge.Passed, 0
	for i := range cases {
		o := &cases[i]
		gap, ttc, decel, jerk = min(gap, o.MinGap), min(ttc, o.MinTTC), max(decel, o.MaxDecel), max(jerk, o.RMSJerk)
		if verdict = min(verdict, o.Verdict()); o.Passed {
			passed++
		}
	}
	return []string{
		verdictMarks[verdict], label, fmt.Sprintf("%d/%d", passed, len(cases)),
		gap.Text("%.2f m"), timeToCollision(ttc), fmt.Sprintf("%.2f m/s²", decel), fmt.Sprintf("%.2f m/s³", jerk),
	}
}

// printRemarks prints a case's faults, and what else there is to say of it.
func printRemarks(o *judge.Outcome) {
	for _, line := range append(o.Faults(), o.Remarks()...) {
		fmt.Fprintln(stdout, "   ", cli.Plain(line))
	}
}
