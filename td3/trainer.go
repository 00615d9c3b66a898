package td3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/nn"
)

// ErrDiverged is wrapped by the error for a loss or a weight that is not finite.
var ErrDiverged = errors.New("training diverged")

// A Trainer holds the state of one training run. It is for one goroutine.
type Trainer struct {
	config     Config
	valueScale valueScale

	updates          int
	actorFrozenUntil int // the update until which new critics catch up with an actor that has learned
	emptyAt          int // the environment step at which the replay buffer was last empty

	actor   *actor
	critics [2]*critic
	targets *targets
	replay  *replay
	batches []*batch // one for each update of a round
	pair    *pair
	tally   *tally
	failure error
}

// A tally counts what happens in the environments.
type tally struct {
	counts
	reward, atBound mean
}

type counts struct{ EnvSteps, Episodes, Terminals int }

// Stats describes training so far.
type Stats struct {
	// Totals since the start of training. Episodes counts those that have ended,
	// and Terminals those among them that ended in a terminal state.
	Updates, EnvSteps, Episodes, Terminals int

	// Means over one call of Run.
	CriticLoss, ActorLoss float64
	Reward                float64 // of a step
	AtBound               float64 // the share of actions at a bound, noise included
}

// New returns a trainer that has taken no step yet.
func New(p Problem, c Config) (*Trainer, error) {
	if err := cmp.Or(p.validate(), c.Validate(), c.Fits(p)); err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(c.Seed, weightStream))
	t := &Trainer{
		config:     c,
		valueScale: newValueScale(p, c),
		actor:      newActor(rng, p, c),
		critics:    [2]*critic{newCritic(rng, p, c), newCritic(rng, p, c)},
		replay:     newReplay(p, c),
		pair:       newPair(),
		tally:      new(tally),
	}
	t.targets = newTargets(p, c, t.actor, t.critics)
	for range c.PolicyDelay {
		t.batches = append(t.batches, newBatch(p, c.Batch))
	}
	return t, nil
}

// StartFrom gives a new trainer an actor that has learned already, and has the
// sizes of its own. It stays as it is until the critics have had time to value it.
func (t *Trainer) StartFrom(actor *nn.Network) error {
	if !slices.Equal(actor.Sizes(), t.actor.net.Sizes()) {
		return fmt.Errorf("the actor's layers have the sizes %v, not %v", actor.Sizes(), t.actor.net.Sizes())
	}
	t.adopt(actor.Params())
	return nil
}

func (t *Trainer) adopt(actor []float32) {
	const criticWarmup = 5000 // updates
	for _, net := range []*nn.Network{t.actor.net, t.actor.target} {
		copy(net.Params(), actor)
	}
	t.actorFrozenUntil = t.updates + min(criticWarmup, t.config.Steps/2)
}

// Run makes the given number of updates, rounded up to a multiple of
// PolicyDelay, or as many as are left of Steps. The first call begins with the
// random steps.
//
// If ctx ends, Run soon returns its error, and the trainer may be saved or run
// again. After an error that wraps [ErrDiverged] it is of no more use.
func (t *Trainer) Run(ctx context.Context, updates int) (Stats, error) {
	t.actor.loss, t.critics[0].loss, t.critics[1].loss = mean{}, mean{}, mean{}
	*t.tally = tally{counts: t.tally.counts}
	goal := t.updates + min(updates, t.config.Steps-t.updates)

	err := cmp.Or(t.failure, t.warmUp(ctx))
	t.replay.publish()
	more := func() bool {
		err = cmp.Or(err, t.check(), ctx.Err())
		return err == nil && t.updates < goal
	}
	for more() {
		if t.config.Threads == 1 || runtime.GOMAXPROCS(0) == 1 {
			t.round()
		} else {
			t.overlap(more)
		}
	}
	if !t.actor.net.Finite() {
		err = t.diverge()
	}
	return t.Stats(), err
}

// due returns a batch for each update of the present round. The last round may be short.
func (t *Trainer) due() []*batch {
	return t.batches[:min(t.config.PolicyDelay, t.config.Steps-t.updates)]
}

// count ends the critics' part of a round, and lets sampling see the round's steps.
func (t *Trainer) count() {
	t.updates += len(t.due())
	t.replay.publish()
}

func (t *Trainer) check() error {
	if !finite.Is(t.actor.loss.sum + t.critics[0].loss.sum + t.critics[1].loss.sum) {
		return t.diverge()
	}
	return nil
}

func (t *Trainer) diverge() error {
	t.failure = fmt.Errorf("%w at update %d: a loss or a weight is not finite; lower the learning rates, or check the rewards", ErrDiverged, t.updates)
	return t.failure
}

// Stats returns the totals so far, and the means of the last call of Run.
func (t *Trainer) Stats() Stats {
	return Stats{
		Updates: t.updates, EnvSteps: t.tally.EnvSteps, Episodes: t.tally.Episodes, Terminals: t.tally.Terminals,
		CriticLoss: (t.critics[0].loss.value() + t.critics[1].loss.value()) / 2,
		ActorLoss:  t.actor.loss.value(),
		Reward:     t.tally.reward.value(),
		AtBound:    t.tally.atBound.value(),
	}
}

// Done reports whether all of Config.Steps have been made.
func (t *Trainer) Done() bool { return t.updates == t.config.Steps }

// Actor returns a copy of the actor. Its outputs are a [Head]'s raw inputs.
func (t *Trainer) Actor() *nn.Network { return t.actor.net.Clone() }
