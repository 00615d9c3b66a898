package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/headway/headway/internal/cli"
	"github.com/headway/headway/internal/compare"
	"github.com/headway/headway/internal/stats"
)

type compareCmd struct {
	Controllers []string `arg:"" name:"controller" sep:"none" help:"Two or more of: default, a run directory or policy file, idm, linear, sumo-acc, mpc, full-throttle, random, exec:COMMAND. The first is the baseline."`
	Recording   string   `help:"CSV file of recorded leaders, to drive behind instead of generated traffic." placeholder:"FILE"`
	Report      string   `help:"Write the result as a web page." placeholder:"FILE.html"`
	tradeoffFlag
	trafficFlags
	cli.EpisodeFlags
	jsonFlag
}

func (c *compareCmd) Run(ctx context.Context) error {
	setups, err := c.setups()
	if err != nil {
		return err
	}
	batch, _, err := c.batch(setups[0], c.Recording)
	if err != nil {
		return err
	}
	var comparison compare.Comparison
	for _, setup := range setups {
		batch.Controller = setup.Controller
		results, err := batch.Run(ctx)
		if err != nil {
			return err
		}
		comparison.Add(setup.Kind.Name, results)
	}
	if err := c.illustrate(comparison.Controllers); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(comparison)
	}
	return printComparison(comparison.Controllers)
}

// setups gives every controller the settings that the first learned one would get.
func (c *compareCmd) setups() ([]cli.Setup, error) {
	if len(c.Controllers) < 2 {
		return nil, errors.New(`compare needs two or more controllers, as in "headway compare default idm mpc"`)
	}
	setups := make([]cli.Setup, len(c.Controllers))
	for i, name := range c.Controllers {
		var err error
		if setups[i], err = c.SetupFor(name); err != nil {
			return nil, err
		}
	}
	host := setups[max(0, slices.IndexFunc(setups, func(s cli.Setup) bool { return s.Kind.Policy != nil }))]
	if slices.ContainsFunc(setups, func(s cli.Setup) bool { return s.Traffic != host.Traffic || s.Config.Config != host.Config.Config }) {
		fmt.Fprintf(os.Stderr, "All drive with the car, shield and traffic of %s; --preset chooses others.\n", host.Kind.Name)
	}
	for i := range setups {
		setups[i].Config = host.Config
	}
	return setups, nil
}

func comparisonTables(entries []compare.Entry) (means, differences [][]string) {
	means, differences = [][]string{{""}}, [][]string{{"less " + entries[0].Name + ", episode by episode"}}
	for i, e := range entries {
		means[0] = append(means[0], e.Name)
		if i > 0 {
			differences[0] = append(differences[0], e.Name)
		}
	}
	for _, m := range compare.Metrics {
		label := m.Label
		if m.Unit != "" {
			label += ", " + m.Unit
		}
		mean, difference := []string{label}, []string{label}
		for i, e := range entries {
			mean = append(mean, meanCell(m, e.Intervals[m.Key]))
			if i > 0 {
				difference = append(difference, differenceCell(m, e.Differences[m.Key]))
			}
		}
		means, differences = append(means, mean), append(differences, difference)
	}
	return means, differences
}

func printComparison(entries []compare.Entry) error {
	means, differences := comparisonTables(entries)
	for _, rows := range [][][]string{means, differences} {
		if err := printTable(rows); err != nil {
			return err
		}
		fmt.Println()
	}
	_, err := fmt.Printf("Means of %d episodes, with 95%% confidence intervals. * marks a difference whose interval leaves out 0.\n", entries[0].Episodes)
	return err
}

func meanCell(m compare.Metric, e stats.Estimate) string {
	switch {
	case m.IsEvent():
		return fmt.Sprintf("%.1f (%.1f-%.1f)", 100*e.Mean, 100*e.Low, 100*e.High)
	case m.Unit == "%":
		return estimate("%.2f", percent(e))
	}
	return estimate("%.3f", e)
}

func differenceCell(m compare.Metric, e stats.Estimate) string {
	cell := estimate("%.3f", e)
	if m.Unit == "%" {
		cell = estimate("%.2f", percent(e))
	}
	if e.Mean.Exists() && !strings.HasPrefix(cell, "-") {
		cell = "+" + cell
	}
	if e.Low > 0 || e.High < 0 {
		cell += " *"
	}
	return cell
}
