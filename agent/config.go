package agent

import (
	"cmp"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/sim"
)

// Config holds every setting. It is the layout of a --config file.
type Config struct {
	// Traffic is the kind of generated traffic: default or paper.
	Traffic    sim.Generator `json:"traffic" yaml:"traffic"`
	sim.Config `yaml:",inline"`
}

// Preset returns the settings that go by a name: default or paper.
func Preset(name string) (Config, error) {
	cfg := Config{Traffic: sim.Everyday, Config: sim.DefaultConfig()}
	if name == "paper" {
		cfg.Traffic, cfg.Config = sim.Paper, sim.PaperConfig()
	}
	return cfg, check.OneOf("preset", name, "default", "paper")
}

// Validate reports the first impossible setting.
func (c Config) Validate() error {
	return cmp.Or(
		check.OneOf("traffic", c.Traffic, sim.Everyday, sim.Paper),
		c.Config.Validate(),
	)
}
