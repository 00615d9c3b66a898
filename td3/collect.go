package td3

import (
	"context"
	"math"
	"math/rand/v2"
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
			var noise []float32
			if ring.head%t.config.ExploreEvery == 0 {
				noise = a.noise(t.config.ExplorationNoise, math.Inf(1))
				t.wander(noise, ring)
			}
			a.head.Act(ring.action(), raw.Row(i), ring.constraint(), noise)
			t.step(ring)
		}
	}
}

// wander adds to the noise an offset that lasts a hundred steps. A good actor
// undoes brief noise at once, and the critics would forget the states that it avoids.
func (t *Trainer) wander(noise []float32, r *ring) {
	var source rand.PCG
	source.Seed(t.config.Seed, streamAt(wanderStream, r.head/100*r.envs+r.index))
	for i := range noise {
		u := float64(int64(source.Uint64())) / (1 << 63) // from −1 to 1
		noise[i] += float32(t.config.Wander * u * math.Abs(u))
	}
}

// warmUp takes the random steps that are still due: at the least, enough for
// one whole transition in each ring.
func (t *Trainer) warmUp(ctx context.Context) error {
	for t.tally.EnvSteps-t.emptyAt < max(t.config.Warmup, settling(t.config)*t.config.Envs) {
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
