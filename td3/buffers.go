package td3

import (
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/nn"
)

// A learner is a network that is trained, with its slowly following target.
type learner struct {
	net, target *nn.Network
	pass        *nn.Pass
	adam        *nn.Adam
	loss        mean
}

func newLearner(rng *rand.Rand, c Config, inputs, outputs, rows int) learner {
	net := nn.New(rng, slices.Concat([]int{inputs}, c.Hidden, []int{outputs})...)
	return learner{net: net, target: net.Clone(), pass: newPass(net, c, rows), adam: nn.NewAdam(net.Params())}
}

func newPass(net *nn.Network, c Config, rows int) *nn.Pass {
	pass := net.NewPass(rows)
	if c.BFloat16 {
		pass.AllowBFloat16()
	}
	return pass
}

type critic struct {
	learner
	dq nn.Matrix // the loss's gradient at the critic's output
}

func newCritic(rng *rand.Rand, p Problem, c Config) *critic {
	return &critic{newLearner(rng, c, p.Observation+p.Action, 1, c.Batch), nn.NewMatrix(c.Batch, 1)}
}

// An actor holds what the actor needs to learn and to explore.
type actor struct {
	learner
	sampler
	dq, dRaw nn.Matrix // the loss's gradients at the critic's and the actor's outputs
	present  nn.Matrix // each environment's observation
}

func newActor(rng *rand.Rand, p Problem, c Config) *actor {
	a := new(actor)
	a.init(p, c)
	a.learner = newLearner(rng, c, p.Observation, a.head.Raw(), max(c.Batch, c.Envs))
	a.dq, a.dRaw = nn.NewMatrix(c.Batch, 1), nn.NewMatrix(c.Batch, a.head.Raw())
	a.present = nn.NewMatrix(c.Envs, p.Observation)
	for i := range c.Batch {
		a.dq.Row(i)[0] = -1
	}
	return a
}

// targets holds what it takes to run the target networks.
type targets struct {
	sampler
	actor   *nn.Pass
	critics [2]*nn.Pass
}

func newTargets(p Problem, c Config, a *actor, critics [2]*critic) *targets {
	g := &targets{actor: newPass(a.target, c, c.Batch)}
	g.init(p, c)
	for i, critic := range critics {
		g.critics[i] = newPass(critic.target, c, c.Batch)
	}
	return g
}

// Each use of random numbers has a stream of its own.
const (
	weightStream = iota
	warmupStream
	explorationStream
	actorStream
	targetStream
	streams
)

// streamAt is the second word of the seed for a stream at some count of steps.
// Each round seeds its streams anew, so that a checkpoint need not hold them.
func streamAt(stream uint64, count int) uint64 {
	const spread = 0x9e3779b97f4a7c15 // odd, so distinct counts stay distinct
	return (uint64(count)*streams + stream) * spread
}

// A sampler is one goroutine's means to draw a batch of states, and noisy actions for them.
type sampler struct {
	states *batch
	picks  []place // where in the replay buffer they are from
	head   Head
	source rand.PCG
	rng    *rand.Rand
	draws  []float32
}

func (c *sampler) init(p Problem, config Config) {
	c.states, c.picks = newBatch(p, config.Batch), make([]place, config.Batch)
	c.head, c.rng = p.NewHead(), rand.New(&c.source)
	c.draws = nn.NewMatrix(1, p.Action).Row(0) // on a cache line of its own
}

// noise returns clipped normal noise for one action.
func (c *sampler) noise(deviation, clip float64) []float32 {
	for i := range c.draws {
		c.draws[i] = float32(min(max(deviation*c.rng.NormFloat64(), -clip), clip))
	}
	return c.draws
}

// A batch is a copy of some rows of the replay buffer.
type batch struct {
	layout
	rows        nn.Matrix
	obs, inputs nn.Matrix // views of rows: an actor's and a critic's input
	targets     []float32 // what the critics should predict
}

func newBatch(p Problem, size int) *batch {
	l := newLayout(p)
	rows := nn.NewMatrix(size, l.width)
	return &batch{l, rows, rows.Left(l.actionAt), rows.Left(l.constraintAt), make([]float32, size)}
}

func (b *batch) action(i int) []float32     { return b.rows.Row(i)[b.actionAt:b.constraintAt] }
func (b *batch) constraint(i int) []float32 { return b.rows.Row(i)[b.constraintAt:b.rewardAt] }
func (b *batch) reward(i int) float32       { return b.rows.Row(i)[b.rewardAt] }
func (b *batch) discount(i int) float32     { return b.rows.Row(i)[b.discountAt] }

// A mean is a running mean, which is 0 while it is empty.
type mean struct{ sum, count float64 }

func (m *mean) add(x float32) { m.sum, m.count = m.sum+float64(x), m.count+1 }
func (m mean) value() float64 { return m.sum / max(1, m.count) }
