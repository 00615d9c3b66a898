package td3

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A counter observes its episode and step, so a sampled row tells where it came
// from and what must have followed.
type counter struct{ episode, step int }

func episodeLength(episode int) int { return 1 + episode*episode%17 }
func episodeEnd(episode int) End    { return TimeLimit + End(episode%2) }
func stepReward(step int) float64   { return 1 / float64(step+1) }

func (c *counter) Reset(episode uint64, obs, constraint []float32) {
	*c = counter{episode: int(episode)}
	obs[0], obs[1], constraint[0] = float32(episode), 0, 0
}

func (c *counter) Step(_, obs, constraint []float32) (float32, End) {
	c.step++
	obs[0], obs[1], constraint[0] = float32(c.episode), float32(c.step), float32(-c.step)
	if c.step == episodeLength(c.episode) {
		return float32(stepReward(c.step - 1)), episodeEnd(c.episode)
	}
	return float32(stepReward(c.step - 1)), Running
}

func TestSamplesAreTrueTransitions(t *testing.T) {
	p := Problem{Observation: 2, Constraint: 1, Action: 1, NewEnv: func() Env { return new(counter) }}
	for _, nStep := range []int{1, 3, 8} {
		for _, spare := range []int{0, 2, 4, 30} {
			c := Config{Envs: 1 + spare%4, NStep: nStep, PolicyDelay: 2, Discount: 0.9}
			c.Replay = c.Envs * (minRingRows(c) + spare)
			r, b, next, rng := newReplay(p, c), newBatch(p, 20), newBatch(p, 20), rand.New(rand.NewPCG(1, 1))
			advance := func(steps int) {
				for _, l := range r.rings {
					for range steps {
						l.action()[0] = l.obs()[1] + 0.5
						l.step()
					}
				}
			}
			advance(settlingSteps(c))
			picks := make([]place, 20)
			for range 100 {
				r.publish()
				advance(c.PolicyDelay) // as a round does beside the sampling
				r.sample(b, picks, rng)
				r.nextStates(next, picks)
				for i := range b.targets {
					checkTransition(t, c, b, next, i)
				}
			}
			for _, l := range r.rings {
				assert.Less(t, len(l.history.Actions), l.capacity+2*17, "the history must not grow")
			}
		}
	}
}

func checkTransition(t *testing.T, c Config, b, next *batch, i int) {
	input := b.inputs.Row(i)
	episode, step := int(input[0]), int(input[1])
	require.Equal(t, input[1]+0.5, input[2], "action")

	steps, want := min(c.NStep, episodeLength(episode)-step), 0.0
	require.Positive(t, steps)
	for k := range steps {
		want += math.Pow(c.Discount, float64(k)) * stepReward(step+k)
	}
	require.InDelta(t, want, b.reward(i), 1e-5)

	if step+steps == episodeLength(episode) && episodeEnd(episode) == Terminal {
		require.Zero(t, b.discount(i))
		return
	}
	require.InDelta(t, math.Pow(c.Discount, float64(steps)), b.discount(i), 1e-6)
	require.Equal(t, []float32{input[0], float32(step + steps)}, next.obs.Row(i))
	require.Equal(t, []float32{float32(-step - steps)}, next.constraint(i))
}

func TestDrawsAreUniform(t *testing.T) {
	r := &replay{layout: layout{width: 2}, windows: []window{{make([]float32, 10), 6, 4}, {make([]float32, 10), 0, 4}}}
	rng, seen := rand.New(rand.NewPCG(2, 2)), map[place]float64{}
	for range 8000 {
		seen[r.draw(rng)]++
	}
	assert.InDeltaMapValues(t, map[place]float64{
		{0, 6}: 1000, {0, 8}: 1000, {0, 0}: 1000, {0, 2}: 1000, {1, 0}: 1000, {1, 2}: 1000, {1, 4}: 1000, {1, 6}: 1000,
	}, seen, 120)
}
