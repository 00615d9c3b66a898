package td3

import (
	"math"
	"math/rand/v2"
)

// round is one cycle of TD3: an update of the actor, and PolicyDelay steps of
// the environments and updates of the critics.
//
// It has two phases of two jobs. Neither job of a phase reads what the other
// writes, so they give the same result side by side as in a row. The first job
// of each works on the actor and the first critic, which so stay in one core's
// cache; the second has the target networks and the other critic.
func (t *Trainer) round() {
	t.batches = t.batches[:min(t.config.PolicyDelay, t.config.Steps-t.updates)]
	t.replay.publish()
	t.pair.do(t, (*Trainer).act, (*Trainer).setTargets)
	t.pair.do(t, (*Trainer).fitFirstCritic, (*Trainer).fitSecondCritic)
	t.updates += len(t.batches)
}

func (t *Trainer) act() {
	t.actor.source.Seed(t.config.Seed, streamAt(actorStream, t.updates))
	t.improveActor()
	for range t.batches {
		t.explore()
	}
}

// improveActor moves the actor up the first critic's value of its actions.
func (t *Trainer) improveActor() {
	a, critic := t.actor, t.critics[0]
	b := a.states
	t.replay.sample(b, a.picks, a.rng)

	raw := a.pass.Forward(b.obs)
	for i := range raw.Rows {
		a.head.Act(b.action(i), raw.Row(i), b.constraint(i), nil)
	}
	q := critic.pass.Forward(b.inputs)

	// The loss is the mean of RawPenalty·|raw|² − q, and of the action's own cost.
	critic.pass.Backward(a.dq)
	dInputs := critic.pass.InputGradient(b.obs.Cols)
	penalty, perRow, loss := float32(t.config.RawPenalty), 1/float32(raw.Rows), float32(0)
	for i := range raw.Rows {
		dRaw, dAction := a.dRaw.Row(i), dInputs.Row(i)[b.obs.Cols:]
		t.valuation.addCostGradient(dAction, q.Row(i)[0], b.action(i))
		a.head.Backward(dRaw, dAction, raw.Row(i), b.constraint(i))
		for j, z := range raw.Row(i) {
			dRaw[j] = (dRaw[j] + 2*penalty*z) * perRow
			loss += penalty * z * z
		}
		loss -= q.Row(i)[0]
	}
	a.pass.Backward(a.dRaw)
	a.adam.Step(a.pass.Gradient(), t.config.ActorRate*t.decay())
	a.loss.add(loss * perRow)
}

// explore takes one step in each environment, with noise on the actor's action.
func (t *Trainer) explore() {
	a := t.actor
	for i, lane := range t.replay.lanes {
		copy(a.present.Row(i), lane.obs())
	}
	raw := a.pass.Forward(a.present)
	for i, lane := range t.replay.lanes {
		var noise []float32
		if lane.head%t.config.ExploreEvery == 0 {
			noise = a.noise(t.config.ExplorationNoise, math.Inf(1))
			t.wander(noise, lane)
		}
		a.head.Act(lane.action(), raw.Row(i), lane.constraint(), noise)
		t.step(lane)
	}
}

// wander adds to the noise an offset that lasts a hundred steps. A good actor
// undoes brief noise at once, and the critics would forget the states that it avoids.
func (t *Trainer) wander(noise []float32, l *lane) {
	var source rand.PCG
	source.Seed(t.config.Seed, streamAt(wanderStream, l.head/100*l.envs+l.index))
	for i := range noise {
		u := float64(int64(source.Uint64())) / (1 << 63) // from −1 to 1
		noise[i] += float32(t.config.Wander * u * math.Abs(u))
	}
}

// setTargets draws the round's batches, and sets what the critics should
// predict for them: the n-step return, plus the lesser of the target critics'
// values for the target actor's action, with noise, in the state that followed.
func (t *Trainer) setTargets() {
	g, next := t.targets, t.targets.states
	g.source.Seed(t.config.Seed, streamAt(targetStream, t.updates))
	for _, critic := range t.critics {
		critic.target.Blend(critic.net, t.config.Polyak)
	}
	for _, b := range t.batches {
		t.replay.sample(b, g.picks, g.rng)
		t.replay.follow(next, g.picks)
		raw := g.actor.Forward(next.obs)
		for i := range raw.Rows {
			g.head.Act(next.action(i), raw.Row(i), next.constraint(i), g.noise(t.config.TargetNoise, t.config.TargetNoiseClip))
		}
		q1, q2 := g.critics[0].Forward(next.inputs), g.critics[1].Forward(next.inputs)
		for i := range b.targets {
			then := t.valuation.value(min(q1.Row(i)[0], q2.Row(i)[0]), next.action(i))
			b.targets[i] = t.valuation.prediction(b.reward(i)+b.discount(i)*then, b.action(i))
		}
	}
}

func (t *Trainer) fitFirstCritic() {
	t.fit(t.critics[0])
	// The average starts short, so that it soon forgets the random first weights.
	t.average.Blend(t.actor.net, max(t.config.Averaging, 10/float64(t.actor.adam.Steps+9)))
}

func (t *Trainer) fitSecondCritic() {
	t.fit(t.critics[1])
	t.actor.target.Blend(t.actor.net, t.config.Polyak)
}

// fit takes one step down a critic's Huber loss on each of the round's batches.
func (t *Trainer) fit(c *critic) {
	threshold := float32(t.config.Huber)
	if threshold == 0 {
		threshold = math.MaxFloat32
	}
	for _, b := range t.batches {
		q := c.pass.Forward(b.inputs)
		perRow, loss := 1/float32(q.Rows), float32(0)
		for i, target := range b.targets {
			miss := q.Row(i)[0] - target
			slope := min(max(miss, -threshold), threshold)
			c.dq.Row(i)[0] = slope * perRow
			loss += slope * (miss - slope/2)
		}
		c.pass.Backward(c.dq)
		c.adam.Step(c.pass.Gradient(), t.config.CriticRate*t.decay())
		c.loss.add(loss * perRow)
	}
}

// decay is the present factor on the learning rates.
func (t *Trainer) decay() float64 {
	left := 1 - float64(t.updates)/float64(t.config.Steps)
	return min(1, left/t.config.Decay)
}
