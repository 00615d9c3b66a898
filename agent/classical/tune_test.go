//go:build tune

package classical

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/optimize"

	"github.com/headway/headway/sim"
)

// tuningSeed names episodes on which no figure is reported.
const tuningSeed = 900_001

// TestTune searches for the classical controllers' parameters, starting from those
// in use, and logs the best:
//
//	go test -tags tune -run Tune -v ./agent/classical
func TestTune(t *testing.T) {
	l, i, m := tunedLinear, tunedIDM, tunedMPC
	t.Run("linear", func(t *testing.T) {
		tune(t, func(*sim.Config) law { return l }, &l.gap, &l.speed, &l.accel)
	})
	t.Run("idm", func(t *testing.T) {
		tune(t, func(*sim.Config) law { return i }, &i.accel, &i.braking)
	})
	t.Run("mpc", func(t *testing.T) {
		tune(t, func(cfg *sim.Config) law { return newMPC(cfg, m) }, &m.gap, &m.speed, &m.jerk, &m.slack, &m.surplus, &m.memory)
	})
}

func tune(t *testing.T, newLaw func(*sim.Config) law, parameters ...*float64) {
	start := make([]float64, len(parameters))
	for i, p := range parameters {
		start[i] = math.Log(*p)
	}
	cost := func(x []float64) float64 {
		for i, p := range parameters {
			*p = math.Exp(x[i])
		}
		return tuningCost(t, newLaw, "default", 300) + tuningCost(t, newLaw, "paper", 100)
	}
	t.Logf("cost at the start %.3f", cost(start))
	best, err := optimize.Minimize(optimize.Problem{Func: cost}, start,
		&optimize.Settings{FuncEvaluations: 20 * len(start)}, &optimize.NelderMead{SimplexSize: 0.5})
	require.NoError(t, err)
	for i, x := range best.X {
		best.X[i] = math.Exp(x)
	}
	t.Logf("cost %.3f with %.3g", best.F, best.X)
}

// tuningCost weighs the benchmark's three scores by how far they spread among good
// controllers, and charges for leaning on the shield.
func tuningCost(t *testing.T, newLaw func(*sim.Config) law, preset string, episodes int) float64 {
	cfg, traffic := sim.DefaultConfig(), sim.Everyday
	if preset == "paper" {
		cfg, traffic = sim.PaperConfig(), sim.Paper
	}
	results, err := sim.Batch{
		Config: cfg, Episodes: episodes, Seed: tuningSeed, Traffic: traffic.Series(tuningSeed),
		Controller: func() (sim.Controller, error) { return following(newLaw)(cfg, 0), nil },
	}.Run(t.Context())
	require.NoError(t, err)
	s := sim.Summarize(results)
	return float64(3*s.Discomfort+s.Tracking+5*(1-s.Safety)) + 5*s.Overruled + s.Emergency + float64(s.Collisions)
}
