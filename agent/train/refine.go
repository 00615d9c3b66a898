package train

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/internal/parallel"
	"github.com/headway/headway/internal/soap"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
)

// A refiner improves an actor by the gradient of whole episodes' returns, taken
// through the simulator. It drives them as any other, through the guard and behind
// the shield. Its result does not depend on the number of threads.
type refiner struct {
	cfg     agent.Config
	traffic trafficMix
	refinerState
	net       *nn.Network
	gradients []*nn.Network // of each episode of a batch, in the shape of net
	tallies   []tally       // of each episode of a batch
	workers   sync.Pool
}

// refinerState is what a checkpoint holds of a refiner, beside its network.
type refinerState struct {
	Updates    int
	Driven     tally             // since the last stage
	Optimisers []*soap.Optimiser // one for each layer
}

// A worker is one thread's means to find an episode's gradient.
type worker struct {
	cars    *cars
	tape    tape
	adjoint *adjoint
}

func newWorker(cfg agent.Config, traffic trafficMix, net *nn.Network) *worker {
	return &worker{
		cars:    newCars(cfg, traffic),
		tape:    tape{network: net.NewPredictor(), car: newCarSlopes(cfg.Vehicle), inputs: net.Inputs(), egoInputs: cfg.Features.EgoLen()},
		adjoint: newAdjoint(net),
	}
}

func newRefiner(cfg agent.Config, traffic trafficMix, net *nn.Network) *refiner {
	r := &refiner{cfg: cfg, traffic: traffic, net: net, tallies: make([]tally, cfg.Refine.Episodes)}
	for range cfg.Refine.Episodes {
		r.gradients = append(r.gradients, net.Clone())
	}
	for _, l := range net.Layers() {
		r.Optimisers = append(r.Optimisers, soap.New(len(l.Weights), len(l.Weights[0])+1))
	}
	r.workers.New = func() any { return newWorker(cfg, traffic, net) }
	return r
}

// refinerFits reports an error if valid settings would need more than [td3.MaxMemory].
func refinerFits(cfg agent.Config) error {
	if cfg.Refinements() == 0 {
		return nil
	}
	const perEpisode, forOptimiser = 4, 64 // bytes for each weight
	weights, inputs := 0.0, cfg.Features.Len()
	for _, width := range cfg.Training.Hidden {
		weights, inputs = weights+float64(inputs*width), width
	}
	return check.That(weights*float64(perEpisode*cfg.Refine.Episodes+forOptimiser) <= td3.MaxMemory, "refine.episodes",
		fmt.Sprintf("is too many for these hidden layers: the limit of memory is %d GiB", td3.MaxMemory>>30))
}

// update takes one step up the return of a new batch of episodes.
func (r *refiner) update(ctx context.Context) error {
	series, size := sim.EpisodeSeed(r.cfg.Training.Seed, refinementSeries), len(r.gradients)
	err := parallel.Share(ctx, size, r.cfg.Training.Threads, func(ctx context.Context, episodes iter.Seq[int]) (err error) {
		w := r.workers.Get().(*worker)
		defer r.workers.Put(w)
		for i := range episodes {
			if r.tallies[i], err = w.tape.record(ctx, w.cars.reset(series, r.Updates*size+i)); err != nil {
				return err
			}
			w.adjoint.gradient(ctx, r.gradients[i].Params(), &w.tape)
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}

	layers, rate := r.net.Layers(), r.rate()
	for i, g := range r.sum().Layers() {
		descend(&layers[i], r.Optimisers[i].Direction(matrix(g)), rate)
	}
	next, err := nn.FromLayers(layers)
	if err != nil {
		return fmt.Errorf("%w in refinement: a weight is not finite; lower refine.rate, or check the rewards", td3.ErrDiverged)
	}
	copy(r.net.Params(), next.Params())
	r.Updates++
	for _, t := range r.tallies {
		r.Driven.add(t)
	}
	return nil
}

// sum adds up the episodes' gradients, in the first of them. Past half the median, a
// gradient's length counts only to the power 0.4. In full, a rare hard stop would drown
// all that the others say of calm driving; cut to the median, it would teach too little.
func (r *refiner) sum() *nn.Network {
	var lengths []float64
	for _, g := range r.gradients {
		length := math.Sqrt(dot(g.Params(), g.Params()))
		if !finite.Is(length) {
			clear(g.Params())
			length = 0
		}
		lengths = append(lengths, length)
	}
	usual := slices.Sorted(slices.Values(lengths))[len(lengths)/2] / 2
	sum := r.gradients[0].Params()
	for i, g := range r.gradients {
		weight := float32(1)
		if lengths[i] > usual {
			weight = float32(math.Pow(usual/lengths[i], 0.6))
		}
		if i == 0 {
			weight--
		}
		for j, v := range g.Params() {
			sum[j] += weight * v
		}
	}
	return r.gradients[0]
}

// rate rises over the first updates, while the optimiser learns its scales, and then falls to 0.
func (r *refiner) rate() float64 {
	const warmup = 10
	return r.cfg.Refine.Rate * min(float64(r.Updates+1)/warmup, 1-float64(r.Updates)/float64(r.cfg.Refinements()))
}

// matrix returns a layer's weights, with its biases as the last column.
func matrix(l nn.Layer) *mat.Dense {
	m := mat.NewDense(len(l.Weights), len(l.Weights[0])+1, nil)
	for i, row := range l.Weights {
		for j, w := range append(row, l.Bias[i]) {
			m.Set(i, j, float64(w))
		}
	}
	return m
}

// descend moves a layer against a direction that is laid out as its matrix.
func descend(l *nn.Layer, direction *mat.Dense, rate float64) {
	for i, row := range l.Weights {
		for j := range row {
			row[j] -= float32(rate * direction.At(i, j))
		}
		l.Bias[i] -= float32(rate * direction.At(i, len(row)))
	}
}
