package td3

// overlap runs the steps of [Trainer.round] on two cores while more says so, with
// the same result as on one. The actor's update runs beside the next round's targets:
//
//	caller:  fit Q₁             │ improveActor, collect
//	helper:  fit Q₂, update π′  │ update Q₁′ and Q₂′, setTargets
//
// Neither job of a phase reads what the other writes, and each core keeps its
// networks in its own cache.
func (t *Trainer) overlap(more func() bool) {
	defer t.pair.start()()
	fitFirst := func() { t.fit(t.critics[0]) }
	fitSecond := func() { t.fit(t.critics[1]); t.updateTargets(&t.actor.learner) }
	updateCriticTargets := func() { t.updateTargets(&t.critics[0].learner, &t.critics[1].learner) }
	act := func() { t.improveActor(); t.collect() }
	prepare := func() { updateCriticTargets(); t.setTargets() }

	t.pair.do(t.collect, t.setTargets)
	for {
		t.pair.do(fitFirst, fitSecond)
		if t.count(); !more() {
			break
		}
		t.pair.do(act, prepare)
		t.pair.endRound()
	}
	t.pair.do(t.improveActor, updateCriticTargets)
}
