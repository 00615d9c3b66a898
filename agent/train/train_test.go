package train

import (
	"bytes"
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/td3"
)

func briefly(t *testing.T, guard policy.Guard, steps int) agent.Config {
	cfg, err := agent.Preset("paper")
	require.NoError(t, err)
	cfg.Guard, cfg.Training.Steps, cfg.ValidationEpisodes = guard, steps, 8
	return cfg
}

func trainCurve(t *testing.T, cfg agent.Config) (*Trainer, []Point) {
	trainer, err := NewTrainer(cfg)
	require.NoError(t, err)
	for !trainer.Done() {
		_, err := trainer.Next(t.Context())
		require.NoError(t, err)
	}
	return trainer, trainer.Curve()
}

func TestTrainingLearnsToFollow(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for a few seconds")
	}
	trainer, curve := trainCurve(t, briefly(t, policy.Polytope, 7000))
	assert.Zero(t, curve[len(curve)-1].Terminals)

	score, err := trainer.Best().Score(t.Context(), 100, 5)
	require.NoError(t, err)
	assert.Less(t, float64(score.Tracking), 1.1, "the paper's")
	assert.Less(t, float64(score.Discomfort), 0.61, "the paper's")
}

func TestOnlyTheUnguardedActorCrashesInTraining(t *testing.T) {
	for guard, crashes := range map[policy.Guard]bool{policy.Polytope: false, policy.Clip: false, policy.Unguarded: true} {
		cfg := briefly(t, guard, 300)
		cfg.Traffic, cfg.Training.Batch, cfg.Training.Envs = "default", 16, 64
		_, curve := trainCurve(t, cfg)
		assert.Equal(t, crashes, curve[len(curve)-1].Terminals > 0, guard)
	}
}

func TestAnInterruptedTrainingStillGivesAPolicy(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	policy, err := Train(ctx, briefly(t, policy.Polytope, 1000))
	require.ErrorIs(t, err, context.Canceled)
	score, err := policy.Score(t.Context(), 3, 1)
	require.NoError(t, err)
	assert.Zero(t, score.Collisions)
}

// The critics are told the cost of an action, so it must be the reward's own.
func TestActionCostIsTheRewardsCostOfJerk(t *testing.T) {
	cfg := briefly(t, policy.Polytope, 1)
	cfg.Reward = agent.Reward{Kind: agent.SmoothReward, Far: 1, Jerk: 0.7}
	env, err := NewEnvironment(cfg)
	require.NoError(t, err)
	obs, constraint := make([]float32, cfg.Features.Len()), make([]float32, 2)
	l := td3Env{Environment: env}
	l.Reset(0, obs, constraint)
	for range 20 {
		action := 0.3*constraint[0] + 0.7*constraint[1]
		reward, end := l.Step([]float32{action}, obs, constraint)
		require.Equal(t, td3.Running, end)
		assert.InDelta(t, -actionCost(&cfg)*math.Pow(float64(action), 2), reward, 1e-7)
	}
}

func TestCAffNetTrainsWithoutCollisionAndReloads(t *testing.T) {
	for _, nullSpace := range []bool{true, false} {
		cfg := agent.DefaultConfig()
		cfg.Guard = policy.CAffNet
		cfg.CAffNet.NullSpace, cfg.ValidationEpisodes = nullSpace, 2
		cfg.Training.Steps, cfg.Training.Replay = 300, 50_000
		var files [2]bytes.Buffer
		for i := range files {
			cfg.Training.Threads = i + 1
			trainer, err := NewTrainer(cfg)
			require.NoError(t, err)
			for !trainer.Done() {
				point, err := trainer.Next(t.Context())
				require.NoError(t, err)
				require.Zero(t, point.Terminals+point.Score.Collisions)
			}
			require.NoError(t, trainer.Latest().Write(&files[i]))
		}
		require.True(t, bytes.Equal(files[0].Bytes(), files[1].Bytes()), "threads must not matter")
		read, err := agent.ReadPolicy("policy", &files[0])
		require.NoError(t, err)
		assert.Equal(t, cfg.CAffNet, read.Config.CAffNet)
	}
}
