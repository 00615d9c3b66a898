package cli

import (
	"cmp"
	"time"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/external"
	"github.com/headway/headway/agent/external/serve"
	"github.com/headway/headway/agent/policy"
)

// TaskFlags choose what a controller sees, the same way for "headway env" and the commands that drive.
type TaskFlags struct {
	Features policy.FeatureSet `help:"The features that an agent sees, with their standstill hold (default: v1)." placeholder:"SET"`
	Sensors  string            `enum:"filtered,raw" default:"filtered" help:"What the controller sees: the shield's filtered estimates (default), or the raw readings." placeholder:"filtered|raw"`
}

// Task returns the settings of the environment in which outside agents learn.
func (f TaskFlags) Task(settings SettingsFlags) (agent.Config, error) {
	cfg, err := serve.Task(*cmp.Or(settings.Preset, new("default")))
	if err != nil {
		return cfg, err
	}
	settings.Preset = nil
	if cfg, err = settings.Resolve(cfg); err != nil {
		return cfg, err
	}
	cfg.Features, cfg.RawSensors = cmp.Or(f.Features, cfg.Features), f.Sensors == "raw"
	return cfg, cfg.Validate()
}

// setUpTask gives each controller its sensors, and each agent what "headway env" would under the same flags.
func (f EpisodeFlags) setUpTask(setups []Setup) error {
	unused := Refuse("needs an agent: controller; a policy brings its own", "features")
	for i := range setups {
		s := &setups[i]
		if s.RawSensors = f.Sensors == "raw"; s.Kind.Agent {
			task, err := f.Task(f.SettingsFlags)
			if err != nil {
				return err
			}
			s.options.Features, s.options.Guard, unused = task.Features, task.Guard, nil
			if !Given("patience") {
				s.options.Patience = time.Minute // PyTorch can take over 10 s to load
			}
		}
	}
	return unused
}

// AgentFeatures returns the features that the controller is sent, if it is an agent.
func (s Setup) AgentFeatures() policy.FeatureSet { return s.options.Features }

func (f EpisodeFlags) bindFMUs(setups []Setup) error {
	var fmus []*external.FMU
	for _, s := range setups {
		if s.Kind.FMU != nil {
			fmus = append(fmus, s.Kind.FMU)
			Tell(s.Kind.FMU.Mismatch(s.Safety()))
		}
	}
	if len(fmus) == 0 {
		return Refuse("needs an FMU as the controller", "signals")
	}
	notes, err := external.Bind(f.Signals, fmus...)
	Tell(notes)
	return err
}
