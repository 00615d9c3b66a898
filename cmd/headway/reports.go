package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/headway/headway/internal/compare"
	"github.com/headway/headway/internal/rundir"
	"github.com/headway/headway/internal/sweep"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
	"github.com/headway/headway/viz/report"
)

// tradeoffFlag is embedded by the commands that set controllers against each other.
type tradeoffFlag struct {
	Plot plotFile `help:"Plot comfort against tracking, as PNG, SVG or PDF." placeholder:"FILE"`
}

const tradeoffTitle = "Comfort against tracking"

// illustrate writes the plot and the report that the flags ask for.
func (c *compareCmd) illustrate(entries []compare.Entry) error {
	page := report.Page{Title: "Comparison", Subtitle: fmt.Sprintf("%d controllers, on the same %d episodes", len(entries), entries[0].Episodes)}
	var contenders []plots.Contender
	for _, e := range entries {
		contenders = append(contenders, plots.Contender{Name: e.Name, Scores: []sim.Score{e.Score}})
		page.Facts = append(page.Facts, report.Count("Collisions of "+e.Name, e.Collisions))
	}
	tradeoff := func() plots.Figure { return plots.Tradeoff("", contenders...) }
	if err := c.Plot.save(tradeoff); err != nil || c.Report == "" {
		return err
	}
	means, differences := comparisonTables(entries)
	page.Sections = []report.Section{
		{Title: tradeoffTitle, Text: report.ScoresExplained, Plot: report.Draw(tradeoff())},
		{Title: "Means", Text: "With 95% confidence intervals.", Table: means},
		{Title: "Differences", Text: "Pairing cancels the luck of the traffic. * marks a difference whose interval leaves out 0.", Table: differences},
	}
	return page.Save(c.Report)
}

// illustrate writes the sweep's report, and the plot if a flag asks for it.
func (c *sweepCmd) illustrate(r *sweep.Results) error {
	var contenders []plots.Contender
	var variants []plots.Variant
	var leftOut []string
	collisions := 0
	for _, row := range r.Variants {
		contender, variant := plots.Contender{Name: row.Name}, plots.Variant{Name: row.Name}
		for _, run := range row.Runs {
			if run.Summary == nil {
				leftOut = append(leftOut, fmt.Sprintf("%s, seed %d: %s", row.Name, run.Seed, run.Error))
				continue
			}
			stages, err := rundir.ReadStages(run.Dir)
			if err != nil {
				return err
			}
			contender.Scores, variant.Runs = append(contender.Scores, run.Summary.Eval), append(variant.Runs, stages)
			collisions += run.Summary.TrainingCollisions
		}
		contenders, variants = append(contenders, contender), append(variants, variant)
	}

	const spread = "The mean over seeds, in a band from the least to the greatest."
	tradeoff := func() plots.Figure { return plots.Tradeoff("", contenders...) }
	page := report.Page{
		Title: "Sweep: " + r.Name, Subtitle: "Runs in " + r.Dir,
		Facts: []report.Fact{
			{Label: "Variants", Value: fmt.Sprint(len(r.Variants))}, {Label: "Finished runs", Value: fmt.Sprint(r.Finished)},
			report.Count("Unfinished runs", r.Failed), report.Count("Collisions in training", collisions),
		},
		Sections: []report.Section{
			{Title: "Scores", Text: "Means over seeds, ± their 95% confidence intervals. " + report.ScoresExplained, Table: sweepTable(r)},
			{Title: tradeoffTitle, Text: "One mark for each seed.", Plot: report.Draw(tradeoff())},
			{Title: "Learning, by experience", Text: spread, Plot: report.Draw(plots.Learning("", plots.EnvSteps, variants...))},
			{Title: "Learning, by time", Text: spread, Plot: report.Draw(plots.Learning("", plots.Seconds, variants...))},
		},
	}
	if len(leftOut) > 0 {
		page.Sections = append(page.Sections, report.Section{Title: "Left out", Points: leftOut})
	}
	return errors.Join(page.Save(filepath.Join(r.Dir, rundir.ReportFile)), c.Plot.save(tradeoff))
}

// album has the runner plot its cases, too, if there is to be a report.
func (c *testCmd) album(runner *scenarios.Runner) *report.Album {
	album := new(report.Album)
	if c.Report != "" {
		alsoShow(runner, album.Add)
	}
	return album
}

// illustrate writes the report, if a flag asks for it.
func (c *testCmd) illustrate(r scenarios.Report, album *report.Album) error {
	if c.Report == "" {
		return nil
	}
	return report.Test(c.Controller, r, album).Save(c.Report)
}
