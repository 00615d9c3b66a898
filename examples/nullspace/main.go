// Nullspace shows what CAffNet's w is for. Two consumers share a budget of 10,
// and ask for more. A shortfall costs the first nine times what it costs the
// second, but an orthogonal projection cuts both alike. When the request is the
// proposal, only w can move the answer along the budget's edge.
package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

const budget, priority, samples = 10, 9, 500

// triangle is y₀ + y₁ ≤ budget, y₀ ≥ 0 and y₁ ≥ 0.
var triangle = []float64{1, 1, budget, -1, 0, 0, 0, -1, 0}

func shortfall(dy, y []float64, e supervised.Example) float64 {
	first, second := y[0]-e.Target[0], y[1]-e.Target[1]
	dy[0], dy[1] = 2*priority*first, 2*second
	return priority*first*first + second*second
}

// best is the least shortfall that the budget allows for a request.
func best(request []float64) float64 {
	over := request[0] + request[1] - budget
	return over * over * priority / (priority + 1)
}

func requests(rng *rand.Rand) supervised.Fixed {
	data := make(supervised.Fixed, samples)
	for i := range data {
		a, b := 5+3*rng.Float64(), 5+3*rng.Float64()
		data[i] = supervised.Example{X: []float32{float32(a - 6.5), float32(b - 6.5)}, S: append([]float64{a, b}, triangle...), Target: []float64{a, b}}
	}
	return data
}

// aroundRequest is CAffNet with a request as its proposal, which comes first in s. The
// network's two outputs are added to the proposal times moveF, and to w times moveW.
type aroundRequest struct {
	caffnet      *guard.CAffNet
	moveF, moveW float64
}

func (aroundRequest) Dims() guard.Dims { return guard.Dims{In: 2, Param: 2 + len(triangle), Out: 2} }

func (g aroundRequest) raw(z, s []float64) []float64 {
	return []float64{s[0] + g.moveF*z[0], s[1] + g.moveF*z[1], g.moveW * z[0], g.moveW * z[1]}
}

func (g aroundRequest) Forward(y, z, s []float64) error {
	return g.caffnet.Forward(y, g.raw(z, s), s[2:])
}

func (g aroundRequest) Backward(dz, dy, z, s []float64) {
	var d [4]float64
	g.caffnet.Backward(d[:], dy, g.raw(z, s), s[2:])
	dz[0], dz[1] = g.moveF*d[0]+g.moveW*d[2], g.moveF*d[1]+g.moveW*d[3]
}

func main() {
	demo.Main("nullspace", "Show what CAffNet's null-space term is for.", &experiment{})
}

type experiment struct{ demo.Flags }

type report struct {
	Violations int      `json:"violations"`
	BestLoss   float64  `json:"best_loss"`
	Methods    []result `json:"methods"`

	test supervised.Fixed
}

type result struct {
	Name string  `json:"name"`
	Loss float64 `json:"loss"`

	guard   aroundRequest
	answers [][]float64
}

func (e *experiment) Run() (demo.Report, error) {
	caffnet, err := guard.NewCAffNet(guard.CAffNetConfig{Outputs: 2, Inequalities: 3})
	if err != nil {
		return nil, err
	}
	train := requests(e.Rand(0))
	r := &report{test: requests(e.Rand(1)), Methods: []result{
		{Name: "given proposal, w = 0", guard: aroundRequest{caffnet, 0, 0}},
		{Name: "given proposal, learned w", guard: aroundRequest{caffnet, 0, 1}},
		{Name: "learned proposal, w = 0", guard: aroundRequest{caffnet, 1, 0}},
	}}
	for _, request := range r.test {
		r.BestLoss += best(request.Target) / samples
	}
	for i := range r.Methods {
		m, rng := &r.Methods[i], e.Rand(2)
		trainer, err := supervised.New(nn.NewModel(rng, 50, nn.Vector(2), nn.Dense{16, 2}), supervised.Config{Guard: m.guard, Loss: shortfall})
		if err != nil {
			return nil, err
		}
		if err := trainer.Fit(train, rng, 50, 1e-2); err != nil {
			return nil, err
		}
		err = trainer.Predict(r.test, rng, func(y []float64, e supervised.Example) {
			m.Loss += shortfall(make([]float64, 2), y, e) / samples
			m.answers = append(m.answers, slices.Clone(y))
			if demo.Violates(y, triangle, 0) {
				r.Violations++
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *report) Lines() []string {
	lines := []string{fmt.Sprintf("%d unseen requests, %d violations.\n", samples, r.Violations), "method\tloss"}
	for _, m := range r.Methods {
		lines = append(lines, fmt.Sprintf("%s\t%.3f", m.Name, m.Loss))
	}
	return append(lines, fmt.Sprintf("the best possible\t%.3f", r.BestLoss))
}
