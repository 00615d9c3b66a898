package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/compare"
)

type compareCmd struct {
	Controllers []string `arg:"" name:"controller" sep:"none" help:"Two or more of: default, a run directory or policy file, idm, linear, sumo-acc, mpc, full-throttle, random, FILE.fmu, exec:COMMAND, agent:COMMAND. LABEL=CONTROLLER names one. The first is the baseline."`
	Recording   string   `once:"it takes one file" help:"CSV file of recorded leaders, to drive behind instead of generated traffic." placeholder:"FILE"`
	Report      string   `writes:"html,htm" help:"Write the result as a web page." placeholder:"FILE.html"`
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
	if err := c.Plot.save(comparison.Tradeoff); err != nil {
		return err
	}
	if c.Report != "" {
		if err := comparison.Page().Save(c.Report); err != nil {
			return err
		}
	}
	if c.JSON {
		return printJSON(comparison)
	}
	return printComparison(&comparison)
}

// setups gives every controller the settings that the first learned one would get.
func (c *compareCmd) setups() ([]cli.Setup, error) {
	if len(c.Controllers) < 2 {
		return nil, errors.New(`compare needs two or more controllers, as in "headway compare default idm mpc"`)
	}
	setups, err := c.Setups(c.Controllers...)
	if err != nil {
		return nil, err
	}
	first := setups[max(0, slices.IndexFunc(setups, func(s cli.Setup) bool { return s.Kind.Policy != nil }))]
	if slices.ContainsFunc(setups, func(s cli.Setup) bool { return s.Traffic != first.Traffic || s.Config.Config != first.Config.Config }) {
		fmt.Fprintf(os.Stderr, "All drive with the car, shield and traffic of %s; --preset chooses others.\n", first.Kind.Name)
	}
	for i := range setups {
		setups[i].Config = first.Config
	}
	return setups, nil
}

func printComparison(c *compare.Comparison) error {
	means, differences := c.Tables()
	for _, rows := range [][][]string{means, differences} {
		if err := printTable(rows); err != nil {
			return err
		}
		fmt.Fprintln(stdout)
	}
	_, err := fmt.Fprintf(stdout, "Means of %d episodes, with 95%% confidence intervals. * marks a difference whose interval leaves out 0.\n", c.Controllers[0].Episodes)
	return err
}
