package td3

import "math"

// round is one cycle of the paper's Algorithm 1: PolicyDelay steps of the
// environments and updates of the critics, and then one of the actor.
//
// The target networks move just before the actor and not just after it, so the
// target actor is one update behind the paper's. That is what lets
// [Trainer.overlap] do the same arithmetic on two cores.
func (t *Trainer) round() {
	t.collect()
	t.setTargets()
	t.fit(t.critics[0])
	t.fit(t.critics[1])
	t.count()
	t.updateTargets(&t.critics[0].learner, &t.critics[1].learner, &t.actor.learner)
	t.improveActor()
}

// setTargets draws the round's batches, and sets what the critics should predict:
//
//	a′ = π′(s′) + clip(ε, −c, c), within what s′ allows
//	y  = r + γⁿ·min(Q₁′(s′, a′), Q₂′(s′, a′))
//
// where r is the return of n steps, and s′ the state after them.
func (t *Trainer) setTargets() {
	g, next := t.targets, t.targets.states
	g.source.Seed(t.config.Seed, streamAt(targetStream, t.updates))
	for _, b := range t.due() {
		t.replay.sample(b, g.picks, g.rng)
		t.replay.nextStates(next, g.picks)
		raw := g.actor.Forward(next.obs)
		for i := range raw.Rows {
			smoothing := g.noise(t.config.TargetNoise, t.config.TargetNoiseClip)
			g.head.Act(next.action(i), raw.Row(i), next.constraint(i), smoothing)
		}
		q1, q2 := g.critics[0].Forward(next.inputs), g.critics[1].Forward(next.inputs)
		for i := range b.targets {
			nextValue := t.valueScale.value(min(q1.Row(i)[0], q2.Row(i)[0]), next.action(i))
			b.targets[i] = t.valueScale.prediction(b.reward(i)+b.discount(i)*nextValue, b.action(i))
		}
	}
}

// fit takes one step down a critic's Huber loss on each of the round's batches.
func (t *Trainer) fit(c *critic) {
	threshold := float32(t.config.Huber)
	if threshold == 0 {
		threshold = math.MaxFloat32
	}
	for _, b := range t.due() {
		q := c.pass.Forward(b.inputs)
		perRow, loss := 1/float32(q.Rows), float32(0)
		for i, target := range b.targets {
			tdError := q.Row(i)[0] - target
			slope := min(max(tdError, -threshold), threshold)
			c.dq.Row(i)[0] = slope * perRow
			loss += slope * (tdError - slope/2)
		}
		c.pass.Backward(c.dq)
		c.adam.Step(c.pass.Gradient(), t.config.CriticRate*t.decay())
		c.loss.add(loss * perRow)
	}
}

// updateTargets moves target networks after their own: θ′ ← θ′ + τ·(θ − θ′).
func (t *Trainer) updateTargets(learners ...*learner) {
	for _, l := range learners {
		l.target.Blend(l.net, t.config.Polyak)
	}
}

// improveActor moves the actor up the first critic's value of its actions.
func (t *Trainer) improveActor() {
	if t.updates <= t.actorFrozenUntil {
		return
	}
	a, critic := t.actor, t.critics[0]
	b := a.states
	a.source.Seed(t.config.Seed, streamAt(actorStream, t.updates))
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
		t.valueScale.addCostGradient(dAction, q.Row(i)[0], b.action(i))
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

// decay is the present factor on the learning rates.
func (t *Trainer) decay() float64 {
	if t.config.Decay == 0 {
		return 1 // after the last update, left/Decay would be 0/0
	}
	left := 1 - float64(t.updates)/float64(t.config.Steps)
	return min(1, left/t.config.Decay)
}
