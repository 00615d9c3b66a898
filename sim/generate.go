package sim

import (
	"math"
	"math/rand/v2"
)

// A Generator names a kind of random traffic.
type Generator string

const (
	// Everyday is what a car meets: motorways, queues, hard braking, stopped cars,
	// avoidable cut-ins, cut-outs and empty roads, at any set speed and time gap.
	Everyday Generator = "default"
	// Paper is the ConstraintNet benchmark.
	Paper Generator = "paper"
)

// Traffic returns the episode that the seed draws.
func (g Generator) Traffic(seed uint64) Traffic {
	if g == Paper {
		return &paperTraffic{rng: rng{seed: seed}}
	}
	return &everydayTraffic{rng: rng{seed: seed}}
}

// Series returns the episodes that the seed names, for [Batch.Traffic].
func (g Generator) Series(seed uint64) func(i int) (Traffic, error) {
	return func(i int) (Traffic, error) { return g.Traffic(EpisodeSeed(seed, uint64(i))), nil }
}

// An rng is a random stream that can be rewound.
type rng struct {
	seed uint64
	pcg  rand.PCG
}

func (d *rng) rewind() { d.pcg.Seed(d.seed, d.seed^0x9e3779b97f4a7c15) }

func (d *rng) uniform(lo, hi float64) float64 {
	return lo + (hi-lo)*float64(d.pcg.Uint64()>>11)/(1<<53)
}

// extreme draws from within ±bound, and lands on each end one time in six.
func (d *rng) extreme(bound float64) float64 { return bound * min(max(d.uniform(-1.5, 1.5), -1), 1) }

func (d *rng) chance(p float64) bool { return d.uniform(0, 1) < p }

func (d *rng) logUniform(lo, hi float64) float64 { return lo * math.Pow(hi/lo, d.uniform(0, 1)) }

// normal draws from a bell curve of variance 1, which ends at ±3.
func (d *rng) normal() float64 { return d.uniform(-1, 1) + d.uniform(-1, 1) + d.uniform(-1, 1) }

// split returns a stream of its own, and takes one draw from this one.
func (d *rng) split() rng {
	other := rng{seed: d.pcg.Uint64()}
	other.rewind()
	return other
}
