package scenarios_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

// law is a controller without memory.
type law func(sim.Observation) float64

func (law) Reset()                                       {}
func (l law) Accel(obs sim.Observation) (float64, error) { return l(obs), nil }

func coast(sim.Observation) float64 { return 0 }

// unshielded returns a runner in which the car does just what the law asks.
func unshielded(l law) scenarios.Runner {
	cfg := sim.DefaultConfig()
	cfg.Shielded = false
	return scenarios.Runner{Config: cfg, Controller: func(sim.Config) (sim.Controller, error) { return l, nil }}
}

// shielded returns a runner of the named controller, under the default settings.
func shielded(t testing.TB, controller string) scenarios.Runner {
	kind, err := agent.Lookup(controller)
	require.NoError(t, err)
	return scenarios.Runner{Config: sim.DefaultConfig(), Seed: 1, Controller: func(cfg sim.Config) (sim.Controller, error) {
		return kind.New(agent.Options{Config: cfg, Seed: 1})
	}}
}

func openText(t testing.TB, text string) (scenarios.Set, error) {
	path := filepath.Join(t.TempDir(), "a.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return scenarios.Open(path, scenarios.Options{})
}

func setOfText(t testing.TB, text string) scenarios.Set {
	set, err := openText(t, text)
	require.NoError(t, err)
	return set
}

func caseOfText(t testing.TB, text string) scenarios.Case {
	c, err := setOfText(t, text).Case(0)
	require.NoError(t, err)
	return c
}

func driveText(t testing.TB, r scenarios.Runner, text string) (scenarios.Outcome, sim.Trace) {
	outcome, trace, err := r.Drive(caseOfText(t, text))
	require.NoError(t, err)
	return outcome, trace
}
