package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/baseline"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/report"
)

type testCmd struct {
	Scenarios     []string        `arg:"" optional:"" sep:"none" help:"Suites, built-in names, directories or files (default: every built-in suite)."`
	Filter        string          `once:"it takes one text" help:"Test only the cases whose name or file holds this text." placeholder:"TEXT"`
	Verbose       bool            `short:"v" help:"List every case and every failure, however many."`
	JUnit         string          `writes:"xml" name:"junit" help:"Write the result as JUnit XML." placeholder:"FILE"`
	Report        string          `writes:"html,htm" help:"Write the result as a web page, with a plot of each case." placeholder:"FILE.html"`
	Traces        string          `into:"" help:"Write each case's trace into this directory." placeholder:"DIR"`
	TraceSeen     bool            `needs:"traces" help:"Add what the controller saw to the traces."`
	Baseline      string          `help:"Also fail if anything is worse than in this earlier --json result." placeholder:"FILE.json"`
	Tolerance     scenarios.Share `needs:"baseline" default:"0.05" help:"Share by which a figure may be worse than the baseline's (default: ${default})." placeholder:"SHARE"`
	KnownFailures bool            `needs:"baseline" help:"Exit with 0 despite failures that the baseline has too."`
	cli.FileFlags
	cli.DriveFlags
	jsonFlag
}

func (c *testCmd) Validate() error { return check.Range("--tolerance", c.Tolerance, 0, 100) }

func (c *testCmd) Run(ctx context.Context) error {
	setup, err := c.Setup()
	if err != nil {
		return err
	}
	setup.KeepSeen = c.TraceSeen
	names, set, err := c.cases()
	if err != nil {
		return err
	}
	var before *baseline.Baseline
	if c.Baseline != "" {
		if before, err = baseline.Read(c.Baseline); err != nil {
			return err
		}
	}

	runner, traces := setup.Runner(), traceDir{path: c.Traces}
	if c.Traces != "" {
		runner.Trace = func(o judge.Outcome, trace sim.Trace) error { return traces.save(traceName(o, set.Len), trace) }
	}
	var album report.Album
	if c.Report != "" {
		alsoShow(&runner, album.Add)
	}
	result, err := runner.Test(ctx, set)
	if err != nil {
		return err
	}
	if err := traces.dropSuperseded(); err != nil {
		return err
	}
	result.Controller, result.Sensors, result.Features, result.Signals = c.Controller, c.Sensors, string(setup.AgentFeatures()), c.Signals
	result.SetSpeed, result.TimeGap = float64(*cmp.Or(c.SetSpeed, new(scenarios.Speed))), float64(*cmp.Or(c.TimeGap, new(scenarios.Seconds)))
	if before != nil {
		test := baseline.Test{Runner: runner, Set: set, Names: names, Filter: c.Filter, Tolerance: float64(c.Tolerance), KnownFailures: c.KnownFailures}
		if err := before.Compare(ctx, &result, test); err != nil {
			return fmt.Errorf("%s: %w", c.Baseline, err)
		}
	}

	if err := cmp.Or(c.write(&result, &album), result.Refused.Err()); err != nil {
		return err
	}
	if result.Fails() {
		return errFailed
	}
	return nil
}

func (c *testCmd) write(result *judge.Report, album *report.Album) error {
	if c.JUnit != "" {
		if err := atomicfile.Write(c.JUnit, result.WriteJUnit); err != nil {
			return err
		}
	}
	if c.Report != "" {
		if err := report.Test(result, album).Save(c.Report); err != nil {
			return err
		}
	}
	if c.JSON {
		printedJSON = true
		return result.WriteJSON(stdout)
	}
	return printReport(result, c.Verbose)
}

// cases returns the cases to test, with the names that stand for them.
func (c *testCmd) cases() (names []string, set scenarios.Set, err error) {
	if names = c.Scenarios; len(names) > 0 {
		set, err = c.OpenReadable(names...)
	} else {
		names = scenarios.Suites()
		set, err = c.BuiltIn(names...)
	}
	if err == nil && c.Filter != "" {
		set, err = set.Where(c.Filter)
	}
	return names, set, err
}

var notInFileNames = regexp.MustCompile(`(?:[^\pL\pM\pN]\pM*)+`) // a mark goes with the character before it

// traceName is a file name, such as 07-slow-target.csv, that sorts in the cases' order.
func traceName(o judge.Outcome, cases int) string {
	const longest = 240 // bytes, which leaves room for the rest within the usual 255
	words := fmt.Sprintf("%.80s", strings.Trim(notInFileNames.ReplaceAllString(strings.ToLower(o.Name), "-"), "-"))
	words = strings.ToValidUTF8(words[:min(len(words), longest)], "")
	return strings.TrimSuffix(fmt.Sprintf("%0*d-%s", len(fmt.Sprint(cases)), o.Index+1, words), "-") + ".csv"
}
