package sim

import (
	"github.com/headway/headway/internal/delay"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// How the flaws come and go.
const (
	roadPullRate                = 0.05   // m/s³, about 0.5% of grade a second
	shortestSlope, longestSlope = 20, 60 // s
)

// A flawedCar is the true car and road, of which the shield knows only the bounds.
type flawedCar struct {
	dice
	flaws   safety.Flaws
	nominal vehicle.Params

	car      vehicle.Model
	commands delay.Line[float64]
	// The road starts level. Gravity's pull, in m/s², then heads for one target
	// after another, for so many more seconds of driving.
	pull, target, slopeLeft float64
}

func newFlawedCar(car vehicle.Params, flaws safety.Flaws) *flawedCar {
	return &flawedCar{
		flaws:    flaws,
		nominal:  flaws.Gripping(car),
		commands: make(delay.Line[float64], car.Steps(flaws.DeadTime)),
	}
}

func (c *flawedCar) start(ego vehicle.State, seed uint64) {
	const stream = 0xf1a3 // apart from traffic that is drawn from the same seed
	c.seed = EpisodeSeed(seed, stream)
	c.rewind()
	car := c.nominal
	car.Lag += c.extreme(c.flaws.LagSpread)
	c.car = vehicle.New(car)
	c.commands.Fill(ego.Accel)
	c.pull, c.slopeLeft = 0, 0
}

// extreme draws from within ±bound, and lands on each end one time in six.
func (c *flawedCar) extreme(bound float64) float64 {
	return bound * min(max(c.uniform(-1.5, 1.5), -1), 1)
}

// next returns the state one step after s, during which the command sets off.
func (c *flawedCar) next(s vehicle.State, command float64) vehicle.State {
	if dt := c.car.Step; s.Speed > 0 {
		if c.slopeLeft -= dt; c.slopeLeft <= 0 {
			c.target, c.slopeLeft = c.extreme(c.flaws.Pull()), c.uniform(shortestSlope, longestSlope)
		}
		c.pull = min(max(c.target, c.pull-roadPullRate*dt), c.pull+roadPullRate*dt)
	}
	u := c.flaws.Powered(c.car.Clamp(c.commands.Pass(command)), s.Speed)
	return c.car.Roll(s, u+c.pull)
}
