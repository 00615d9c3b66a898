package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
)

// maxEpisodes keeps the results of one command within a few hundred megabytes.
const maxEpisodes = 2_000_000

// trafficFlags are those of a command that drives many episodes.
type trafficFlags struct {
	Episodes *int `help:"Episodes to drive (default: 1000, or all of a recording)." placeholder:"N"`
	cli.FileFlags
}

// batch returns episodes of generated traffic, or else the drives in a recording.
func (f trafficFlags) batch(setup cli.Setup, path string) (sim.Batch, []*recording.Drive, error) {
	if path == "" && f.FileFlags != (cli.FileFlags{}) {
		return sim.Batch{}, nil, errors.New("--columns, --set-speed and --time-gap need a recording: generated traffic draws its own settings")
	}
	episodes := *cmp.Or(f.Episodes, new(1000))
	if err := check.Range("--episodes", episodes, 1, maxEpisodes); err != nil || path == "" {
		return setup.Generated(episodes), nil, err
	}
	drives, err := f.Drives(path)
	if err != nil {
		return sim.Batch{}, nil, err
	}
	if f.Episodes != nil {
		drives = drives[:min(episodes, len(drives))]
	}
	return setup.Batch(len(drives), func(i int) (sim.Traffic, error) { return drives[i].Traffic(), nil }), drives, nil
}

type evalCmd struct {
	Recording string `arg:"" optional:"" help:"CSV file of recorded leaders, to drive behind instead of generated traffic."`
	Traces    string `into:"episode-*.csv" help:"Write each episode's trace into this directory." placeholder:"DIR"`
	TraceSeen bool   `needs:"traces" help:"Add what the controller saw to the traces."`
	trafficFlags
	cli.DriveFlags
	jsonFlag
}

type evalReport struct {
	sim.Score
	Recorded *sim.Score        `json:"recorded,omitempty"`
	Barriers *agent.BarrierUse `json:"barriers,omitempty"`
}

func (c *evalCmd) Run(ctx context.Context) error {
	setup, err := c.Setup()
	if err != nil {
		return err
	}
	setup.KeepSeen = c.TraceSeen
	batch, drives, err := c.batch(setup, c.Recording)
	if err != nil {
		return err
	}
	var report evalReport
	if drives != nil {
		report.Recorded = recording.Followers(&batch.Config, drives)
	}
	traces := traceDir{path: c.Traces}
	if c.Traces != "" {
		batch.Trace = func(i int, trace sim.Trace) error {
			return traces.save(fmt.Sprintf("episode-%05d.csv", i+1), trace)
		}
	}
	results, err := batch.Run(ctx)
	if err != nil {
		return err
	}
	if err := traces.dropSuperseded(); err != nil {
		return err
	}
	report.Score, report.Barriers = sim.Summarize(results), setup.Kind.BarrierUse()

	switch {
	case c.JSON:
		return printJSON(report)
	case report.Recorded != nil:
		err = printScores([]string{setup.Kind.Name, "recorded"}, report.Score, *report.Recorded)
	default:
		err = printScores(nil, report.Score)
	}
	return cmp.Or(err, printBarrierUse(report.Barriers))
}
