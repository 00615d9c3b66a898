// Solver is CAffNet's second experiment: a network learns to solve a family of
// constrained, non-convex programs, and is compared with an optimiser.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

const (
	samples = 1000 // to train on, and as many others to test on
	batch   = 50
	epochs  = 60
	rate    = 2e-3
	pull    = 0.01
)

// The paper's sizes.
var network, transformer = nn.Dense{200, 200, 200, unknowns}, demo.Transformer(120, unknowns)

func main() {
	demo.Main("solver", "Learn to solve constrained programs, and compare with an optimiser.", &experiment{})
}

type experiment struct{ demo.Flags }

type report struct {
	// These three are CAffNet's.
	GapToSolver    float64 `json:"gap_to_solver"`
	EpochCostRatio float64 `json:"epoch_cost_ratio"`
	Violations     int     `json:"violations"`

	SolverObjective float64   `json:"solver_objective"`
	Methods         []*method `json:"methods"`

	optima []float64
}

type method struct {
	Name        string  `json:"name"`
	Objective   float64 `json:"objective"`     // the mean on test data
	GapToSolver float64 `json:"gap_to_solver"` // as a share of the solver's mean
	Violations  int     `json:"violations"`    // test programs with a broken row
	EpochMS     float64 `json:"epoch_ms"`      // the median

	trainer    *supervised.Trainer
	rng        *rand.Rand
	times      []float64
	objectives []float64
}

func (e *experiment) Run() (demo.Report, error) {
	rng := e.Rand(0)
	p, err := newProblem(rng)
	if err != nil {
		return nil, err
	}
	train, test := p.sample(rng, samples), p.sample(rng, samples)
	r := &report{}
	if r.optima, err = demo.Each(samples, func(i int) (float64, error) { return p.plane(test[i].X).optimum() }); err != nil {
		return nil, err
	}
	r.SolverObjective = stat.Mean(r.optima, nil)

	if r.Methods, err = e.methods(p); err != nil {
		return nil, err
	}
	// The networks take turns on one core, so a busy machine slows them alike.
	for epoch := range epochs {
		for _, m := range r.Methods {
			start := time.Now()
			if _, err := m.trainer.Epoch(train, m.rng, supervised.Anneal(rate, epoch, epochs)); err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
			m.times = append(m.times, 1000*time.Since(start).Seconds())
		}
	}
	for _, m := range r.Methods {
		if err := m.score(p, test, r.SolverObjective); err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	plain, caffnet := r.Methods[0], r.Methods[2]
	r.GapToSolver, r.Violations, r.EpochCostRatio = caffnet.GapToSolver, caffnet.Violations, caffnet.EpochMS/plain.EpochMS
	return r, nil
}

func (e *experiment) methods(p *problem) ([]*method, error) {
	var methods []*method
	for _, spec := range []struct {
		name    string
		stage   nn.Stage
		loss    supervised.Loss
		caffnet *guard.CAffNetConfig
	}{
		{"plain", network, p.objective, nil},
		{"penalty", network, demo.Penalised(p.objective, 10, equalities), nil},
		{"CAffNet", nn.Parallel{network, network}, p.objective, &guard.CAffNetConfig{}},
		{"CAffNet-Lite", nn.Parallel{network, network}, p.objective, &guard.CAffNetConfig{Lite: true}},
		{"CAffNet, w = 0", network, p.objective, &guard.CAffNetConfig{ZeroW: true}},
		{"CAffNet-TF", nn.Parallel{transformer, transformer}, p.objective, &guard.CAffNetConfig{}},
		{"CAffNet-TF, w = 0", transformer, p.objective, &guard.CAffNetConfig{ZeroW: true}},
	} {
		config := supervised.Config{Loss: spec.loss}
		m := &method{Name: spec.name, rng: e.Rand(1)}
		var err error
		if c := spec.caffnet; c != nil {
			c.Outputs, c.Equalities, c.Inequalities = unknowns, equalities, inequalities
			if config.Guard, err = guard.NewCAffNet(*c); err != nil {
				return nil, err
			}
			config.Pull = pull
		}
		if m.trainer, err = supervised.New(nn.NewModel(m.rng, batch, nn.Vector(equalities), spec.stage), config); err != nil {
			return nil, err
		}
		methods = append(methods, m)
	}
	return methods, nil
}

func (m *method) score(p *problem, test supervised.Data, solver float64) error {
	dy := make([]float64, unknowns)
	err := m.trainer.Predict(test, m.rng, func(y []float64, e supervised.Example) {
		m.objectives = append(m.objectives, p.objective(dy, y, e))
		if demo.Violates(y, e.S, equalities) {
			m.Violations++
		}
	})
	if err != nil {
		return err
	}
	slices.Sort(m.times)
	m.Objective, m.EpochMS = stat.Mean(m.objectives, nil), stat.Quantile(0.5, stat.Empirical, m.times, nil)
	m.GapToSolver = (m.Objective - solver) / math.Abs(solver)
	return nil
}

func (r *report) Lines() []string {
	lines := []string{
		fmt.Sprintf("%d unseen programs. Only an answer that breaks a row can beat the optimiser.\n", samples),
		"method\tobjective\tgap\tviolations\tepoch\tof plain",
	}
	for _, m := range r.Methods {
		lines = append(lines, fmt.Sprintf("%s\t%.4f\t%+.3f%%\t%d\t%.1f ms\t%.1f×",
			m.Name, m.Objective, 100*m.GapToSolver, m.Violations, m.EpochMS, m.EpochMS/r.Methods[0].EpochMS))
	}
	return append(lines, fmt.Sprintf("optimiser\t%.4f", r.SolverObjective))
}
