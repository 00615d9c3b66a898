package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/cli"
	"github.com/headway/headway/sim"
)

// maxEpisodes keeps the results of one command within a few hundred megabytes.
const maxEpisodes = 2_000_000

type evalCmd struct {
	Episodes int    `default:"1000" help:"Episodes of generated traffic (default: ${default})." placeholder:"N"`
	Traces   string `help:"Write each episode's trace into this directory." placeholder:"DIR"`
	cli.DriveFlags
	jsonFlag
}

func (c *evalCmd) Run(ctx context.Context) error {
	if err := check.Range("--episodes", c.Episodes, 1, maxEpisodes); err != nil {
		return err
	}
	setup, err := c.Setup()
	if err != nil {
		return err
	}
	batch := setup.Generated(c.Episodes)
	if c.Traces != "" {
		batch.Trace = func(i int, trace sim.Trace) error {
			return atomicfile.Write(filepath.Join(c.Traces, fmt.Sprintf("episode-%05d.csv", i+1)), trace.WriteCSV)
		}
	}
	results, err := batch.Run(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(sim.Summarize(results))
	}
	return printScores(nil, sim.Summarize(results))
}
