package agent

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent/policy"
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
	// Features is what the network sees: v2, with memory and the second car, or v1.
	Features policy.FeatureSet `json:"features" yaml:"features"`
	// Guard is the actor's last layer: polytope, caffnet, clip or none.
	Guard policy.Guard `json:"guard" yaml:"guard"`
	// CAffNet holds the settings of that guard.
	CAffNet policy.CAffNetSettings `json:"caffnet" yaml:"caffnet"`
	// Reward says what good driving is. Its error e is 2·gap/(gap to keep) − 2.
	Reward Reward `json:"reward" yaml:"reward"`
	// Training holds the settings of TD3.
	Training td3.Config `json:"training" yaml:"training"`
	// Refine holds the settings of the refinement that follows it.
	Refine Refinement `json:"refine" yaml:"refine"`
	// From is a run or a policy file whose actor training starts from, in place of a random one.
	From string `json:"from,omitempty" yaml:"from"`
	// EpisodeTime cuts TD3's episodes short, in s, so that more of them start.
	EpisodeTime float64 `json:"episode_time" yaml:"episode_time"`
	// ValidationEpisodes is the number of episodes on which the best policy is chosen.
	ValidationEpisodes int `json:"validation_episodes" yaml:"validation_episodes"`
}

// DefaultConfig returns the settings of the default preset.
func DefaultConfig() Config {
	t := td3.DefaultConfig()
	t.Seed, t.Steps, t.Replay = 1, usualSteps, 1_000_000
	t.Hidden = []int{32, 32}
	t.Discount, t.Polyak, t.ActorRate, t.CriticRate = 0.984, 0.005, 3e-4, 6e-4
	t.Huber, t.ValueKnee, t.RawPenalty = 0.003, 0.003, 3e-5
	t.ExplorationNoise = 0.5
	return Config{
		Traffic:    sim.Everyday,
		Config:     sim.DefaultConfig(),
		Recordings: Recordings{Share: 0.5},
		Features:   policy.V2,
		Guard:      policy.Polytope,
		CAffNet:    policy.DefaultCAffNet(),
		Reward: Reward{
			Kind: SmoothReward, Gap: 4.8, Far: 0.3, Near: 0.3, Clearance: 0.1, Steady: 3,
			Anticipation: 5.5, AnticipationSpeed: 25, Margin: -0.25, Intrusion: 120,
			Accel: 1, Surge: 4, Harsh: 80, Jerk: 0.8, Chase: 20, Retreat: 15, Approach: 2, Crash: 10,
		},
		Training:           t,
		Refine:             Refinement{Enabled: true, Updates: 2000, Episodes: 8, Rate: 8e-3, Realistic: 0.625},
		EpisodeTime:        100,
		ValidationEpisodes: 64,
	}
}

// Preset returns the settings that go by a name: default, paper or realistic.
func Preset(name string) (Config, error) {
	cfg := DefaultConfig()
	switch name {
	case "paper":
		cfg.Traffic, cfg.Config = sim.Paper, sim.PaperConfig()
		// The benchmark's tracking and discomfort, and the depth of each approach for its safety.
		cfg.Reward = Reward{Kind: SmoothReward, Gap: 0.735, Far: 10, Intrusion: 600, Accel: 1, Jerk: 0.5, Crash: 10}
		t := &cfg.Training
		t.Discount, t.Polyak, t.Huber, t.ValueKnee = 0.99, 0.003, 0.01, 0.03
		t.ExplorationNoise, t.TargetNoise, t.TargetNoiseClip = 1, 0.3, 0.6
		t.CriticRate, t.Decay = 2e-3, 0.8
		cfg.Refine = Refinement{Enabled: true, Updates: 260, Episodes: 8, Rate: 8e-3}
		cfg.EpisodeTime, cfg.ValidationEpisodes = 80, 32
	case "realistic":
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
		c.Policy().Validate(),
		check.In("reward", c.Reward.Validate()),
		check.In("training", c.Training.Validate()),
		check.In("refine", c.Refine.Validate()),
		check.Range("episode_time", c.EpisodeTime, 1, 3600),
		check.Range("validation_episodes", c.ValidationEpisodes, 1, 100_000),
	)
}

// Policy returns the settings that bear on how a policy drives.
func (c Config) Policy() policy.Settings {
	return policy.Settings{Vehicle: c.Vehicle, Shield: c.Shield, Spacing: c.Spacing, Features: c.Features, Guard: c.Guard, CAffNet: c.CAffNet}
}

// World returns the settings under which a policy is trained and scored.
func (c Config) World() sim.Config {
	c.Shielded = c.Shielded && c.Guard != policy.Unguarded
	return c.Config
}

// Matches returns nil if both settings lead to the same policy. If not, its error
// names the first difference, and reads on from whatever was made with c.
func (c Config) Matches(other Config) error {
	c.Training.Threads = other.Training.Threads
	c.Features, other.Features = cmp.Or(c.Features, policy.V1), cmp.Or(other.Features, policy.V1)
	var ours, theirs yaml.Node
	if err := cmp.Or(ours.Encode(c), theirs.Encode(other)); err != nil {
		return err
	}
	return firstDifference("", &ours, &theirs)
}

// firstDifference compares two values of one layout, which have a dotted key.
func firstDifference(key string, was, now *yaml.Node) error {
	if was.Kind != yaml.MappingNode {
		if was, now := spell(was), spell(now); was != now {
			return fmt.Errorf(`was made with "%s: %s", not "%[1]s: %[3]s"`, key, was, now)
		}
		return nil
	}
	for i := 0; i < len(was.Content); i += 2 {
		inner := strings.TrimPrefix(key+"."+was.Content[i].Value, ".")
		if err := firstDifference(inner, was.Content[i+1], now.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

// spell returns a single value, or a list of them, on one line.
func spell(value *yaml.Node) string {
	if value.Kind != yaml.SequenceNode {
		return cmp.Or(value.Value, "''")
	}
	var items []string
	for _, item := range value.Content {
		items = append(items, spell(item))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
