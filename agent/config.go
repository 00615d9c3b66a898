package agent

import (
	"cmp"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
)

// Config holds every setting. It is the layout of a --config file.
type Config struct {
	// Traffic is the kind of generated traffic: default or paper.
	Traffic    sim.Generator `json:"traffic" yaml:"traffic"`
	sim.Config `yaml:",inline"`

	// Recordings holds real leaders to add to that traffic in training.
	Recordings Recordings `json:"recordings" yaml:"recordings"`
	// Guard is the actor's last layer: polytope, caffnet, clip or none.
	Guard Guard `json:"guard" yaml:"guard"`
	// CAffNet holds the settings of that guard.
	CAffNet CAffNetSettings `json:"caffnet" yaml:"caffnet"`
	// Reward says what good driving is. Its error e is 2·gap/(gap to keep) − 2.
	Reward Reward `json:"reward" yaml:"reward"`
	// Training holds the settings of TD3.
	Training td3.Config `json:"training" yaml:"training"`
	// EpisodeTime cuts training episodes short, in s, so that more of them start.
	EpisodeTime float64 `json:"episode_time" yaml:"episode_time"`
	// ValidationEpisodes is the number of episodes on which the best policy is chosen.
	ValidationEpisodes int `json:"validation_episodes" yaml:"validation_episodes"`
}

// DefaultConfig returns the settings of the default preset.
func DefaultConfig() Config {
	training := td3.DefaultConfig()
	training.Seed, training.Steps = 1, 200_000
	training.ActorRate, training.Huber, training.ValueKnee, training.RawPenalty = 3e-4, 0.003, 0.003, 3e-5
	training.Discount = 0.98
	training.ExplorationNoise, training.ExploreEvery, training.Wander = 0.5, training.NStep, 1
	return Config{
		Traffic:            sim.Everyday,
		Config:             sim.DefaultConfig(),
		Recordings:         Recordings{Share: 0.5},
		Guard:              Polytope,
		CAffNet:            defaultCAffNet(),
		Reward:             Reward{Kind: SmoothReward, Gap: 1, Far: 1, Settle: 0.8, Anticipation: 3, Close: 4, Accel: 0.5, Surge: 20, Jerk: 0.5, Looming: 100, Approach: 1.2, Crash: 10},
		Training:           training,
		EpisodeTime:        100,
		ValidationEpisodes: 128,
	}
}

// Preset returns the settings that go by a name: default, paper or realistic.
func Preset(name string) (Config, error) {
	cfg := DefaultConfig()
	if name == "paper" {
		cfg.Traffic, cfg.Config = sim.Paper, sim.PaperConfig()
		cfg.Reward = Reward{Kind: SmoothReward, Gap: 1, Far: 10, Close: 8, Margin: 0.15, Accel: 1, Jerk: 0.5, Crash: 10}
		cfg.Training.Discount, cfg.Training.Huber, cfg.Training.ValueKnee = 0.99, 0.02, 0.03
		cfg.EpisodeTime, cfg.ValidationEpisodes = 80, 64
	}
	if name == "realistic" {
		cfg.Config = sim.RealisticConfig()
	}
	return cfg, check.OneOf("preset", name, "default", "paper", "realistic")
}

// Validate reports the first impossible setting.
func (c Config) Validate() error {
	return cmp.Or(
		check.OneOf("traffic", c.Traffic, sim.Everyday, sim.Paper),
		c.Config.Validate(),
		check.In("recordings", c.Recordings.Validate()),
		check.OneOf("guard", c.Guard, Polytope, CAffNet, Clip, Unguarded),
		check.In("caffnet", c.CAffNet.Validate()),
		check.In("reward", c.Reward.Validate()),
		check.In("training", c.Training.Validate()),
		check.Range("episode_time", c.EpisodeTime, 1, 3600),
		check.Range("validation_episodes", c.ValidationEpisodes, 1, 100_000),
	)
}

// world returns the settings under which a policy is trained and scored.
func (c Config) world() sim.Config {
	c.Shielded = c.Shielded && c.Guard != Unguarded
	return c.Config
}
