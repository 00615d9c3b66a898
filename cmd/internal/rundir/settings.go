package rundir

import (
	"cmp"

	"github.com/headway/headway/agent"
)

// NewSettings returns those of a new run. The function over applies what the user has
// stated to a base: the preset, or if that is "" the defaults. A policy to start from
// brings its network, and takes the defaults' place. The caller checks that it can be read.
func NewSettings(preset string, over func(base agent.Config) (agent.Config, error)) (agent.Config, error) {
	base, err := agent.Preset(cmp.Or(preset, "default"))
	if err != nil {
		return base, err
	}
	cfg, err := over(base)
	if err != nil || cfg.From == "" {
		return cfg, err
	}
	if origin, err := agent.LoadPolicy(cfg.From); err == nil {
		own := origin.FineTuningConfig()
		if preset == "" {
			base = own
		}
		base.Features, base.Guard, base.CAffNet, base.Training.Hidden = own.Features, own.Guard, own.CAffNet, own.Training.Hidden
	}
	return over(base)
}
