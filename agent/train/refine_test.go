package train

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A swingingLead is far enough ahead that the shield leaves the interval to the comfort limits.
type swingingLead struct{ setSpeed float64 }

func (swingingLead) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: 12} }

func (l swingingLead) Scene(time float64, ego sim.Ego) sim.Scene {
	lead := sim.Lead{Gap: 110 + 12*time + 4 - 4*math.Cos(time/2) - ego.Position, Speed: 12 + 2*math.Sin(time/2), Accel: math.Cos(time / 2)}
	return sim.Scene{HasLead: true, Lead: lead, SetSpeed: l.setSpeed, TimeGap: 3, Last: time > 10}
}

// The oracle drives the whole episode again, with the weights moved along a direction.
func TestGradientMatchesDifferencesOfWholeEpisodes(t *testing.T) {
	for name, change := range map[string]func(*agent.Config, *swingingLead){
		"the defaults":       func(*agent.Config, *swingingLead) {},
		"near the set speed": func(_ *agent.Config, l *swingingLead) { l.setSpeed = 14.5 },
		"a dead time":        func(c *agent.Config, _ *swingingLead) { c.Flaws.DeadTime = 0.3 },
		"a cost of energy":   func(c *agent.Config, _ *swingingLead) { c.Reward.Energy = 1 },
		"the first features": func(c *agent.Config, _ *swingingLead) { c.Features = policy.V1 },
		"the guard caffnet":  func(c *agent.Config, _ *swingingLead) { c.Guard = policy.CAffNet },
		"the guard none":     func(c *agent.Config, _ *swingingLead) { c.Guard, c.Vehicle.MinAccel = policy.Unguarded, -4 },
		"a user's reward": func(c *agent.Config, _ *swingingLead) {
			c.Reward.Func = func(from, to *sim.Row) float64 {
				return -0.01 * (from.Command*from.Command + math.Abs(to.Lead.Gap-100)/to.Ego.Speed)
			}
		},
	} {
		cfg, lead := agent.DefaultConfig(), swingingLead{setSpeed: 40}
		change(&cfg, &lead)
		env, err := newEnvironment(cfg, func(uint64) sim.Traffic { return lead })
		require.NoError(t, err)
		rng := rand.New(rand.NewPCG(4, 0))
		net := nn.New(rng, cfg.Features.Len(), 24, cfg.Policy().Outputs())
		for i := range net.Params() {
			net.Params()[i] *= 0.2 // so that it drives on at about the same speed
		}
		w := newWorker(cfg, nil, net)
		loss := func() float64 {
			env.Reset(0)
			driven, err := w.tape.record(t.Context(), env)
			require.NoError(t, err)
			for _, s := range w.tape.steps {
				for _, z := range s.raw {
					driven.Reward -= rawPenalty * float64(z*z)
				}
			}
			return -driven.Reward
		}
		loss()
		gradient := make([]float32, len(net.Params()))
		w.adjoint.gradient(t.Context(), gradient, &w.tape)

		for range 3 {
			const h = 2e-4
			direction, start := nn.New(rng, net.Sizes()...).Params(), net.Clone().Params()
			lossAt := func(step float32) float64 {
				for i, d := range direction {
					net.Params()[i] = start[i] + step*d
				}
				return loss()
			}
			want := (lossAt(h) - lossAt(-h)) / (2 * h)
			copy(net.Params(), start)
			typical := math.Sqrt(dot(gradient, gradient) * dot(direction, direction) / float64(len(start)))
			assert.InDelta(t, want, dot(gradient, direction), 0.03*max(math.Abs(want), typical), name)
		}
	}
}

// brief has one stage of TD3 and three of refinement.
func brief() agent.Config {
	cfg := agent.DefaultConfig()
	cfg.Training.Steps, cfg.Training.Hidden, cfg.Training.Warmup, cfg.Training.Replay = 500, []int{16, 16}, 1000, 20_000
	cfg.Refine.Updates, cfg.Refine.Episodes, cfg.Refine.Rate, cfg.ValidationEpisodes = 40_000, 3, 0.02, 4
	return cfg
}

func policyBytes(t *testing.T, p *agent.Policy) []byte {
	var b bytes.Buffer
	require.NoError(t, p.Write(&b))
	return b.Bytes()
}

func TestRefinementIsTheSameAtAnyThreadCountAndAcrossResumes(t *testing.T) {
	cfg := brief()
	cfg.Training.Threads = 1
	calm, curve := trainCurve(t, cfg)
	require.Len(t, curve, 5)
	last := curve[4]
	assert.Equal(t, []int{525, 25, 0}, []int{last.Updates, last.Refinements, last.Terminals})
	assert.Greater(t, last.Return, curve[1].Return, "refinement improves on TD3")

	rough, err := NewTrainer(cfg)
	require.NoError(t, err)
	for !rough.Done() {
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := rough.Next(cancelled)
		require.ErrorIs(t, err, context.Canceled)
		_, err = rough.Next(t.Context())
		require.NoError(t, err)

		var checkpoint bytes.Buffer
		require.NoError(t, rough.Save(&checkpoint))
		cfg.Training.Threads++
		rough, err = LoadTrainer(cfg, &checkpoint)
		require.NoError(t, err)
	}
	assert.True(t, bytes.Equal(policyBytes(t, calm.Latest()), policyBytes(t, rough.Latest())))
	assert.True(t, bytes.Equal(policyBytes(t, calm.Best()), policyBytes(t, rough.Best())))
	assert.Equal(t, last.EnvSteps, rough.Curve()[4].EnvSteps)
}

func TestTrainingFromAPolicyStartsAsGoodAsIt(t *testing.T) {
	origin, err := agent.DefaultPolicy()
	require.NoError(t, err)
	cfg := origin.FineTuningConfig()
	cfg.From, cfg.Training.Steps, cfg.ValidationEpisodes = filepath.Join(t.TempDir(), "policy.json"), 200, 4
	require.NoError(t, origin.Save(cfg.From))
	cfg.Vehicle.Lag = 0.8
	trainer, err := NewTrainer(cfg)
	require.NoError(t, err)
	assert.Equal(t, origin.Layers(), trainer.Best().Layers())
	for !trainer.Done() {
		_, err := trainer.Next(t.Context())
		require.NoError(t, err)
	}
	shortfall, err := trainer.Shortfall(t.Context())
	require.NoError(t, err)
	assert.Empty(t, shortfall)

	cfg.Training.Hidden = []int{8}
	_, err = NewTrainer(cfg)
	assert.ErrorContains(t, err, "cannot have features v2, hidden layers [8]")
}

func TestUselessLearningRatesAreReported(t *testing.T) {
	cfg := brief()
	cfg.Training.ActorRate, cfg.Training.CriticRate, cfg.Refine.Rate = 1, 1, 1
	trainer, _ := trainCurve(t, cfg)
	shortfall, err := trainer.Shortfall(t.Context())
	require.NoError(t, err)
	assert.Contains(t, shortfall, "learning failed")
}

func TestSettingsPastTheMemoryLimitAreRefused(t *testing.T) {
	cfg := agent.DefaultConfig()
	cfg.Training.Hidden, cfg.Refine.Episodes = []int{2048, 2048}, 1024
	assert.ErrorContains(t, Check(cfg), "refine.episodes is too many")
	cfg.Refine.Enabled = false
	assert.NoError(t, Check(cfg))
}

func TestACheckpointOfTheFirstReleaseGoesOnWithItsActor(t *testing.T) {
	const run = "../../testdata/released/interrupted/"
	released, err := agent.LoadPolicy(run + "policy.json")
	require.NoError(t, err)
	require.Equal(t, 6000, released.Updates)
	checkpoint, err := os.ReadFile(run + "checkpoints/update-0000006000.ckpt")
	require.NoError(t, err)

	trainer, err := LoadTrainer(released.Config, bytes.NewReader(checkpoint))
	require.NoError(t, err)
	assert.Equal(t, 6000, trainer.Latest().Updates)
	assert.Equal(t, released.Layers(), trainer.Latest().Layers())
	point, err := trainer.Next(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 10_000, point.Updates)
}
