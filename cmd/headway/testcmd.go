package main

import (
	"context"
	"fmt"
	"path/filepath"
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
	Scenarios     []string `arg:"" optional:"" sep:"none" help:"Suites, built-in names, directories or files (default: every built-in suite)."`
	Filter        string   `help:"Test only the cases whose name or file holds this text." placeholder:"TEXT"`
	Verbose       bool     `short:"v" help:"List every case and every failure, however many."`
	JUnit         string   `writes:"xml" name:"junit" help:"Write the result as JUnit XML." placeholder:"FILE"`
	Report        string   `writes:"html,htm" help:"Write the result as a web page, with a plot of each case." placeholder:"FILE.html"`
	Traces        string   `into:"" help:"Write each case's trace into this directory." placeholder:"DIR"`
	Baseline      string   `help:"Also fail if anything is worse than in this earlier --json result." placeholder:"FILE.json"`
	Tolerance     float64  `needs:"baseline" default:"0.05" help:"Share by which a figure may be worse than the baseline's (default: ${default})." placeholder:"SHARE"`
	KnownFailures bool     `needs:"baseline" help:"Exit with 0 despite failures that the baseline has too."`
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
	set, err := c.cases()
	if err != nil {
		return err
	}
	var before baseline.Baseline
	if c.Baseline != "" {
		if before, err = baseline.Read(c.Baseline); err != nil {
			return err
		}
	}

	runner := setup.Runner()
	if c.Traces != "" {
		runner.Trace = func(o judge.Outcome, trace sim.Trace) error {
			return atomicfile.Write(filepath.Join(c.Traces, traceName(o, set.Len)), trace.WriteCSV)
		}
	}
	var album report.Album
	if c.Report != "" {
		alsoShow(&runner, album.Add)
	}
	result, err := runner.Test(ctx, set)
	if err != nil {
		return err
	}
	if before != nil {
		if err := before.Compare(&result, c.Tolerance); err != nil {
			return fmt.Errorf("%s: %w", c.Baseline, err)
		}
	}

	if c.JUnit != "" {
		if err := atomicfile.Write(c.JUnit, result.WriteJUnit); err != nil {
			return err
		}
	}
	if c.Report != "" {
		if err := report.Test(c.Controller, result, &album).Save(c.Report); err != nil {
			return err
		}
	}
	if c.JSON {
		err = result.WriteJSON(stdout)
	} else {
		err = printReport(result, c.Verbose)
	}
	if err == nil && c.fails(result) {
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

func (c *testCmd) fails(r judge.Report) bool {
	if b := r.Baseline; b != nil && b.Worse+b.NewFailed > 0 {
		return true
	}
	return r.Failed > 0 && !c.KnownFailures
}

var notInFileNames = regexp.MustCompile(`[^a-z0-9]+`)

// traceName is a file name, such as 07-slow-target.csv, that sorts in the cases' order.
func traceName(o judge.Outcome, cases int) string {
	words := notInFileNames.ReplaceAllString(strings.ToLower(o.Name), "-")
	return strings.TrimSuffix(fmt.Sprintf("%0*d-%.80s", len(fmt.Sprint(cases)), o.Index+1, strings.Trim(words, "-")), "-") + ".csv"
}
