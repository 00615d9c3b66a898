package main

import (
	"context"
	"os"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/external/serve"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/cmd/internal/cli"
)

type envCmd struct {
	cli.SettingsFlags
	Seed uint64 `default:"1" help:"Seed of the episodes, until a reset gives another (default: ${default})." placeholder:"N"`
}

func (c *envCmd) Help() string {
	return `Reads one line of JSON at a time, and answers with the observation, reward, terminated, truncated and info:

    {"reset":true}         starts an episode; "seed" may follow
    {"action":0.5}         steps, with -1 to 1 across the safe interval
    {"accel_mps2":-0.2}    steps, with a command that is clamped to it`
}

func (c *envCmd) Run(ctx context.Context) error {
	cfg, err := c.Resolve(agent.DefaultConfig())
	if err != nil {
		return err
	}
	env, err := train.NewEnvironment(cfg)
	if err != nil {
		return err
	}
	served := make(chan error, 1) // a read of standard input cannot be interrupted
	go func() { served <- serve.Serve(env, os.Stdin, stdout, c.Seed) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
