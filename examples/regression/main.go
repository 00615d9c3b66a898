// Regression is CAffNet's first experiment: learn a piecewise function from 50
// points, inside four bounds that depend on the input.
package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

const (
	draws       = 11
	trainPoints = 50
	testPoints  = 400
)

// Every method gets the same draws and training, and all but the Transformer the
// same first weights.
var network, transformer = nn.Dense{32, 32, 32, 32, 1}, demo.Transformer(32, 1)

const (
	epochs = 6000
	rate   = 2e-2
	decay  = 3e-5
	pull   = 1 // a clamped proposal has no other gradient
)

type method struct {
	name   string
	stage  nn.Stage
	param  func(point) []float64
	config func() (supervised.Config, error)
}

var methods = []method{
	{"plain", network, point.rows, func() (supervised.Config, error) { return supervised.Config{}, nil }},
	{"penalty", network, point.rows, func() (supervised.Config, error) {
		return supervised.Config{Loss: demo.Penalised(supervised.MSE, 10, 0)}, nil
	}},
	{"HardNet-Aff", network, point.tightest, func() (supervised.Config, error) {
		g, err := guard.NewHardNet(1, 1)
		return supervised.Config{Guard: g, Pull: pull}, err
	}},
	{"CAffNet", network, point.rows, caffnet},
	{"CAffNet-TF", transformer, point.rows, caffnet},
}

// headline is the index of the method that the report's own keys describe.
const headline = 3

func caffnet() (supervised.Config, error) {
	// With one output every face is a point, so w has nothing to move along.
	g, err := guard.NewCAffNet(guard.CAffNetConfig{Outputs: 1, Inequalities: 4, ZeroW: true})
	return supervised.Config{Guard: g, Pull: pull}, err
}

func main() {
	demo.Main("regression", "Learn a function inside bounds: plain, penalty, HardNet-Aff and CAffNet networks.", &experiment{})
}

type experiment struct{ demo.Flags }

// A fit is one method's result on one draw.
type fit struct {
	train      []point
	outputs    []float64 // on the test grid
	mse        float64
	violations int
}

func (e *experiment) Run() (demo.Report, error) {
	r := &report{}
	for i := range testPoints {
		r.grid = append(r.grid, at(-2+4*float64(i)/(testPoints-1)))
	}
	for _, m := range methods {
		fits, err := demo.Each(draws, func(draw int) (fit, error) { return m.fit(e.Rand(draw), r.grid) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.name, err)
		}
		r.Methods = append(r.Methods, summarise(m.name, fits))
	}
	r.MSE, r.Violations = r.Methods[headline].MSE, r.Methods[headline].Violations
	return r, nil
}

func (m method) fit(rng *rand.Rand, grid []point) (fit, error) {
	var f fit
	for range trainPoints {
		f.train = append(f.train, at(4*rng.Float64()-2))
	}
	config, err := m.config()
	if err != nil {
		return f, err
	}
	config.Decay = decay
	trainer, err := supervised.New(nn.NewModel(rng, trainPoints, nn.Vector(1), m.stage), config)
	if err != nil {
		return f, err
	}
	if err := trainer.Fit(examples(f.train, m.param), rng, epochs, rate); err != nil {
		return f, err
	}
	err = trainer.Predict(examples(grid, m.param), rng, func(y []float64, _ supervised.Example) {
		p := grid[len(f.outputs)]
		f.outputs = append(f.outputs, y[0])
		f.mse += (y[0] - p.target) * (y[0] - p.target) / testPoints
		if demo.Violates(y, p.rows(), 0) {
			f.violations++
		}
	})
	return f, err
}

type report struct {
	MSE        float64  `json:"mse"`        // CAffNet's
	Violations int      `json:"violations"` // CAffNet's
	Methods    []result `json:"methods"`

	grid []point
}

type result struct {
	Name       string    `json:"name"`
	MSE        float64   `json:"mse"` // the median of Draws
	Draws      []float64 `json:"draws"`
	Violations int       `json:"violations"` // test points out of bounds, over all draws

	fits []fit
}

func summarise(name string, fits []fit) result {
	r := result{Name: name, fits: fits}
	for _, f := range fits {
		r.Draws = append(r.Draws, f.mse)
		r.Violations += f.violations
	}
	r.MSE = stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(r.Draws)), nil)
	return r
}

func (r *report) Lines() []string {
	lines := []string{
		fmt.Sprintf("%d draws of %d training points, each tested on %d points.\n", draws, trainPoints, testPoints),
		"network\tmedian MSE\tbest\tworst\tviolations",
	}
	for _, m := range r.Methods {
		lines = append(lines, fmt.Sprintf("%s\t%.5f\t%.5f\t%.5f\t%d", m.Name, m.MSE, slices.Min(m.Draws), slices.Max(m.Draws), m.Violations))
	}
	return lines
}
