// Package cli holds the flags that headway and headway-view share, and turns
// them into settings and controllers.
package cli

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/internal/yamlfile"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// SettingsFlags choose the car, the shield and the traffic.
type SettingsFlags struct {
	Preset    *string           `enum:"default,paper,realistic" help:"Named settings: ${enum}." placeholder:"P"`
	Config    string            `once:"put the settings in one file" help:"YAML file of settings, which win over the preset's." placeholder:"FILE"`
	Shield    *string           `enum:"on,off" help:"Whether the shield limits the controller: on (default) or off." placeholder:"on|off"`
	LeadModel *safety.LeadModel `enum:"worst-case,constant" help:"What the shield assumes of the lead: worst-case (default), or constant, the paper's rule." placeholder:"M"`
}

// Resolve returns the settings: flags win over the file, that over the preset,
// and that over cfg.
func (f SettingsFlags) Resolve(cfg agent.Config) (_ agent.Config, err error) {
	if f.Preset != nil {
		if cfg, err = agent.Preset(*f.Preset); err != nil {
			return cfg, err
		}
	}
	if f.Config != "" {
		notes, err := yamlfile.Load(f.Config, &cfg)
		if err != nil {
			return cfg, err
		}
		Tell(notes)
	}
	if f.Shield != nil {
		cfg.Shielded = *f.Shield == "on"
	}
	if f.LeadModel != nil {
		cfg.Shield.LeadModel = *f.LeadModel
	}
	if !cfg.Shielded {
		Ignore("the shield is off", "lead-model")
	}
	return cfg, cfg.Validate()
}

// EpisodeFlags are those of every command that drives, but for the controller.
type EpisodeFlags struct {
	SettingsFlags
	Seed     uint64   `default:"1" help:"Seed of all that is random (default: ${default})." placeholder:"N"`
	Patience Duration `default:"10s" help:"Time that a program or an FMU has for each answer (default: ${default})." placeholder:"TIME"`
	Signals  string   `once:"join the lists with a comma" help:"An FMU's variables, where their names do not tell: gap_m=Range,ego_speed_mps=V:km/h,accel_mps2=Cmd,Enable=1." placeholder:"SIGNAL=NAME,..."`
	TaskFlags
}

// DriveFlags are those of a command that drives one controller.
type DriveFlags struct {
	Controller string `once:"headway compare takes several" default:"default" help:"default, a run directory or policy file, idm, linear, sumo-acc, mpc, full-throttle, random, FILE.fmu, exec:COMMAND or agent:COMMAND. LABEL=C names it in tables and plots." placeholder:"C"`
	EpisodeFlags
}

// A Setup is a kind of controller, with the settings under which it drives.
type Setup struct {
	agent.Config
	Kind    agent.Kind
	Seed    uint64
	options agent.Options // but for the car and the seed
}

// Setup resolves the flags.
func (f DriveFlags) Setup() (Setup, error) { return f.SetupFor(f.Controller) }

// SetupFor resolves the flags for the named controller.
func (f EpisodeFlags) SetupFor(controller string) (Setup, error) {
	setups, err := f.Setups(controller)
	if err != nil {
		return Setup{}, err
	}
	return setups[0], nil
}

// Setups resolves the flags for all the controllers of a command.
func (f EpisodeFlags) Setups(controllers ...string) ([]Setup, error) {
	setups := make([]Setup, len(controllers))
	for i, name := range controllers {
		setup, err := f.SettingsFlags.SetupFor(name)
		if err != nil {
			return nil, err
		}
		setup.Seed, setup.options.Patience = f.Seed, time.Duration(f.Patience)
		setups[i] = setup
	}
	if !slices.ContainsFunc(setups, func(s Setup) bool { return s.Kind.External }) {
		Ignore("only a controller in another process can be late", "patience")
	}
	return setups, cmp.Or(f.setUpTask(setups), f.bindFMUs(setups))
}

// SetupFor resolves the settings alone for the named controller.
func (f SettingsFlags) SetupFor(controller string) (Setup, error) {
	kind, err := agent.Lookup(controller)
	if err != nil {
		return Setup{}, err
	}
	cfg := agent.DefaultConfig()
	if kind.Policy != nil {
		cfg = kind.Policy.Config
		cfg.Shielded = true // however it was trained, only the user turns the shield off
	}
	if cfg, err = f.Resolve(cfg); err != nil {
		return Setup{}, err
	}
	return Setup{Config: cfg, Kind: kind}, protect(cfg.Recordings.Files...)
}

// Controller returns a new controller. The caller passes it to [sim.Release] when done.
func (s Setup) Controller() (sim.Controller, error) {
	o := s.options
	o.Config, o.Seed, o.Context, o.Stderr, o.Tell = s.Config.Config, s.Seed, Interrupt(), os.Stderr, Tell
	return s.Kind.New(o)
}

// Batch returns a batch of episodes in the given traffic.
func (s Setup) Batch(episodes int, traffic func(i int) (sim.Traffic, error)) sim.Batch {
	return sim.Batch{Config: s.Config.Config, Episodes: episodes, Seed: s.Seed, Traffic: traffic, Controller: s.Controller}
}

// Generated returns a batch of episodes in the settings' generated traffic.
func (s Setup) Generated(episodes int) sim.Batch {
	return s.Batch(episodes, s.Traffic.Series(s.Seed))
}
