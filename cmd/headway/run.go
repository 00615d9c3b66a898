package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
)

type runCmd struct {
	Scenario  string `arg:"" help:"Scenario file, recording, or built-in name (see \"headway scenarios\")."`
	Trace     string `writes:"csv" help:"Write every step to this file." placeholder:"FILE.csv"`
	TraceSeen bool   `needs:"trace" help:"Add what the controller saw to the trace."`
	pictureFlags
	cli.CaseFlags
	cli.DriveFlags
	jsonFlag
}

type runReport struct {
	judge.Outcome
	Recorded *sim.Result       `json:"recorded,omitempty"`
	Barriers *agent.BarrierUse `json:"barriers,omitempty"`
}

func (c *runCmd) Run(ctx context.Context) error {
	setup, err := c.Setup()
	if err != nil {
		return err
	}
	setup.KeepSeen = c.TraceSeen
	chosen, err := c.Pick(c.Scenario)
	if err != nil {
		return err
	}
	runner := setup.Runner()
	var outcome judge.Outcome
	var trace sim.Trace
	if c.Trace == "" && c.Plot == "" && c.Video == "" {
		outcome, err = runner.Judge(chosen)
	} else {
		runner.Config.KeepSeen = setup.KeepSeen || c.Plot != "" || c.Video != "" // pictures show beliefs
		outcome, trace, err = runner.Drive(chosen)
	}
	if err != nil {
		return err
	}
	drawn := c.picture(ctx, setup, chosen, outcome, trace)
	if c.Trace != "" {
		for i := 0; i < len(trace) && !setup.KeepSeen; i++ {
			trace[i].Seen = nil
		}
		err = tracefile.Save(c.Trace, trace)
	}
	if err := errors.Join(drawn, err); err != nil {
		return err
	}

	report := runReport{Outcome: outcome, Barriers: setup.Kind.BarrierUse()}
	if chosen.Recorded != nil {
		if result, ok := chosen.Recorded(&runner.Config); ok {
			report.Recorded = &result
		}
	}
	if c.JSON {
		return printJSON(report)
	}
	return report.print(setup.Kind.Name)
}

func (r runReport) print(controller string) error {
	var rows [][]string
	results := []sim.Result{r.Result}
	if r.Recorded != nil {
		rows, results = [][]string{{"", controller, "recorded"}}, append(results, *r.Recorded)
	}
	line := func(label string, cell func(sim.Result) string) {
		row := []string{label}
		for _, result := range results {
			row = append(row, cell(result))
		}
		rows = append(rows, row)
	}
	line("collision", func(r sim.Result) string {
		if r.Collision {
			return "yes"
		}
		return "no"
	})
	line("least gap", func(r sim.Result) string { return r.MinGap.Text("%.2f m") })
	line("least time to collision", func(r sim.Result) string { return timeToCollision(r.MinTTC) })
	line("mean time gap", func(r sim.Result) string { return r.MeanTimeGap.Text("%.2f s") })
	line("greatest deceleration", func(r sim.Result) string { return fmt.Sprintf("%.2f m/s²", r.MaxDecel) })
	line("RMS acceleration", func(r sim.Result) string { return fmt.Sprintf("%.2f m/s²", r.RMSAccel) })
	line("RMS jerk", func(r sim.Result) string { return fmt.Sprintf("%.2f m/s³", r.RMSJerk) })
	line("energy", func(r sim.Result) string { return r.Energy.Text("%.0f Wh/km") })
	line("emergency braking", func(r sim.Result) string { return fmt.Sprintf("%.1f s", r.Emergency) })

	fmt.Fprintf(stdout, "%s: %s\n\n", cli.Plain(r.Source), cli.Plain(r.Name))
	if err := printTable(rows); err != nil {
		return err
	}
	if r.Verdict().Fails() {
		fmt.Fprintln(stdout, "\nA test would fail:")
	}
	printRemarks(&r.Outcome)
	return printBarrierUse(r.Barriers)
}
