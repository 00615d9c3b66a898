package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"runtime/debug"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/safety"
)

type trainCmd struct {
	Out    string `into:"" help:"Directory for the run, new or empty (default: runs/1, runs/2, ...)." placeholder:"DIR"`
	Resume bool   `help:"Continue the run in --out (default: the last in runs), with its settings, from its last checkpoint."`
	From   string `help:"Start from the policy of this run, or from default, with its settings; --preset and --config then change the car or the reward." placeholder:"RUN"`
	cli.SettingsFlags
	Refine    *string       `enum:"on,off" help:"Whether gradients through the simulator refine TD3's actor: on (default) or off." placeholder:"on|off"`
	Guard     *policy.Guard `enum:"polytope,caffnet,clip,none" help:"The actor's last layer: polytope (default), caffnet, or the ablations clip and none." placeholder:"G"`
	Seed      *uint64       `help:"Seed of all that is random (default: 1)." placeholder:"N"`
	Steps     *int          `help:"Updates of TD3's critics." placeholder:"N"`
	Hidden    []int         `help:"Widths of the hidden layers." placeholder:"32,32"`
	Batch     *int          `help:"Transitions in each update." placeholder:"N"`
	Envs      *int          `help:"Environment steps for each update." placeholder:"N"`
	Threads   *int          `help:"Most threads to use. The policy does not depend on them." placeholder:"N"`
	Recording []string      `sep:"none" help:"Drive half of the episodes behind the leaders in this CSV file. Repeat it for several." placeholder:"FILE.csv"`
	Columns   *string       `once:"join the lists with a comma" help:"Those files' columns, where their names do not tell: time=t:ms,leader=v1:km/h." placeholder:"ROLE=NAME,..."`
	jsonFlag
}

func (c *trainCmd) Run(ctx context.Context) error {
	if c.Resume && c.Out == "" {
		c.Out = rundir.Last()
	}
	cfg, err := c.settings()
	if err != nil {
		return err
	}
	_, notes, err := cfg.Recordings.Load() // a bad file must leave no run behind
	if err != nil {
		return err
	}
	cli.Tell(notes)
	if err := train.Check(cfg); err != nil {
		return err
	}
	open := rundir.Create
	if c.Resume {
		open = rundir.Resume
	}
	run, err := open(c.Out, cfg)
	if err != nil {
		return err
	}
	defer run.Close()
	if !rundir.Finished(run.Dir) {
		fmt.Fprintf(os.Stderr, "Training into %s. Ctrl-C stops and keeps the best policy.\n", run.Dir)
	}
	progress := newProgress(cfg)
	// The heap is nearly all replay buffer, which costs nothing to scan. By default
	// garbage could grow to the same size again.
	debug.SetGCPercent(15)
	summary, err := run.Train(ctx, progress.show)
	progress.close()
	if summary == nil {
		return err
	}
	cli.Tell(summary.Notes)
	if c.JSON {
		return errors.Join(err, printJSON(summary))
	}
	return errors.Join(err, printSummary(summary, cfg))
}

// settings returns those of the flags, over those of a run that is resumed.
func (c *trainCmd) settings() (agent.Config, error) {
	if !c.Resume {
		return c.fresh()
	}
	stored, notes, err := rundir.ReadConfig(c.Out)
	cli.Tell(notes)
	if errors.Is(err, fs.ErrNotExist) {
		// A job that is killed before it has written anything is simply run again.
		// But without any setting, this is a mistyped path.
		if reflect.DeepEqual(*c, trainCmd{Out: c.Out, Resume: true, jsonFlag: c.jsonFlag}) {
			return stored, fmt.Errorf("%s holds no run to resume", c.Out)
		}
		return c.fresh()
	} else if err != nil {
		return stored, err
	}
	cfg, err := c.resumed(stored)
	if _, invalid := errors.AsType[*check.Error](err); invalid { // the run's own are valid, so the change is the cause
		err = cmp.Or(rundir.Fits(c.Out, cfg), err)
	}
	return cfg, err
}

// resumed returns the settings of the flags, over a run's. A preset's defaults change
// between builds, so it brings only what marks it out: its traffic, and whether its car has flaws.
func (c *trainCmd) resumed(stored agent.Config) (agent.Config, error) {
	if c.Preset == nil {
		return c.over(stored)
	}
	preset, err := agent.Preset(*c.Preset)
	if err != nil {
		return stored, err
	}
	base := stored
	base.Traffic = preset.Traffic
	if none := (safety.Flaws{}); preset.Flaws == none || stored.Flaws == none {
		base.Flaws = preset.Flaws
	}
	cfg, err := c.over(base)
	if err != nil || stored.Matches(cfg) != nil {
		return cfg, err
	}
	if today, err := c.fresh(); err == nil {
		if difference := stored.Matches(today); difference != nil {
			fmt.Fprintf(os.Stderr, "%s keeps its settings, where they differ from the preset's: it %v\n", c.Out, difference)
		}
	}
	return cfg, nil
}

// fresh returns the settings of a new run.
func (c *trainCmd) fresh() (agent.Config, error) {
	cfg, err := rundir.NewSettings(*cmp.Or(c.Preset, new("")), c.over)
	if err == nil && cfg.From != "" {
		_, err = train.Origin(cfg)
	}
	return cfg, err
}

// over applies every flag but --preset.
func (c *trainCmd) over(base agent.Config) (agent.Config, error) {
	flags := c.SettingsFlags
	flags.Preset = nil
	cfg, err := flags.Resolve(base)
	if err != nil {
		return cfg, err
	}
	cfg.From = cmp.Or(c.From, cfg.From)
	if c.Refine != nil {
		cfg.Refine.Enabled = *c.Refine == "on"
		if cfg.Refine.Enabled && cfg.Reward.Kind == agent.PaperReward {
			return cfg, errors.New("--refine on needs a reward that has slopes, and reward.kind paper is a table")
		}
	}
	t := &cfg.Training
	override(&cfg.Guard, c.Guard)
	override(&t.Seed, c.Seed)
	override(&t.Steps, c.Steps)
	override(&t.Batch, c.Batch)
	override(&t.Envs, c.Envs)
	override(&t.Threads, c.Threads)
	override(&cfg.Recordings.Columns, c.Columns)
	if c.Recording != nil {
		cfg.Recordings.Files = c.Recording
	}
	if c.Hidden != nil {
		t.Hidden = c.Hidden
	}
	return cfg, cfg.Validate()
}

func override[T any](setting, flag *T) {
	if flag != nil {
		*setting = *flag
	}
}

func printSummary(s *rundir.Summary, cfg agent.Config) error {
	outcome := "Trained for"
	if !s.Finished {
		outcome = "Stopped after"
	}
	updates := fmt.Sprintf("%d updates", s.Updates)
	if s.Refinements > 0 {
		updates += fmt.Sprintf(" of TD3 and %d of refinement", s.Refinements)
	}
	fmt.Fprintf(stdout, "%s %s in %.1f s, with %d collisions in %d steps of driving.\n", outcome, updates, s.Seconds, s.TrainingCollisions, s.EnvSteps)
	fmt.Fprintf(stdout, "The best policy, from update %d, is in %s.", s.BestUpdates, s.Dir)
	if s.Eval.Episodes == 0 {
		fmt.Fprintln(stdout, " There was no time to score it.")
	} else {
		fmt.Fprint(stdout, " On unseen episodes:\n\n")
		if err := printScores(nil, s.Eval); err != nil {
			return err
		}
	}
	dir, flags := shellPath(s.Dir), ""
	if !cfg.World().Shielded {
		flags = " --shield off"
	}
	fmt.Fprintln(stdout, "\nNext:")
	if !s.Finished {
		fmt.Fprintf(stdout, "  headway train --out %s --resume\n", dir)
	}
	_, err := fmt.Fprintf(stdout, `  headway eval --controller %[1]s%[2]s
  headway test --controller %[1]s%[2]s
  headway compare %[1]s idm mpc
  headway-view %[1]s
`, dir, flags)
	return err
}
