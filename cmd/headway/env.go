package main

import (
	"context"
	"os"

	"github.com/headway/headway/agent/external/serve"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/eager"
)

type envCmd struct {
	cli.SettingsFlags
	cli.TaskFlags
	Envs *int   `help:"Serve so many environments in binary frames, as the Python package asks." placeholder:"N"`
	Seed uint64 `default:"1" help:"Seed of the episodes, until a reset gives another (default: ${default})." placeholder:"N"`
}

func (c *envCmd) Help() string {
	return `Reads one line of JSON at a time, and answers with the observation, reward, terminated, truncated and info:

    {"reset":true}         starts an episode; "seed" may follow
    {"action":0.5}         steps, with -1 to 1 across the safe interval
    {"accel_mps2":-0.2}    steps, with a command that is clamped to it`
}

func (c *envCmd) Run(ctx context.Context) error {
	cfg, err := c.Task(c.SettingsFlags)
	if err != nil {
		return err
	}
	env, err := train.NewEnvironment(cfg)
	if err != nil {
		return err
	}
	orders := eager.NewReader(os.Stdin)
	run := func() error { return serve.Lines(env, orders, stdout, c.Seed) }
	if c.Envs != nil {
		if err := check.Range("--envs", *c.Envs, 1, serve.MaxEnvironments); err != nil {
			return err
		}
		cli.Ignore("each reset brings its own", "seed")
		run = func() error { return serve.Frames(env, *c.Envs, orders, stdout) }
	}
	served := make(chan error, 1) // a read of standard input cannot be interrupted
	go func() { served <- run() }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
