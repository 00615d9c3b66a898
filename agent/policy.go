package agent

import (
	"context"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/sim"
)

// A Policy is a trained actor, with the settings under which it learned. It never
// changes, and any number of its controllers may drive at once.
type Policy struct {
	// Config is how it was trained.
	Config Config
	// Updates is how far training had come.
	Updates int

	net *nn.Network
}

// NewPolicy returns the policy of an actor that has had so many updates.
func NewPolicy(cfg Config, updates int, actor *nn.Network) *Policy {
	return &Policy{Config: cfg, Updates: updates, net: actor}
}

// Layers returns a copy of the actor's weights.
func (p *Policy) Layers() []nn.Layer { return p.net.Layers() }

// Controller returns a controller that follows the policy. Its steps allocate
// nothing, and never fail.
func (p *Policy) Controller() sim.Controller {
	if p.Config.Guard == policy.CAffNet {
		return p.barrierDriver()
	}
	return p.learned()
}

func (p *Policy) learned() *learned {
	return &learned{Pilot: policy.Pilot{Guard: p.Config.Guard, Car: p.Config.Vehicle}, actor: p.net.NewPredictor()}
}

type learned struct {
	policy.Pilot
	actor *nn.Predictor
}

func (c *learned) Accel(obs sim.Observation) (float64, error) {
	c.See(&obs)
	if c.Choice.Low == c.Choice.High {
		return c.Choice.Low, nil
	}
	request, _ := guard.Interval(float64(c.actor.Predict(c.Features[:])[0]), c.Choice.Low, c.Choice.High)
	return request, nil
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
