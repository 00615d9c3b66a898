package agent

import (
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A Guard names the actor's last layer.
type Guard string

const (
	// Polytope is ConstraintNet's guard: a point between the safe interval's ends.
	Polytope Guard = "polytope"
	// CAffNet keeps two barrier rows as well as the safe interval.
	CAffNet Guard = "caffnet"
	// Clip is a plain actor over the car's whole range, which the shield clamps.
	Clip Guard = "clip"
	// Unguarded is the same actor, trained with the shield off.
	Unguarded Guard = "none"
)

// A pilot prepares each step for an actor, the same way in training and in use.
type pilot struct {
	guard  Guard
	car    vehicle.Params
	assist assist

	features [numFeatures]float32
	// choice holds the commands among which the actor chooses. It is a single
	// command while the assist has the controls.
	choice safety.Interval
}

func (p *pilot) reset() { p.assist = assist{} }

// see takes in the next observation.
func (p *pilot) see(obs *sim.Observation) {
	in := allowed(obs)
	request, overridden := p.assist.override(obs)
	if overridden {
		in = safety.Interval{Low: request, High: request}
	}
	features(&p.features, obs, in)

	p.choice = in
	if !overridden && (p.guard == Clip || p.guard == Unguarded) {
		p.choice = safety.Interval{Low: p.car.MinAccel, High: p.car.MaxAccel}
	}
}
