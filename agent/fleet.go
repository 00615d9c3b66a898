package agent

import (
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/sim"
)

// A fleet follows a policy with several cars, whose inputs go through the network
// together. One input alone leaves most of the processor waiting for its last sum.
type fleet struct {
	actors   []policy.Actor
	pass     *nn.Pass
	inputs   nn.Matrix
	choosing []int // the car of each row of inputs
}

// A cloner is a policy's controller as a [sim.Cloner].
type cloner struct {
	learned
	network *nn.Network
}

func (c cloner) Clones(cars int) sim.Fleet {
	f := &fleet{pass: c.network.NewPass(cars), inputs: nn.NewMatrix(cars, c.network.Inputs()), choosing: make([]int, 0, cars)}
	for range cars {
		f.actors = append(f.actors, c.Actor)
	}
	return f
}

func (f *fleet) Reset(car int) { f.actors[car].Reset() }

func (f *fleet) Accel(observations []*sim.Observation, requests []float64) error {
	var output [policy.MaxOutputs]float32
	f.choosing = f.choosing[:0]
	for car, obs := range observations {
		if obs == nil {
			continue
		}
		a := &f.actors[car]
		if a.Consider(&obs.Observation) {
			f.choosing = append(f.choosing, car)
		} else {
			requests[car] = a.Act(&output)
		}
	}
	f.inputs.Rows = len(f.choosing)
	for row, car := range f.choosing {
		copy(f.inputs.Row(row), f.actors[car].Features[:])
	}
	outputs := f.pass.Forward(f.inputs)
	for row, car := range f.choosing {
		copy(output[:], outputs.Row(row))
		requests[car] = f.actors[car].Act(&output)
	}
	return nil
}
