package agent

import (
	"context"
	"errors"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/sim"
)

// A Policy is a learned policy, with the settings under which it learned. It never
// changes, and any number of its controllers may drive at once.
type Policy struct {
	*policy.Policy
	// Config is how it was trained.
	Config Config
	// Updates is how far training had come.
	Updates int
}

// NewPolicy returns the policy of a network that has had so many updates. It panics
// unless the settings are valid, and the network has the sizes that they call for.
func NewPolicy(cfg Config, updates int, network *nn.Network) *Policy {
	p, err := policy.New(cfg.Policy(), cfg.Features.Hold(), network)
	if err != nil {
		panic("agent: " + err.Error())
	}
	return &Policy{p, cfg, updates}
}

// Controller returns a controller that follows the policy. Its steps allocate nothing.
func (p *Policy) Controller() sim.Controller { return cloner{learned{p.NewFollower()}, p.Network()} }

type learned struct{ *policy.Follower }

var errNoGapToKeep = errors.New("the observation lacks GapToKeep; take it from a shield")

func (c learned) Accel(obs sim.Observation) (float64, error) {
	if obs.GapToKeep == 0 {
		return 0, errNoGapToKeep
	}
	return c.Request(&obs.Observation), nil
}

// Score drives the policy through the series of episodes that the seed names,
// under the settings with which it was trained.
func (p *Policy) Score(ctx context.Context, episodes int, seed uint64) (sim.Score, error) {
	results, err := p.Batch(episodes, seed).Run(ctx)
	return sim.Summarize(results), err
}

// Batch returns those episodes, to be run.
func (p *Policy) Batch(episodes int, seed uint64) sim.Batch {
	return sim.Batch{
		Config: p.Config.World(), Episodes: episodes, Seed: seed, Threads: p.Config.Training.Threads,
		Traffic:    p.Config.Traffic.Series(seed),
		Controller: func() (sim.Controller, error) { return p.Controller(), nil },
	}
}
