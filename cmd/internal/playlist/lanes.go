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

// A lane is a controller with its settings.
type lane struct {
	name   string
	runner judge.Runner
}

// lanes returns a lane for each run and each controller. A run on its own fills
// the road with the stages of its training.
func (f Flags) lanes(runs []string) ([]lane, error) {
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
	var lanes []lane
	for _, setup := range setups {
		switch l := (lane{name: setup.Kind.Name, runner: setup.Runner()}); {
		case f.OnAndOff:
			on, off := l, l
			on.runner.Config.Shielded, off.runner.Config.Shielded = true, false
			lanes = append(lanes, on, off)
		case len(runs) == 1 && len(names) == 1 && f.Cars == 0:
			return stages(runs[0], setup)
		default:
			lanes = append(lanes, l)
		}
	}
	switch {
	case len(lanes) > scene.MaxLanes:
		return nil, fmt.Errorf("%d lanes do not fit side by side; the most is %d", len(lanes), scene.MaxLanes)
	case len(lanes) > 1 && f.Cars != 0:
		return nil, errors.New("a platoon fills the road, so --cars takes one controller and no --on-and-off")
	}
	return lanes, nil
}

// stages returns lanes for a run's best policy, a few earlier ones, and the untrained one.
func stages(dir string, setup cli.Setup) ([]lane, error) {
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

	var lanes []lane
	for _, p := range slices.Backward(append(policies, best)) {
		l := lane{name: fmt.Sprintf("%d updates", p.Updates), runner: setup.Runner()}
		if p.Updates == 0 {
			l.name = "untrained"
		}
		l.runner.Controller = func(sim.Config) (sim.Controller, error) { return p.Controller(), nil }
		lanes = append(lanes, l)
	}
	return lanes, nil
}
