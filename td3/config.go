package td3

import (
	"cmp"
	"fmt"

	"github.com/headway/headway/internal/check"
)

// Config holds every setting of training.
type Config struct {
	// Hidden lists the widths of the hidden layers, of the actor and of each critic.
	Hidden []int `yaml:"hidden,flow" json:"hidden"`
	// Steps is the number of gradient updates of the critics.
	Steps int `yaml:"steps" json:"steps"`
	// Batch is the number of transitions in each update.
	Batch int `yaml:"batch" json:"batch"`
	// Envs is the number of environments. Each takes one step for each update.
	Envs int `yaml:"envs" json:"envs"`
	// Warmup is the number of random environment steps before the first update.
	Warmup int `yaml:"warmup" json:"warmup"`
	// Replay is the number of environment steps that are kept to learn from.
	Replay int `yaml:"replay" json:"replay"`

	// Discount is the worth of a reward that comes one step later.
	Discount float64 `yaml:"discount" json:"discount"`
	// NStep is the number of real rewards in each of the critics' targets.
	NStep int `yaml:"n_step" json:"n_step"`
	// PolicyDelay is the number of updates of the critics to each of the actor and the targets.
	PolicyDelay int `yaml:"policy_delay" json:"policy_delay"`
	// Polyak is the fraction of the way that a target network moves in each of its updates.
	Polyak float64 `yaml:"polyak" json:"polyak"`

	// ActorRate is the actor's learning rate.
	ActorRate float64 `yaml:"actor_rate" json:"actor_rate"`
	// CriticRate is the critics' learning rate.
	CriticRate float64 `yaml:"critic_rate" json:"critic_rate"`
	// Decay is the last fraction of the steps, over which both rates fall linearly to 0.
	Decay float64 `yaml:"decay" json:"decay"`
	// Huber is the error beyond which the critics' loss is linear. With 0 it is squared throughout.
	Huber float64 `yaml:"huber" json:"huber"`
	// ValueKnee is the size beyond which the critics predict a value's square root, not the value. 0 means never.
	ValueKnee float64 `yaml:"value_knee" json:"value_knee"`
	// RawPenalty weighs the square of the actor's raw outputs in its loss, so that its guard does not saturate.
	RawPenalty float64 `yaml:"raw_penalty" json:"raw_penalty"`

	// ExplorationNoise is the standard deviation of the noise on actions that are taken, in their units.
	ExplorationNoise float64 `yaml:"exploration_noise" json:"exploration_noise"`
	// TargetNoise is the standard deviation of the noise on the actions in the critics' targets.
	TargetNoise float64 `yaml:"target_noise" json:"target_noise"`
	// TargetNoiseClip is the largest size of that noise.
	TargetNoiseClip float64 `yaml:"target_noise_clip" json:"target_noise_clip"`

	// BFloat16 lets gradients, and the values in layers of 128 or more, be computed from bfloat16 factors on processors where that is faster.
	BFloat16 bool `yaml:"bfloat16" json:"bfloat16"`
	// Seed fixes the first weights, the noise and the batches.
	Seed uint64 `yaml:"seed" json:"seed"`
	// Threads is the most threads to use; 0 chooses. Training uses up to 2, and its result does not depend on them.
	Threads int `yaml:"threads" json:"threads"`

	_ struct{} `retired:"averaging,explore_every,wander"`
}

// DefaultConfig returns settings for small problems whose observations, actions
// and returns are of order 1.
func DefaultConfig() Config {
	return Config{
		Hidden: []int{64, 64}, Steps: 100_000, Batch: 128, Envs: 16, Warmup: 10_000, Replay: 1_000_000,
		Discount: 0.99, NStep: 5, PolicyDelay: 2, Polyak: 0.01,
		ActorRate: 1e-3, CriticRate: 1e-3, Decay: 0.5, Huber: 1, RawPenalty: 1e-4,
		ExplorationNoise: 0.1, TargetNoise: 0.1, TargetNoiseClip: 0.25,
		BFloat16: true,
	}
}

// Validate reports the first impossible setting.
func (c Config) Validate() error {
	if n := len(c.Hidden); n < 1 || n > 8 {
		return &check.Error{Key: "hidden", Cause: fmt.Sprintf("must list 1 to 8 widths, not %d", n)}
	}
	for _, width := range c.Hidden {
		if err := check.Range("hidden", width, 1, 2048); err != nil {
			return err
		}
	}
	const large = 1e6
	return cmp.Or(
		check.Range("steps", c.Steps, 1, 2_000_000_000),
		check.Range("batch", c.Batch, 1, 8192),
		check.Range("envs", c.Envs, 1, 4096),
		check.Range("n_step", c.NStep, 1, 100),
		check.Range("policy_delay", c.PolicyDelay, 1, 32),
		check.Range("replay", c.Replay, c.Envs*minRingRows(c), 50_000_000),
		check.Range("warmup", c.Warmup, 0, 50_000_000),
		check.Range("discount", c.Discount, 0, 1),
		check.Range("polyak", c.Polyak, 1e-6, 1),
		check.Range("actor_rate", c.ActorRate, 1e-9, large),
		check.Range("critic_rate", c.CriticRate, 1e-9, large),
		check.Range("decay", c.Decay, 0, 1),
		check.Range("huber", c.Huber, 0, large),
		check.Range("value_knee", c.ValueKnee, 0, large),
		check.Range("raw_penalty", c.RawPenalty, 0, large),
		check.Range("exploration_noise", c.ExplorationNoise, 0, large),
		check.Range("target_noise", c.TargetNoise, 0, large),
		check.Range("target_noise_clip", c.TargetNoiseClip, 0, large),
		check.Range("threads", c.Threads, 0, 4096),
	)
}

// MaxMemory is the most that a trainer's networks, batches and replay buffer may take, in bytes.
const MaxMemory = 4 << 30

// Fits reports an error if valid settings would need more than [MaxMemory] for the problem.
func (c Config) Fits(p Problem) error {
	// There are three networks, each with a target. A weight has eight copies, as
	// gradients, moments and transposes, and a unit four values for each row.
	const networks, perWeight, perUnit, bytes = 3, 8, 4, 4
	rows, inputs := float64(max(c.Batch, c.Envs)), float64(p.Observation+p.Action)
	values := float64(newLayout(p).width+p.Action) * float64(c.Replay+(c.PolicyDelay+2)*c.Batch)
	for _, width := range c.Hidden {
		values += networks * float64(width) * (perWeight*inputs + perUnit*rows)
		inputs = float64(width)
	}
	if bytes*values > MaxMemory {
		return &check.Error{Key: "hidden", Cause: fmt.Sprintf(
			"%v, batch %d and replay %d need %.1f GiB of memory, and the limit is %d GiB; lower one of them",
			c.Hidden, c.Batch, c.Replay, bytes*values/(1<<30), MaxMemory>>30)}
	}
	return nil
}
