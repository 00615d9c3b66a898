package playlist

import (
	"errors"
	"fmt"
	"slices"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/scene"
)

// A driver is a controller with its settings.
type driver struct {
	name   string
	runner judge.Runner
}

// drivers returns a driver for each run and each controller. A run on its own fills
// the road with the stages of its training.
func (f Flags) drivers(runs []string) ([]driver, error) {
	names := slices.Concat(runs, f.Controller)
	if len(names) == 0 {
		names = []string{"default"}
	}
	if f.OnAndOff && f.Shield != nil {
		return nil, errors.New("--on-and-off shows both choices of --shield; give one or the other")
	}
	setups, err := f.Setups(names...)
	if err != nil {
		return nil, err
	}
	var drivers []driver
	for _, setup := range setups {
		switch d := (driver{name: setup.Kind.Name, runner: setup.Runner()}); {
		case f.OnAndOff:
			on, off := d, d
			on.runner.Config.Shielded, off.runner.Config.Shielded = true, false
			drivers = append(drivers, on, off)
		case len(runs) == 1 && len(names) == 1 && f.Cars == 0:
			return stages(runs[0], setup)
		default:
			drivers = append(drivers, d)
		}
	}
	switch {
	case len(drivers) > scene.MaxSideBySide:
		return nil, fmt.Errorf("%d lanes do not fit side by side; the most is %d", len(drivers), scene.MaxSideBySide)
	case len(drivers) > 1 && f.Cars != 0:
		return nil, errors.New("a platoon fills the road, so --cars takes one controller and no --on-and-off")
	}
	return drivers, nil
}

// stages returns drivers for a run's best policy, a few earlier ones, and the untrained one.
func stages(dir string, setup cli.Setup) ([]driver, error) {
	const mostEarlier = 3
	policies, err := rundir.Snapshots(dir)
	if err != nil {
		return nil, err
	}
	best := setup.Kind.Policy
	policies = slices.DeleteFunc(policies, func(p *agent.Policy) bool { return p.Updates >= best.Updates })
	if n := len(policies); n > mostEarlier {
		policies = []*agent.Policy{policies[0], policies[1], policies[(n+1)/2]}
	}

	var drivers []driver
	for _, p := range slices.Backward(append(policies, best)) {
		d := driver{name: fmt.Sprintf("%d updates", p.Updates), runner: setup.Runner()}
		if p.Updates == 0 && p.Config.From != "" {
			d.name = "at the start"
		} else if p.Updates == 0 {
			d.name = "untrained"
		}
		d.runner.Controller = func(sim.Config) (sim.Controller, error) { return p.Controller(), nil }
		drivers = append(drivers, d)
	}
	return drivers, nil
}
