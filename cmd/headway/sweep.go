package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/sweep"
	"github.com/headway/headway/internal/check"
)

type sweepCmd struct {
	File  string `arg:"" help:"YAML file of settings and seeds; see docs/studies.md." placeholder:"FILE.yaml"`
	Out   string `into:"" help:"Directory for the sweep (default: runs/FILE). Finished runs in it are kept." placeholder:"DIR"`
	Jobs  int    `aliases:"concurrency" help:"Most runs at a time (default: one for each core, or with --slurm no limit)." placeholder:"N"`
	Merge bool   `xor:"where" help:"Train nothing, and sum up the runs as they are."`
	tradeoffFlag
	jsonFlag

	Slurm     bool     `xor:"where" group:"Slurm:" help:"Submit the runs as a job array, and a job that sums them up."`
	Partition string   `needs:"slurm" group:"Slurm:" help:"Partition of the jobs." placeholder:"NAME"`
	Account   string   `needs:"slurm" group:"Slurm:" help:"Account to charge." placeholder:"NAME"`
	Time      string   `needs:"slurm" group:"Slurm:" help:"Time limit of each run, as sbatch takes it." placeholder:"H:MM:SS"`
	Sbatch    []string `needs:"slurm" group:"Slurm:" sep:"none" help:"Another argument for sbatch, such as --sbatch=--mem=1G. May be repeated." placeholder:"ARG"`
}

func (c *sweepCmd) Run(ctx context.Context) error {
	if err := check.Range("--jobs", c.Jobs, 0, 100_000); err != nil {
		return err
	}
	if c.Merge && cli.Given("jobs") {
		return errors.New("--jobs has no use with --merge, which trains nothing")
	}
	if c.Slurm && c.Plot != "" {
		return errors.New("--plot needs the results; use it with --merge once the jobs are done")
	}
	s, err := sweep.Load(c.File, c.Out)
	if err != nil {
		return err
	}
	cli.Tell(s.Notes)
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if c.Slurm {
		return c.submit(ctx, s, program)
	}
	if !c.Merge {
		if err := s.Run(ctx, program, c.Jobs, os.Stderr); err != nil {
			return err
		}
	}
	return c.merge(s)
}

func (c *sweepCmd) submit(ctx context.Context, s *sweep.Sweep, program string) error {
	jobs, err := s.Submit(ctx, program, sweep.Cluster{Partition: c.Partition, Account: c.Account, Time: c.Time, Jobs: c.Jobs, Options: c.Sbatch})
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(jobs)
	}
	if jobs.Tasks > 0 {
		fmt.Fprintf(stdout, "Submitted %d runs as job %s.\n", jobs.Tasks, strings.Join(jobs.Arrays, ", "))
	}
	_, err = fmt.Fprintf(stdout, "Job %s will sum up the runs in %s. To see how far they have come:\n  headway sweep %s --out %s --merge\n",
		jobs.Merge, s.Dir, shellPath(c.File), shellPath(s.Dir))
	return err
}

func (c *sweepCmd) merge(s *sweep.Sweep) error {
	results, err := s.Collect()
	if err != nil {
		return err
	}
	if err := errors.Join(results.Write(), c.Plot.save(results.Tradeoff)); err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(results)
	} else {
		err = printSweep(results)
	}
	if err == nil && results.Failed > 0 {
		return errFailed
	}
	return err
}

func printSweep(r *sweep.Results) error {
	if err := printTable(r.Table()); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "\nMeans over seeds, ± their 95%% confidence intervals. Tables and curves are in %s.\n", filepath.Clean(r.Dir))
	for _, run := range r.LeftOut() {
		fmt.Fprintln(stdout, "Left out:", run)
	}
	return nil
}
