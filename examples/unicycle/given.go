package main

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/supervised"
)

// Settings of the evolution strategy that learns w.
const (
	generations = 60
	directions  = 16   // each is tried forwards and backwards
	trials      = 6    // starts for each direction
	sigma       = 0.05 // of a parameter's perturbation
	wRate       = 0.03 // Adam's
)

// controller is the given one. It steers straight at the goal, within the limits
// on the command, and knows of no obstacle.
func controller(e supervised.Example) []float64 {
	return []float64{min(max(e.Target[0], minSpeed), maxSpeed), min(max(e.Target[1]/lookAhead, -maxTurn), maxTurn)}
}

func unfiltered(e supervised.Example) ([]float64, error) { return controller(e), nil }

// filtered returns CAffNet with the controller as its proposal. Without a network
// w is 0, and this is the usual safety filter: the nearest command that keeps the
// rows.
func filtered(w *nn.Network) (policy, error) {
	layer, err := newGuard(w == nil)
	if err != nil {
		return nil, err
	}
	var predictor *nn.Predictor
	if w != nil {
		predictor = w.NewPredictor()
	}
	return func(e supervised.Example) ([]float64, error) {
		u, z := make([]float64, 2), controller(e)
		if w != nil {
			output := predictor.Predict(e.X)
			z = append(z, float64(output[0]), float64(output[1]))
		}
		return u, layer.Forward(u, z, e.S)
	}, nil
}

// hindered reports whether the controller would break a row on its way. From other
// starts its commands pass unchanged, whatever w is.
func hindered(start robot) bool {
	t, _ := drive(unfiltered, start) // that policy cannot fail
	return t.violations > 0
}

// learnW shortens whole trips, by an evolution strategy with mirrored samples. A
// gradient through the loop would miss the jumps that w makes in the command.
func learnW(rng *rand.Rand) (*nn.Network, error) {
	var pool []robot
	for len(pool) < 500 {
		if start := randomRobot(rng); hindered(start) {
			pool = append(pool, start)
		}
	}
	w := nn.New(rng, len(pool[0].example().X), 8, 2)
	adam := nn.NewAdam(w.Params())
	for generation := range generations {
		seed := rng.Uint64()
		estimates, err := demo.Each(directions, func(i int) ([]float32, error) {
			return mirroredGradient(rand.New(rand.NewPCG(seed, uint64(i))), w, pool)
		})
		if err != nil {
			return nil, err
		}
		gradient := make([]float32, len(w.Params()))
		for _, s := range estimates {
			for j := range gradient {
				gradient[j] += s[j]
			}
		}
		adam.Step(gradient, supervised.Anneal(wRate, generation, generations))
	}
	return w, nil
}

// mirroredGradient returns a random direction of w's parameters, times how much longer some
// trips take along it than against it.
func mirroredGradient(rng *rand.Rand, w *nn.Network, pool []robot) ([]float32, error) {
	direction := make([]float32, len(w.Params()))
	for j, p := range w.Params() {
		if p != 0 { // not padding
			direction[j] = float32(sigma * rng.NormFloat64())
		}
	}
	starts, longer := rng.Perm(len(pool))[:trials], 0.0
	for _, sign := range []float32{1, -1} {
		moved := w.Clone()
		for j, d := range direction {
			moved.Params()[j] += sign * d
		}
		p, err := filtered(moved)
		if err != nil {
			return nil, err
		}
		for _, k := range starts {
			t, err := drive(p, pool[k])
			if err != nil {
				return nil, err
			}
			// What is left of the way tells apart trips of the same number of steps.
			longer += float64(sign) * (t.seconds() + r2.Norm(t.path[len(t.path)-1])/maxSpeed)
		}
	}
	for j := range direction {
		direction[j] *= float32(longer)
	}
	return direction, nil
}
