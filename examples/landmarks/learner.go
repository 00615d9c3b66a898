package main

import (
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

const (
	batch = 24
	rate  = 2e-3
)

// A learner is a network and its last layer, under one class of constraints.
type learner struct {
	class   class
	regions []region    // redraws of them for each test face
	last    guard.Guard // nil for the plain network, which is not told the region
	param   func(region) []float64
}

// halve shrinks an image's sides, and passes it through a residual block.
func halve(filters int) nn.Stage {
	return nn.Chain{
		nn.Conv{Filters: filters, Size: 3, Stride: 2},
		nn.Residual{nn.Conv{Filters: filters, Size: 3}, nn.Conv{Filters: filters, Size: 3, Linear: true}},
		nn.ReLU{},
	}
}

// learn trains the network, and returns its answer for each of the regions.
func (l learner) learn(weights, rng *rand.Rand, train, test []face, epochs int) ([][]float64, error) {
	join, outputs := nn.Chain{}, coordinates
	if l.last != nil {
		join, outputs = nn.Chain{nn.Join{Len: len(l.regions[0].g())}}, l.last.Dims().In
	}
	model := nn.NewModel(weights, batch, nn.Shape{Height: viewSide, Width: viewSide, Channels: 1},
		nn.Conv{Filters: 16, Size: 5, Stride: 2}, halve(32), join, halve(64), nn.Dense{64, outputs})
	trainer, err := supervised.New(model, supervised.Config{Guard: l.last})
	if err != nil {
		return nil, err
	}
	if err := trainer.Fit(trainingSet{l, train}, rng, epochs, rate); err != nil {
		return nil, err
	}
	examples := make(supervised.Fixed, len(l.regions))
	for k, r := range l.regions {
		examples[k] = l.example(test[k/redraws], r)
	}
	var answers [][]float64
	err = trainer.Predict(examples, rng, func(y []float64, _ supervised.Example) { answers = append(answers, slices.Clone(y)) })
	return answers, err
}

func (l learner) example(view face, r region) supervised.Example {
	return supervised.Example{X: view.pixels, G: r.g(), S: l.param(r), Target: view.marks[:]}
}

// apply passes another network's answers through the last layer.
func (l learner) apply(answers [][]float64) ([][]float64, error) {
	guarded := make([][]float64, len(answers))
	for k, r := range l.regions {
		guarded[k] = make([]float64, coordinates)
		if err := l.last.Forward(guarded[k], answers[k], l.param(r)); err != nil {
			return nil, err
		}
	}
	return guarded, nil
}

// trainingSet gives each face a new view and a new region at every use.
type trainingSet struct {
	learner
	faces []face
}

func (d trainingSet) Len() int { return len(d.faces) }

func (d trainingSet) Draw(i int, rng *rand.Rand) supervised.Example {
	view := d.faces[i].view(rng)
	return d.example(view, d.class.draw(rng, view))
}
