//go:build tune

package classical_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/classical"
	"github.com/headway/headway/internal/yamlfile"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// tuningSeed names episodes on which no figure is reported.
const tuningSeed = 900_001

// TestTune searches for each law's parameters by CMA-ES, starting from those in use,
// and logs the best. It minimises the cost on which the preset's policy is trained:
//
//	go test -tags tune -timeout 0 -run Tune/default/mpc -v ./agent/classical
func TestTune(t *testing.T) {
	for _, preset := range []string{"default", "paper"} {
		for _, law := range []string{"linear", "idm", "mpc"} {
			t.Run(preset+"/"+law, func(t *testing.T) {
				cfg, err := agent.Preset(preset)
				require.NoError(t, err)
				s := search{T: t, cfg: cfg, parameters: classical.Parameters(law, preset == "paper"), cars: []sim.Config{cfg.Config}, episodes: 48}
				if s.create, _ = classical.Lookup(law); preset == "default" {
					s.cars, s.episodes = append(s.cars, sim.RealisticConfig()), 64
				}
				// mpc must also pass the suites. Only the cases that it has failed join the cost.
				fails := func() bool { return preset == "default" && law == "mpc" && s.addFailures() }
				fails()
				s.minimise(0.3)
				for round := 0; round < 3 && fails(); round++ {
					s.minimise(0.2)
				}
			})
		}
	}
}

type search struct {
	*testing.T
	cfg        agent.Config
	create     classical.Constructor
	parameters []classical.Parameter
	cars       []sim.Config
	episodes   int // for each car
	trials     []trial
}

// A trial is a case that must pass on a car.
type trial struct {
	runner judge.Runner
	scenarios.Case
}

// minimise first varies each parameter by a factor of about exp(spread).
func (s *search) minimise(spread float64) {
	start := make([]float64, len(s.parameters))
	for i, p := range s.parameters {
		start[i] = math.Log(*p.Value) / spread
	}
	cost := func(x []float64) float64 {
		for i, p := range s.parameters {
			*p.Value = math.Exp(spread * x[i])
		}
		return s.drivingCost() + s.penalty()
	}
	before := cost(start)
	best, err := optimize.Minimize(optimize.Problem{Func: cost}, slices.Clone(start), &optimize.Settings{FuncEvaluations: 40 * len(start)},
		&optimize.CmaEsChol{InitStepSize: 1, Src: rand.NewPCG(tuningSeed, 0)})
	require.NoError(s, err)
	if best.F > before {
		best.X = start
	}
	after := cost(best.X)
	var fields []string
	for _, p := range s.parameters {
		fields = append(fields, fmt.Sprintf("%s: %.3g", p.Name, *p.Value))
	}
	s.Logf("cost %.4f, then %.4f, of which %.4f for failed cases: %s", before, after, s.penalty(), strings.Join(fields, ", "))
}

// drivingCost returns the mean cost of a step. In everyday traffic that is the
// geometric mean over the episodes, since training too keeps rare hard stops from ruling.
func (s *search) drivingCost() (cost float64) {
	for i, car := range s.cars {
		seed, costs := tuningSeed+uint64(i), make([]float64, s.episodes)
		_, err := sim.Batch{
			Config: car, Episodes: s.episodes, Seed: seed, Traffic: s.cfg.Traffic.Series(seed),
			Controller: func() (sim.Controller, error) { return s.create(car, 0), nil },
			Trace: func(i int, trace sim.Trace) error {
				for k := 1; k < len(trace); k++ {
					costs[i] -= s.cfg.Reward.Of(&trace[k-1], &trace[k], trace[max(0, k-2)].Command) / agent.CostScale / float64(len(trace)-1)
				}
				return nil
			},
		}.Run(s.Context())
		require.NoError(s, err)
		mean := stat.Mean(costs, nil)
		if s.cfg.Traffic == sim.Everyday {
			const floor = 0.05 // an empty road costs nothing
			floats.AddConst(floor, costs)
			mean = stat.GeometricMean(costs, nil) - floor
		}
		cost += mean / float64(len(s.cars))
	}
	return cost
}

// penalty charges for each failure of a trial, and more for a wide miss, so that the search has a slope to follow.
func (s *search) penalty() (sum float64) {
	for _, trial := range s.trials {
		outcome, err := trial.runner.Judge(trial.Case)
		require.NoError(s, err)
		for _, f := range outcome.Failures {
			sum += 0.02 + 0.2*f.Miss/(1+f.Miss)
		}
	}
	return sum
}

// addFailures makes a trial of each case that fails, and says whether there is any.
func (s *search) addFailures() (failed bool) {
	cases, err := scenarios.OpenAll(append(scenarios.Suites(), "../../scenarios/ride"))
	require.NoError(s, err)
	for name, car := range cars(s.T) {
		runner := judge.Runner{Config: car, Seed: 1, Controller: func(cfg sim.Config) (sim.Controller, error) { return s.create(cfg, 0), nil }}
		report, err := runner.Test(s.Context(), cases)
		require.NoError(s, err)
		for _, o := range report.Cases {
			if len(o.Failures) > 0 {
				c, err := cases.Case(o.Index)
				require.NoError(s, err)
				s.trials, failed = append(s.trials, trial{runner, c}), true
				s.Logf("%s fails %s: %s", name, o.Name, o.Failures[0])
			}
		}
	}
	return failed
}

// cars returns those on which mpc passes the suites.
func cars(t *testing.T) map[string]sim.Config {
	all := map[string]sim.Config{"ideal": sim.DefaultConfig(), "realistic": sim.RealisticConfig()}
	for _, name := range []string{"van", "lorry"} {
		cfg := agent.DefaultConfig()
		_, err := yamlfile.Load("../../examples/cars/"+name+".yaml", &cfg)
		require.NoError(t, err)
		all[name] = cfg.Config
	}
	return all
}
