package td3

import (
	"context"
	"math"
)

// collect takes a step in each environment for each of the round's updates, with
// noise on the actor's action.
func (t *Trainer) collect() {
	a := t.actor
	a.source.Seed(t.config.Seed, streamAt(explorationStream, t.updates))
	for range t.due() {
		for i, ring := range t.replay.rings {
			copy(a.present.Row(i), ring.obs())
		}
		raw := a.pass.Forward(a.present)
		for i, ring := range t.replay.rings {
			a.head.Act(ring.action(), raw.Row(i), ring.constraint(), a.noise(t.config.ExplorationNoise, math.Inf(1)))
			t.step(ring)
		}
	}
}

// warmUp takes the random steps that are still due: at the least, enough for
// one whole transition in each ring.
func (t *Trainer) warmUp(ctx context.Context) error {
	for t.tally.EnvSteps-t.emptyAt < max(t.config.Warmup, settlingSteps(t.config)*t.config.Envs) {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.actor.source.Seed(t.config.Seed, streamAt(warmupStream, t.tally.EnvSteps))
		for _, ring := range t.replay.rings {
			t.actor.head.Random(ring.action(), ring.constraint(), t.actor.rng)
			t.step(ring)
		}
	}
	return nil
}

// step takes the action that has been set in a ring, and counts what happens.
func (t *Trainer) step(r *ring) {
	var atBound float32
	if t.actor.head.AtBound(r.action(), r.constraint()) {
		atBound = 1
	}
	reward, end := r.step()
	t.tally.atBound.add(atBound)
	t.tally.reward.add(reward)
	t.tally.EnvSteps++
	if end != Running {
		t.tally.Episodes++
	}
	if end == Terminal {
		t.tally.Terminals++
	}
}
