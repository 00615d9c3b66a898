package td3

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/nn"
)

// A plainNet is a network in float64: for each layer, a row for each output,
// which ends in the bias.
type plainNet [][][]float64

func plain(net *nn.Network) (p plainNet) {
	for _, l := range net.Layers() {
		var rows [][]float64
		for i, weights := range l.Weights {
			rows = append(rows, widen(append(weights, l.Bias[i])))
		}
		p = append(p, rows)
	}
	return p
}

func widen(values []float32) (wide []float64) {
	for _, v := range values {
		wide = append(wide, float64(v))
	}
	return wide
}

func (p plainNet) at(x ...float64) float64 {
	for i, layer := range p {
		var y []float64
		for _, row := range layer {
			sum := row[len(x)]
			for j := range x {
				sum += row[j] * x[j]
			}
			if i < len(p)-1 {
				sum = max(0, sum)
			}
			y = append(y, sum)
		}
		x = y
	}
	return x[0]
}

func (p plainNet) weights() (all []*float64) {
	for _, row := range slices.Concat(p...) {
		for j := range row {
			all = append(all, &row[j])
		}
	}
	return all
}

func (p plainNet) values() (all []float64) {
	for _, w := range p.weights() {
		all = append(all, *w)
	}
	return all
}

func (p plainNet) blend(toward plainNet, rate float64) {
	for i, w := range p.weights() {
		*w += rate * (*toward.weights()[i] - *w)
	}
}

// A plainLearner takes Adam's steps down central differences of a loss.
type plainLearner struct {
	net, target    plainNet
	means, squares []float64
	steps          float64
}

func newPlainLearner(l *learner) *plainLearner {
	unpack := func(vector []float32) []float64 {
		net := l.net.Clone()
		copy(net.Params(), vector)
		return plain(net).values()
	}
	return &plainLearner{plain(l.net), plain(l.target), unpack(l.adam.Means), unpack(l.adam.Squares), float64(l.adam.Steps)}
}

func (l *plainLearner) descend(loss func() float64, rate float64) {
	const h = 1e-7
	l.steps++
	for i, w := range l.net.weights() {
		*w += h
		above := loss()
		*w -= 2 * h
		slope := (above - loss()) / (2 * h)
		*w += h
		l.means[i] = 0.9*l.means[i] + 0.1*slope
		l.squares[i] = 0.999*l.squares[i] + 0.001*slope*slope
	}
	for i, w := range l.net.weights() {
		*w -= rate * l.means[i] / (1 - math.Pow(0.9, l.steps)) / (math.Sqrt(l.squares[i]/(1-math.Pow(0.999, l.steps))) + 1e-8)
	}
}

// A plainStep is a row of a batch.
type plainStep struct {
	obs                                 []float64
	action, low, high, reward, discount float64
}

func plainSteps(b *batch) (steps []plainStep) {
	for i := range b.targets {
		c := widen(b.constraint(i))
		steps = append(steps, plainStep{widen(b.obs.Row(i)), float64(b.action(i)[0]), c[0], c[1], float64(b.reward(i)), float64(b.discount(i))})
	}
	return steps
}

func (s plainStep) act(actor plainNet) float64 {
	return s.low + (s.high-s.low)/(1+math.Exp(-actor.at(s.obs...)))
}

func (s plainStep) value(critic plainNet, action float64) float64 {
	return critic.at(s.obs[0], s.obs[1], action)
}

// The oracle shares only the replay buffer and the random numbers with the trainer.
func TestARoundMatchesThePaperStageByStage(t *testing.T) {
	const tolerance = 2e-5
	c := small()
	c.Hidden, c.Batch, c.BFloat16, c.Decay = []int{8, 6}, 32, false, 1
	c.Polyak, c.ActorRate, c.CriticRate, c.Huber, c.RawPenalty = 0.2, 0.01, 0.02, 0.1, 0.01
	c.TargetNoise, c.TargetNoiseClip = 0.3, 0.4
	trainer := newWalker(t, c)
	run(t, trainer, 20)
	// Q₂′(s, a) = Q₁′(s, −a), so that each is the lesser somewhere.
	layers := trainer.critics[0].target.Layers()
	for _, row := range layers[0].Weights {
		row[2] = -row[2]
	}
	mirrored, err := nn.FromLayers(layers)
	require.NoError(t, err)
	copy(trainer.critics[1].target.Params(), mirrored.Params())
	actor := newPlainLearner(&trainer.actor.learner)
	critics := []*plainLearner{newPlainLearner(&trainer.critics[0].learner), newPlainLearner(&trainer.critics[1].learner)}

	// Draw the round's batches and noise as it will, and work out their targets.
	rng := rand.New(rand.NewPCG(c.Seed, streamAt(targetStream, 20)))
	var batches [][]plainStep
	var targets [][]float64
	var lesser [2]int
	for range c.PolicyDelay {
		b, next, picks := newBatch(walks(0, nil), c.Batch), newBatch(walks(0, nil), c.Batch), make([]place, c.Batch)
		trainer.replay.sample(b, picks, rng)
		trainer.replay.nextStates(next, picks)
		steps, y := plainSteps(b), []float64(nil)
		for i, s := range plainSteps(next) {
			noise := min(max(c.TargetNoise*rng.NormFloat64(), -c.TargetNoiseClip), c.TargetNoiseClip)
			action := min(max(s.act(actor.target)+noise, s.low), s.high)
			q := []float64{s.value(critics[0].target, action), s.value(critics[1].target, action)}
			lesser[slices.Index(q, slices.Min(q))]++
			y = append(y, steps[i].reward+steps[i].discount*slices.Min(q))
		}
		batches, targets = append(batches, steps), append(targets, y)
	}
	require.Positive(t, min(lesser[0], lesser[1]), "each critic must be the lesser somewhere")

	trainer.round()
	for k, b := range trainer.batches {
		require.InDeltaSlice(t, targets[k], widen(b.targets), tolerance, "targets")
	}

	for i, critic := range critics {
		for k, steps := range batches {
			critic.descend(func() (loss float64) {
				for j, s := range steps {
					miss := math.Abs(s.value(critic.net, s.action) - targets[k][j])
					loss += (miss*miss - math.Pow(max(0, miss-c.Huber), 2)) / 2
				}
				return loss / float64(c.Batch)
			}, c.CriticRate*(1-20.0/301))
		}
		require.InDeltaSlice(t, critic.net.values(), plain(trainer.critics[i].net).values(), tolerance, "critic %d", i)
		critic.target.blend(critic.net, c.Polyak)
		require.InDeltaSlice(t, critic.target.values(), plain(trainer.critics[i].target).values(), tolerance, "target critic %d", i)
	}
	actor.target.blend(actor.net, c.Polyak)
	require.InDeltaSlice(t, actor.target.values(), plain(trainer.actor.target).values(), tolerance, "target actor")

	states := plainSteps(trainer.actor.states)
	actor.descend(func() (loss float64) {
		for _, s := range states {
			loss += c.RawPenalty*math.Pow(actor.net.at(s.obs...), 2) - s.value(critics[0].net, s.act(actor.net))
		}
		return loss / float64(c.Batch)
	}, c.ActorRate*(1-22.0/301))
	assert.InDeltaSlice(t, actor.net.values(), plain(trainer.actor.net).values(), tolerance, "actor")
}
