package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// screenful is the most rows, or cases with faults, that are printed unasked.
const screenful = 40

// printReport prints a table, the failures and a summary. Unless verbose, a long
// table has a row for each file, and the failures are cut short.
func printReport(r judge.Report, verbose bool) error {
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

	printFaults(r.Cases, verbose)
	printTotals(r)
	return nil
}

func printFaults(cases []judge.Outcome, verbose bool) {
	faulty := 0
	for i := range cases {
		o := &cases[i]
		isFaulty := !o.Passed || len(o.Worse) > 0
		if isFaulty {
			faulty++
		}
		hadContact := o.Impact != nil || o.SideContact != nil
		if isFaulty && (verbose || faulty <= screenful) || hadContact && (verbose || len(cases) <= screenful) {
			fmt.Fprintf(stdout, "\n%s: %s\n", o.Source, o.Name)
			printRemarks(o)
		}
	}
	if faulty > screenful && !verbose {
		fmt.Fprintf(stdout, "\n%d more cases have faults; --verbose lists them.\n", faulty-screenful)
	}
}

func printTotals(r judge.Report) {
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
	fmt.Fprintf(stdout, "\n%d passed, %d failed, %d skipped\n", r.Passed, r.Failed, r.Skipped)
	if unavoidable+touched > 0 {
		fmt.Fprintf(stdout, "Unavoidable collisions: %d. Side contacts: %d.\n", unavoidable, touched)
	}
	if cutShort > 0 {
		fmt.Fprintf(stdout, "Ended by their own stop trigger while an event was still due: %d. If the car was dropping back, --time-gap 0.8 plays more of them.\n", cutShort)
	}
	if b := r.Baseline; b != nil {
		fmt.Fprintf(stdout, "Against the baseline: %d of %d worse, %d new, %d not run\n", b.Worse, b.Compared, b.New, b.Missing)
	}
}

// reportRow sums up cases by the worst of each figure.
func reportRow(label string, cases []judge.Outcome) []string {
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
		gap.Text("%.2f m"), timeToCollision(ttc), fmt.Sprintf("%.2f m/s²", decel), fmt.Sprintf("%.2f m/s³", jerk),
	}
}

// printRemarks prints a case's faults, and any contact that is not one of them.
func printRemarks(o *judge.Outcome) {
	if o.Impact != nil && (o.Passed || o.Failures[0].Key != "collision") {
		fmt.Fprintln(stdout, "    allowed:", o.Impact)
	}
	if o.Contradicted != "" {
		fmt.Fprintf(stdout, "    the shield saw an assumption broken, and withdrew its guarantee: %s\n", o.Contradicted)
	}
	if o.SideContact != nil {
		fmt.Fprintf(stdout, "    a car alongside touched the ego at %.1f s, which is no collision\n", *o.SideContact)
	}
	if o.CutShort != "" {
		fmt.Fprintf(stdout, "    the file's stop trigger ended it before %s, which was due\n", o.CutShort)
	}
	for _, fault := range o.Faults() {
		fmt.Fprintln(stdout, "   ", fault)
	}
}
