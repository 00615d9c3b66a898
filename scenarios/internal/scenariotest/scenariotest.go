// Package scenariotest holds what the tests of scenarios and its subpackages share.
package scenariotest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// A Law is a controller without memory.
type Law func(sim.Observation) float64

// Reset implements [sim.Controller].
func (Law) Reset() {}

// Accel implements [sim.Controller].
func (l Law) Accel(obs sim.Observation) (float64, error) { return l(obs), nil }

// Coast asks for nothing.
func Coast(sim.Observation) float64 { return 0 }

// Unshielded returns a runner in which the car does just what the law asks.
func Unshielded(l Law) judge.Runner {
	cfg := sim.DefaultConfig()
	cfg.Shielded = false
	return judge.Runner{Config: cfg, Controller: func(sim.Config) (sim.Controller, error) { return l, nil }}
}

// Shielded returns a runner of the named controller, under the default settings.
func Shielded(t testing.TB, controller string) judge.Runner {
	kind, err := agent.Lookup(controller)
	require.NoError(t, err)
	return judge.Runner{Config: sim.DefaultConfig(), Seed: 1, Controller: func(cfg sim.Config) (sim.Controller, error) {
		return kind.New(agent.Options{Config: cfg, Seed: 1})
	}}
}

// Open opens the text as a scenario file.
func Open(t testing.TB, text string) (scenarios.Set, error) {
	path := filepath.Join(t.TempDir(), "a.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return scenarios.Open(path)
}

// Set returns the cases of a valid scenario file.
func Set(t testing.TB, text string) scenarios.Set {
	set, err := Open(t, text)
	require.NoError(t, err)
	return set
}

// Case returns the first of them.
func Case(t testing.TB, text string) scenarios.Case {
	c, err := Set(t, text).Case(0)
	require.NoError(t, err)
	return c
}

// Drive drives the first case of a valid scenario file.
func Drive(t testing.TB, r judge.Runner, text string) (judge.Outcome, sim.Trace) {
	outcome, trace, err := r.Drive(Case(t, text))
	require.NoError(t, err)
	return outcome, trace
}

// From returns a law that asks for an acceleration from a time on.
func From(start, accel float64) Law {
	return func(obs sim.Observation) float64 {
		if obs.Time < start {
			return 0
		}
		return accel
	}
}

// AllBuiltIn returns every built-in case.
func AllBuiltIn(t testing.TB) scenarios.Set {
	set, err := scenarios.BuiltIn(scenarios.Suites()...)
	require.NoError(t, err)
	return set
}

// Test drives and judges a set.
func Test(t testing.TB, r judge.Runner, set scenarios.Set) judge.Report {
	report, err := r.Test(t.Context(), set)
	require.NoError(t, err)
	return report
}

// JSON returns the report as "headway test --json" prints it.
func JSON(t *testing.T, r judge.Report) []byte {
	var text bytes.Buffer
	require.NoError(t, r.WriteJSON(&text))
	return text.Bytes()
}
