package policy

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

// A Pilot prepares each step for an actor, the same way in training and in use.
type Pilot struct {
	Guard  Guard
	Car    vehicle.Params
	assist Assist

	Features [NumFeatures]float32
	// Choice holds the commands among which the actor chooses. It is a single
	// command while the assist has the controls.
	Choice safety.Interval
}

// Reset forgets the steps so far.
func (p *Pilot) Reset() { p.assist = Assist{} }

// See takes in the next observation.
func (p *Pilot) See(obs *sim.Observation) {
	in := allowed(obs)
	request, overridden := p.assist.Override(obs)
	if overridden {
		in = safety.Interval{Low: request, High: request}
	}
	features(&p.Features, obs, in)

	p.Choice = in
	if !overridden && (p.Guard == Clip || p.Guard == Unguarded) {
		p.Choice = safety.Interval{Low: p.Car.MinAccel, High: p.Car.MaxAccel}
	}
}
