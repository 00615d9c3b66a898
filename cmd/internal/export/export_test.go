package export

import (
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

func defaultDriver(t *testing.T, cfg sim.Config) *Driver {
	t.Helper()
	kind, err := agent.Lookup("default")
	require.NoError(t, err)
	d, err := New(kind, cfg)
	require.NoError(t, err)
	return d
}

// recklessPolicy always asks for the top of its range, and so rides the shield.
func recklessPolicy(t *testing.T, guard policy.Guard) *agent.Policy {
	t.Helper()
	cfg := agent.DefaultConfig()
	cfg.Guard = guard
	network, err := nn.FromLayers([]nn.Layer{{Weights: [][]float32{make([]float32, cfg.Features.Len())}, Bias: []float32{1000}}})
	require.NoError(t, err)
	return agent.NewPolicy(cfg, 0, network)
}

// glitching is traffic that breaks the shield's assumptions now and then.
type glitching struct{ sim.Traffic }

func (g glitching) Scene(time float64, ego sim.Ego) sim.Scene {
	scene := g.Traffic.Scene(time, ego)
	switch time {
	case 20:
		scene.SetSpeed = math.NaN()
	case 40:
		scene.Lead.Gap *= 0.3
	case 60:
		scene.Lead.Accel, scene.Lead.Speed = -15, scene.Lead.Speed/2
	case 80:
		scene.Lead.Gap = 1
	}
	scene.HasPedal, scene.Pedal = 90 <= time && time < 92, 0.5
	return scene
}

func hardCases(t *testing.T) scenarios.Set {
	t.Helper()
	cutIns, err := scenarios.BuiltIn("r157/cut-in", "everyday/close-cut-in", "everyday/seen-late")
	require.NoError(t, err)
	return scenarios.Join(cutIns, scenarios.Set{Len: 9, Case: func(i int) (scenarios.Case, error) {
		return scenarios.Case{Traffic: func() sim.Traffic {
			if i%3 == 0 {
				return glitching{sim.Everyday.Traffic(uint64(i))}
			}
			return sim.Everyday.Traffic(uint64(i))
		}}, nil
	}})
}

// build exports the driver, and returns its test program.
func build(t *testing.T, d *Driver) string {
	t.Helper()
	if _, err := exec.LookPath("gcc"); err != nil || testing.Short() {
		t.Skip("needs gcc, and a second or so")
	}
	dir := t.TempDir()
	require.NoError(t, d.WriteC(dir))
	sources, err := filepath.Glob(filepath.Join(dir, "*.c"))
	require.NoError(t, err)
	program := filepath.Join(dir, "test.exe")
	args := append(strings.Fields("-std=c99 -Wall -Wextra -Werror -pedantic -o"), program)
	out, err := exec.Command("gcc", append(append(args, sources...), "-lm")...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program
}

func vectors(t *testing.T, d *Driver, cases scenarios.Set) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vectors.csv")
	require.NoError(t, atomicfile.Write(path, func(w io.Writer) error { return d.WriteCVectors(w, cases) }))
	return path
}

func TestCMatchesGo(t *testing.T) {
	paperRule, unusual := sim.PaperConfig(), sim.RealisticConfig()
	paperRule.Shield.LeadModel = safety.Constant
	unusual.Vehicle.Step, unusual.Shield.LeadBraking = 0.125, 5
	unusual.Flaws = safety.Flaws{DeadTime: 0.3, Grade: 0.04, Grip: 0.7, Power: 40, GapNoise: 0.5, Dropout: 0.3}
	unusual.ActualFlaws = safety.Flaws{Grade: 0.05, Dropout: 0.5}

	for name, d := range map[string]*Driver{
		"default":     defaultDriver(t, sim.DefaultConfig()),
		"shield only": defaultDriver(t, sim.RealisticConfig()).ShieldOnly(),
		"reckless":    {recklessPolicy(t, policy.Polytope), sim.DefaultConfig()},
		"realistic":   {recklessPolicy(t, policy.Polytope), sim.RealisticConfig()},
		"paper, clip": {recklessPolicy(t, policy.Clip), paperRule},
		"unusual":     {recklessPolicy(t, policy.Unguarded), unusual},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, err := exec.Command(build(t, d), vectors(t, d, hardCases(t))).CombinedOutput()
			assert.NoError(t, err, "%s", out)
			t.Logf("%s", out)
		})
	}
}

func TestTheTestProgramCanFail(t *testing.T) {
	cfg := sim.DefaultConfig()
	program := build(t, defaultDriver(t, cfg))
	require.NoError(t, exec.Command(program).Run())

	cfg.Shield.MinGap += 0.01
	other := vectors(t, defaultDriver(t, cfg), hardCases(t))
	assert.EqualError(t, exec.Command(program, other).Run(), "exit status 1")
	require.NoError(t, os.Truncate(other, 3000))
	assert.EqualError(t, exec.Command(program, other).Run(), "exit status 2")
}

// This needs no C compiler, so a change that leaves the subset fails everywhere.
func TestTheStepKeepsToTheSubset(t *testing.T) {
	for _, features := range policy.FeatureSets() {
		for _, guard := range []policy.Guard{policy.Polytope, policy.CAffNet} {
			cfg := agent.DefaultConfig()
			cfg.Features, cfg.Guard = features, guard
			d := &Driver{untrained(cfg), cfg.Config}
			require.NoError(t, d.WriteONNX(io.Discard))
			s, err := d.cSource()
			require.NoError(t, err)
			_, err = s.render(d.cFiles()...)
			require.NoError(t, err)
		}
	}
}

// untrained has layers that the C must pad.
func untrained(cfg agent.Config) *agent.Policy {
	return agent.NewPolicy(cfg, 0, nn.New(rand.New(rand.NewPCG(1, 1)), cfg.Features.Len(), 13, 6, cfg.Policy().Outputs()))
}

func TestCMatchesGoForCAffNet(t *testing.T) {
	// Untrained, and with these narrow rates, the actor meets every row.
	cfg := agent.DefaultConfig()
	cfg.Guard, cfg.CAffNet.Barriers.MinRate, cfg.CAffNet.Barriers.MaxRate = policy.CAffNet, 0.18, 0.22
	d := &Driver{untrained(cfg), cfg.Config}
	out, err := exec.Command(build(t, d), vectors(t, d, hardCases(t))).CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

func TestCRefusesToBuildWithoutNaN(t *testing.T) {
	dir := filepath.Dir(build(t, defaultDriver(t, sim.DefaultConfig())))
	for _, flag := range []string{"-ffast-math", "-ffinite-math-only", "-Ofast"} {
		out, err := exec.Command("gcc", flag, "-fsyntax-only", filepath.Join(dir, "headway_shield.c")).CombinedOutput()
		assert.Error(t, err)
		assert.Contains(t, string(out), "relies on infinities and NaN")
	}
	rows, err := os.ReadFile(filepath.Join(dir, "headway_vectors.h"))
	require.NoError(t, err)
	assert.Contains(t, string(rows), "NAN", "the self-test must catch what the macros do not")
}
