package agent

import (
	"cmp"
	"math"
	"slices"

	"github.com/headway/headway/internal/check"
)

// Refinement holds the settings of the phase after TD3, which improves its actor by
// gradients through the simulator.
type Refinement struct {
	// Enabled is false for TD3 alone.
	Enabled bool `json:"enabled" yaml:"enabled"`
	// Updates is the number of its updates. Under 20,000 training.steps it shrinks with their square, so that a short run stays short.
	Updates int `json:"updates" yaml:"updates"`
	// Episodes is the number of whole episodes in each update.
	Episodes int `json:"episodes" yaml:"episodes"`
	// Rate is the learning rate at the start. It falls linearly to 0.
	Rate float64 `json:"rate" yaml:"rate"`
	// Realistic is the share of the episodes in which a car without flaws is given those of the realistic preset.
	Realistic float64 `json:"realistic" yaml:"realistic"`
}

// usualSteps is the length of TD3 in every preset.
const usualSteps = 20_000

// Validate reports the first impossible setting.
func (r Refinement) Validate() error {
	if !r.Enabled {
		return nil
	}
	return cmp.Or(
		check.Range("updates", r.Updates, 0, 10_000_000),
		check.Range("episodes", r.Episodes, 1, 1024),
		check.Range("rate", r.Rate, 1e-9, 1e6),
		check.Range("realistic", r.Realistic, 0, 1),
	)
}

// Refinements returns the number of updates in refinement. The paper's reward is a
// table, which has no slope to follow.
func (c Config) Refinements() int {
	if !c.Refine.Enabled || c.Reward.Kind == PaperReward && c.Reward.Func == nil {
		return 0
	}
	share := min(1, float64(c.Training.Steps)/usualSteps)
	return int(math.Ceil(float64(c.Refine.Updates) * share * share))
}

// FineTuningConfig returns the settings with which training goes on from a policy: its own,
// but for today's schedule if it is from before there was any refinement.
func (p *Policy) FineTuningConfig() Config {
	cfg := p.Config
	cfg.Training.Hidden = slices.Clone(cfg.Training.Hidden)
	if cfg.Refine == (Refinement{}) {
		cfg.Training.Steps, cfg.Refine = usualSteps, DefaultConfig().Refine
	}
	return cfg
}
