package sim

import (
	"github.com/headway/headway/internal/delay"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// How the flaws come and go.
const (
	roadPullRate                = 0.05    // m/s³, about 0.5% of grade a second
	shortestSlope, longestSlope = 20, 60  // s
	soonestDropout, lastDropout = 2.0, 18 // s after the one before
)

// A flawedCar is the true car, road and sensors, of which the shield knows only
// the bounds and the readings.
type flawedCar struct {
	dice
	flaws   safety.Flaws
	nominal vehicle.Params

	car      vehicle.Model
	commands delay.Line[float64]
	// The road starts level. Gravity's pull, in m/s², then heads for one target
	// after another, for so many more seconds of driving.
	pull, target, slopeLeft float64

	sightings delay.Line[sighting]
	delivered int // the newest lead that a reading has told of
	// The readings due from the first of these steps until the second are lost.
	blindFrom, blindUntil int
}

// A sighting is the road ahead, without noise.
type sighting struct {
	safety.State
	lead int // counts new leads, so that a lost reading loses none
}

func newFlawedCar(car vehicle.Params, flaws safety.Flaws) *flawedCar {
	return &flawedCar{
		flaws:     flaws,
		nominal:   flaws.Gripping(car),
		commands:  make(delay.Line[float64], car.Steps(flaws.DeadTime)),
		sightings: make(delay.Line[sighting], car.Steps(flaws.SensorDelay)),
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
	c.pull, c.slopeLeft, c.delivered = 0, 0, 0
	c.blindFrom, c.blindUntil = 1, 1+len(c.sightings) // the first reading comes at once; the second takes its time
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

// sense returns the reading that arrives at a step, given the truth at that step.
func (c *flawedCar) sense(step int, truth sighting) (r safety.State, blind bool) {
	if step == 0 {
		c.sightings.Fill(truth)
	}
	if step >= c.blindUntil && c.flaws.Dropout > 0 {
		longest := int(c.flaws.Dropout/c.car.Step + 1e-6)
		c.blindFrom = step + c.car.Steps(c.uniform(soonestDropout, lastDropout))
		c.blindUntil = c.blindFrom + min(longest, 1+int(c.uniform(0, float64(longest))))
	}
	seen := c.sightings.Pass(truth)
	r.Speed, r.Accel, r.SetSpeed = truth.Speed, truth.Accel, truth.SetSpeed
	if f := &c.flaws; f.EgoSpeedNoise+f.AccelNoise > 0 {
		r.Speed, r.Accel = r.Speed+c.uniform(-f.EgoSpeedNoise, f.EgoSpeedNoise), r.Accel+c.uniform(-f.AccelNoise, f.AccelNoise)
	}
	if c.blindFrom <= step && step < c.blindUntil {
		return r, true
	}
	r.HasLead, r.NewLead, c.delivered = seen.HasLead, seen.lead != c.delivered, seen.lead
	if r.HasLead {
		r.Gap = seen.Gap + c.uniform(-c.flaws.GapNoise, c.flaws.GapNoise)
		r.LeadSpeed = seen.LeadSpeed + c.uniform(-c.flaws.SpeedNoise, c.flaws.SpeedNoise)
		if !c.flaws.EstimateLeadAccel {
			r.LeadAccel = seen.LeadAccel
		}
	}
	return r, false
}
