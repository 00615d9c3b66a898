package td3

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A walk has episodes of random lengths, which end in both ways, and a random
// constraint in each state. It counts the actions that break it.
type walk struct {
	rng        *rand.Rand
	x          float32
	low, high  float32
	gain       float32
	violations *int
}

func (w *walk) Reset(episode uint64, obs, constraint []float32) {
	w.rng, w.x = rand.New(rand.NewPCG(episode, 0)), 0
	w.observe(obs, constraint)
}

func (w *walk) Step(action, obs, constraint []float32) (float32, End) {
	if !(w.low <= action[0] && action[0] <= w.high) {
		*w.violations++
	}
	w.x += w.gain * action[0]
	w.observe(obs, constraint)
	end := End(w.rng.IntN(24))
	switch {
	case end == Terminal:
		obs[0] = float32(math.NaN()) // must go unused
	case end > Terminal:
		end = Running
	}
	return -w.x * w.x, end
}

func (w *walk) observe(obs, constraint []float32) {
	w.low = -w.rng.Float32()
	w.high = w.low + float32(w.rng.IntN(3))
	obs[0], obs[1], constraint[0], constraint[1] = w.x, w.low, w.low, w.high
}

func walks(gain float32, violations *int) Problem {
	return Problem{2, 2, 1, func() Env { return &walk{gain: gain, violations: violations} }, func() Head { return Interval{} }, 0}
}

// small has a replay buffer that wraps many times, and a last round that is cut
// short.
func small() Config {
	c := DefaultConfig()
	c.Hidden, c.Steps, c.Batch, c.Envs, c.Warmup, c.Replay, c.Threads = []int{16, 9}, 301, 12, 3, 20, 100, 1
	return c
}

func newWalker(t *testing.T, c Config) *Trainer {
	trainer, err := New(walks(0.1, new(int)), c)
	require.NoError(t, err)
	// These runs are over before the governor would allow a second thread.
	trainer.pair.governor = governor{paired: true, left: maxPeriods, baseline: time.Hour}
	return trainer
}

func run(t *testing.T, trainer *Trainer, updates int) Stats {
	stats, err := trainer.Run(t.Context(), updates)
	require.NoError(t, err)
	return stats
}

func save(t *testing.T, trainer *Trainer) []byte {
	var b bytes.Buffer
	require.NoError(t, trainer.Save(&b))
	return b.Bytes()
}

func load(t *testing.T, trainer *Trainer, checkpoint []byte) (exact bool) {
	exact, err := trainer.Load(bytes.NewReader(checkpoint))
	require.NoError(t, err)
	return exact
}

// finish trains to the end, and returns the whole state.
func finish(t *testing.T, trainer *Trainer, stride int) []byte {
	for !trainer.Done() {
		run(t, trainer, stride)
	}
	return save(t, trainer)
}

func TestResultDependsOnlyOnSettings(t *testing.T) {
	for _, delay := range []int{1, 2, 3} {
		c := small()
		c.PolicyDelay = delay
		want := finish(t, newWalker(t, c), math.MaxInt)
		for _, c.Threads = range []int{0, 1, 2, 8} {
			for _, stride := range []int{1, 7, 1000} {
				assert.True(t, bytes.Equal(want, finish(t, newWalker(t, c), stride)), "%d threads, %d updates a call", c.Threads, stride)
			}
		}
	}
	a, b := small(), small()
	b.Seed++
	first, second := newWalker(t, a), newWalker(t, b)
	run(t, first, 10)
	run(t, second, 10)
	assert.NotEqual(t, first.Actor().Params(), second.Actor().Params())
}

func TestEveryActionIsAllowed(t *testing.T) {
	c, violations := small(), 0
	c.ExplorationNoise = 3
	trainer, err := New(walks(0.1, &violations), c)
	require.NoError(t, err)
	for !trainer.Done() {
		run(t, trainer, 1)
		next := trainer.targets.states
		for i := range c.Batch {
			action, bounds := next.action(i)[0], next.constraint(i)
			require.True(t, bounds[0] <= action && action <= bounds[1], "target action %v outside %v", action, bounds)
		}
	}
	assert.Zero(t, violations)
	stats := trainer.Stats()
	assert.Equal(t, 301, stats.Updates)
	assert.Equal(t, 30+3*301, stats.EnvSteps)
	assert.InDelta(t, stats.EnvSteps/12, stats.Episodes, 25)
	assert.InDelta(t, stats.Episodes/2, stats.Terminals, 15)
}

func TestSettingsPastTheMemoryLimitAreRefused(t *testing.T) {
	c := DefaultConfig()
	c.Hidden, c.Batch = slices.Repeat([]int{2048}, 8), 8192
	_, err := New(drifts, c)
	assert.ErrorContains(t, err, "the limit is 4 GiB")
	c.Hidden, c.Batch = []int{2048, 2048}, 1024
	assert.NoError(t, c.Fits(drifts))
}

func TestDivergenceStopsTraining(t *testing.T) {
	trainer, err := New(walks(1e30, new(int)), small())
	require.NoError(t, err)
	stats, err := trainer.Run(t.Context(), math.MaxInt)
	require.ErrorIs(t, err, ErrDiverged)
	assert.Equal(t, 2, stats.Updates)

	stats, err = trainer.Run(t.Context(), math.MaxInt)
	assert.ErrorIs(t, err, ErrDiverged)
	assert.Equal(t, 2, stats.Updates)
	assert.ErrorIs(t, trainer.Save(new(bytes.Buffer)), ErrDiverged, "it would replace a good checkpoint")
}

// A chain gives a reward of 1 in each of its three steps, and shows the critic
// which step it is in.
type chain struct {
	step int
	end  End
}

func (c *chain) Reset(_ uint64, obs, constraint []float32) {
	c.step, obs[0], constraint[1] = 0, 0, 1
}

func (c *chain) Step(_, obs, constraint []float32) (float32, End) {
	c.step++
	obs[0], constraint[1] = float32(c.step%3), 1
	if c.step == 3 {
		return 1, c.end
	}
	return 1, Running
}

func TestCriticsLearnKnownValues(t *testing.T) {
	for end, want := range map[End][]float64{Terminal: {1.75, 1.5, 1}, TimeLimit: {2, 2, 2}} {
		for _, nStep := range []int{1, 2, 5} {
			c := small()
			c.Discount, c.NStep, c.Steps, c.Polyak, c.CriticRate = 0.5, nStep, 1000, 0.1, 0.01
			trainer, err := New(Problem{1, 2, 1, func() Env { return &chain{end: end} }, func() Head { return Interval{} }, 0}, c)
			require.NoError(t, err)
			run(t, trainer, c.Steps)
			for _, critic := range trainer.critics {
				for step, value := range want {
					action := []float32{0}
					Interval{}.Act(action, trainer.Actor().NewPredictor().Predict([]float32{float32(step)}), []float32{0, 1}, nil)
					q := critic.net.NewPredictor().Predict([]float32{float32(step), action[0]})[0]
					assert.InDelta(t, value, q, 0.03, "end %d, n-step %d, step %d", end, nStep, step)
				}
			}
		}
	}
}

func TestRoundsDoNotAllocate(t *testing.T) {
	c := small()
	c.Steps = 1e6
	trainer, err := New(drifts, c)
	require.NoError(t, err)
	run(t, trainer, 2000)
	// The mean is rounded down, which forgives the history's rare growth.
	assert.Zero(t, testing.AllocsPerRun(100, trainer.round))
}

func TestEverySettingTrainsAtItsLeast(t *testing.T) {
	for name, change := range map[string]func(*Config){
		"sizes":    func(c *Config) { c.Hidden, c.Steps, c.Batch, c.Envs, c.NStep, c.PolicyDelay = []int{1}, 1, 1, 1, 1, 1 },
		"replay":   func(c *Config) { c.Warmup, c.Replay = 0, c.Envs*minRingRows(*c) },
		"decay":    func(c *Config) { c.Decay = 0 },
		"discount": func(c *Config) { c.Discount = 0 },
		"losses":   func(c *Config) { c.Huber, c.ValueKnee, c.RawPenalty = 0, 0, 0 },
		"noise":    func(c *Config) { c.ExplorationNoise, c.TargetNoise, c.TargetNoiseClip = 0, 0, 0 },
	} {
		c := small()
		change(&c)
		_, err := newWalker(t, c).Run(t.Context(), c.Steps)
		assert.NoError(t, err, name)
	}
}

func TestValidateNamesTheSetting(t *testing.T) {
	require.NoError(t, DefaultConfig().Validate())
	for want, change := range map[string]func(*Config){
		"hidden must list 1 to 8 widths, not 0":       func(c *Config) { c.Hidden = nil },
		"hidden must be from 1 to 2048, not 0":        func(c *Config) { c.Hidden = []int{64, 0} },
		"batch must be from 1 to 8192, not -1":        func(c *Config) { c.Batch = -1 },
		"discount must be from 0 to 1, not NaN":       func(c *Config) { c.Discount = math.NaN() },
		"replay must be from 272 to 50000000, not 10": func(c *Config) { c.Replay = 10 },
	} {
		c := DefaultConfig()
		change(&c)
		_, err := New(drifts, c)
		require.EqualError(t, err, want)
	}
	_, err := New(Problem{}, DefaultConfig())
	assert.Error(t, err)
}

func TestIntervalRefusesOtherSizes(t *testing.T) {
	for _, c := range []struct{ action, constraint int }{{1, 0}, {1, 1}, {2, 2}, {2, 4}} {
		p := drifts
		p.Action, p.Constraint = c.action, c.constraint
		_, err := New(p, small())
		assert.ErrorContains(t, err, "Interval needs 1 action and a constraint {low, high}", c)
	}
}

func TestIntervalBackwardMatchesFiniteDifferences(t *testing.T) {
	bounds := []float32{-1.5, 0.7}
	act := func(z float32) float32 {
		action := []float32{0}
		Interval{}.Act(action, []float32{z}, bounds, nil)
		return action[0]
	}
	for _, z := range []float32{-4, -0.3, 0, 2} {
		dRaw := []float32{0}
		Interval{}.Backward(dRaw, []float32{3}, []float32{z}, bounds)
		assert.InDelta(t, 3*(act(z+0.01)-act(z-0.01))/0.02, dRaw[0], 1e-3)
	}
}
