package agent

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/td3"
)

func briefly(t *testing.T, guard Guard, steps int) Config {
	cfg, err := Preset("paper")
	require.NoError(t, err)
	cfg.Guard, cfg.Training.Steps, cfg.ValidationEpisodes = guard, steps, 8
	return cfg
}

func trainCurve(t *testing.T, cfg Config) (*Trainer, []Point) {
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
	trainer, curve := trainCurve(t, briefly(t, Polytope, 10_000))
	assert.Zero(t, curve[len(curve)-1].Terminals)

	score, err := trainer.Best().Score(t.Context(), 100, 5)
	require.NoError(t, err)
	assert.Less(t, float64(score.Tracking), 1.1, "the paper's")
	assert.Less(t, float64(score.Discomfort), 0.61, "the paper's")
}

func TestOnlyTheUnguardedActorCrashesInTraining(t *testing.T) {
	for guard, crashes := range map[Guard]bool{Polytope: false, Clip: false, Unguarded: true} {
		cfg := briefly(t, guard, 300)
		cfg.Traffic, cfg.Training.Batch, cfg.Training.Envs = "default", 16, 64
		_, curve := trainCurve(t, cfg)
		assert.Equal(t, crashes, curve[len(curve)-1].Terminals > 0, guard)
	}
}

func TestAnInterruptedTrainingStillGivesAPolicy(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	policy, err := Train(ctx, briefly(t, Polytope, 1000))
	require.ErrorIs(t, err, context.Canceled)
	score, err := policy.Score(t.Context(), 3, 1)
	require.NoError(t, err)
	assert.Zero(t, score.Collisions)
}

// The critics are told the cost of an action, so it must be the reward's own.
func TestActionCostIsTheRewardsCostOfJerk(t *testing.T) {
	cfg := briefly(t, Polytope, 1)
	cfg.Reward = Reward{Kind: SmoothReward, Far: 1, Jerk: 0.7}
	env, err := NewEnvironment(cfg)
	require.NoError(t, err)
	obs, constraint := make([]float32, numFeatures), make([]float32, 2)
	l := lesson{Environment: env}
	l.Reset(0, obs, constraint)
	for range 20 {
		action := 0.3*constraint[0] + 0.7*constraint[1]
		reward, end := l.Step([]float32{action}, obs, constraint)
		require.Equal(t, td3.Running, end)
		assert.InDelta(t, -cfg.actionCost()*square(float64(action)), reward, 1e-7)
	}
}
