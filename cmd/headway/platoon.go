package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/playlist"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/scenarios/platoon"
	"github.com/headway/headway/sim"
)

type platoonCmd struct {
	Scenario  string `arg:"" help:"Scenario file, recording, or built-in name, such as speed-waves."`
	Cars      int    `default:"10" help:"Cars behind the leader (default: ${default})." placeholder:"N"`
	Traces    string `into:"car-*.csv" help:"Write each car's trace into this directory." placeholder:"DIR"`
	TraceSeen bool   `needs:"traces" help:"Add what the controller saw to the traces."`
	All       bool   `help:"Drive every case of the file, and report the one that amplifies most."`
	pictureFlags
	cli.CaseFlags
	cli.DriveFlags
	jsonFlag
}

type platoonReport struct {
	platoon.Platoon
	Cases []platoon.Platoon `json:"cases,omitempty"`
}

func (c *platoonCmd) Validate() error {
	if c.All && c.Case != "" {
		return errors.New("--all and --case cannot be used together")
	}
	return check.Range("--cars", c.Cars, 1, 10_000)
}

func (c *platoonCmd) Run(ctx context.Context) error {
	setup, err := c.Setup()
	if err != nil {
		return err
	}
	setup.KeepSeen = c.TraceSeen
	var report platoonReport
	var chosen scenarios.Case
	runner := setup.Runner()
	if c.All {
		chosen, report.Cases, err = c.worst(ctx, runner)
	} else {
		chosen, err = c.Pick(c.Scenario)
	}
	if err != nil {
		return err
	}

	traces := traceDir{path: c.Traces}
	runner.Trace = func(car judge.Outcome, trace sim.Trace) error {
		if c.Traces == "" || ctx.Err() != nil {
			return ctx.Err()
		}
		return traces.save(fmt.Sprintf("car-%0*d.csv", len(fmt.Sprint(c.Cars)), car.Index+1), trace)
	}
	var cars playlist.Platoon
	if c.Plot != "" || c.Video != "" {
		alsoShow(&runner, cars.Add)
	}
	if report.Platoon, err = platoon.Drive(runner, chosen, c.Cars); err != nil {
		return err
	}
	if err := errors.Join(traces.dropSuperseded(), c.picture(ctx, setup, chosen, cars)); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(report)
	}
	return report.print()
}

func (c *platoonCmd) worst(ctx context.Context, runner judge.Runner) (scenarios.Case, []platoon.Platoon, error) {
	set, err := c.Open(c.Scenario)
	if err != nil {
		return scenarios.Case{}, nil, err
	}
	return platoon.Worst(ctx, runner, set, c.Cars)
}

func (r platoonReport) print() error {
	if len(r.Cases) > 0 {
		rows := [][]string{{"case", "collisions", "amplification"}}
		for _, s := range r.Cases {
			rows = append(rows, []string{s.Name, fmt.Sprint(s.Collisions), amplification(s)})
		}
		if err := printTable(rows); err != nil {
			return err
		}
		fmt.Fprint(stdout, "\nThe worst: ")
	}
	fmt.Fprintf(stdout, "%s: %s\n\n", cli.Plain(r.Source), cli.Plain(r.Name))
	rows := [][]string{{"car", "speed swing", "least gap", "most braking"}, {"leader", fmt.Sprintf("%.2f m/s", r.LeaderSwing), "-", "-"}}
	for i, car := range r.Cars {
		gap := car.MinGap.Text("%.2f m")
		if car.Collision {
			gap = "collision"
		}
		rows = append(rows, []string{fmt.Sprint(i + 1), fmt.Sprintf("%.2f m/s", car.Swing), gap, fmt.Sprintf("%.2f m/s²", car.MaxDecel)})
	}
	err := printTable(rows)
	remark := "above 1, the wave grows"
	if r.CutShort {
		remark = "the episode ended before the wave had passed the last car; try fewer --cars, or a longer scenario"
	}
	fmt.Fprintf(stdout, "\namplification %s (%s), collisions %d\n", amplification(r.Platoon), remark, r.Collisions)
	return err
}

func amplification(p platoon.Platoon) string {
	if p.CutShort {
		return p.Amplification.Text("at least %.3f")
	}
	return p.Amplification.Text("%.3f")
}
