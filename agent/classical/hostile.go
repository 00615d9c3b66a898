package classical

import (
	"math"
	"math/rand/v2"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// fullThrottle asks for the car's greatest acceleration, whatever lies ahead.
type fullThrottle struct{ car vehicle.Params }

func (fullThrottle) Reset() {}

func (c fullThrottle) Accel(sim.Observation) (float64, error) { return c.car.MaxAccel, nil }

// random asks for any acceleration of which the car is capable, and holds it for
// a random time. It brakes one time in four, or it would hardly move.
type random struct {
	car     vehicle.Params
	seed    uint64
	source  rand.PCG
	request float64
}

func (c *random) Reset() {}

func (c *random) Accel(obs sim.Observation) (float64, error) {
	const meanHold = 0.5 // s
	rng := rand.New(&c.source)
	if obs.Time == 0 { // each episode gets its own stream, whichever thread drives it
		c.source.Seed(c.seed, math.Float64bits(obs.Speed+obs.Gap))
	} else if rng.Float64()*meanHold > c.car.Step {
		return c.request, nil
	}
	c.request = rng.Float64() * c.car.MaxAccel
	if rng.IntN(4) == 0 {
		c.request = rng.Float64() * c.car.MinAccel
	}
	return c.request, nil
}
