package sim

import (
	"math"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// A Plant is the true car, of which the shield knows only the declared bounds and
// the readings. The guarantee holds if it stays within those bounds.
type Plant interface {
	// Reset starts an episode in a state. The seed draws what is random in the car.
	Reset(start vehicle.State, seed uint64)
	// Next returns the state one step after s. The command is sent at the start of
	// that step, and pull is what gravity adds on the road's grade, both in m/s².
	// The speed must not be negative.
	Next(s vehicle.State, command, pull float64) vehicle.State
}

// A PlantMaker gives each [Episode] a plant of its own. Threads call it at the same time.
type PlantMaker interface {
	// NewPlant returns a plant whose steps last so many seconds.
	NewPlant(step float64) Plant
}

// newPlant returns the true car, or nil if that is the shield's own model.
func (c *Config) newPlant() Plant {
	if c.Plant != nil {
		return c.Plant.NewPlant(c.Vehicle.Step)
	}
	f := c.trueFlaws()
	if max(c.Vehicle.BrakeLag, f.DeadTime, f.DeadTimeSpread, f.LagSpread, f.Disturbance, f.Grip, f.Power) == 0 {
		return nil
	}
	car := f.Gripping(c.Vehicle)
	return &flawedPlant{flaws: f, nominal: car, body: c.Body.OrDefault(), commands: make([]float64, 0, car.Steps(f.DeadTime+f.DeadTimeSpread))}
}

// A flawedPlant is a car that each episode draws from within its flaws.
type flawedPlant struct {
	rng
	flaws   safety.Flaws
	nominal vehicle.Params
	body    Body

	// Where the dead time is no whole number of steps, the command before acts
	// on through the first part of a step.
	commands    []float64 // m/s², on their way, oldest first
	before      float64   // m/s²
	first, rest actuators

	// The car's lower-level controller cancels the rolling resistance and the drag
	// that it expects. These are what it misses, either way, in m/s² and 1/m.
	rolling, drag float64
}

// actuators move a car through some part of a step.
type actuators struct{ throttle, brake vehicle.Model }

func newActuators(car vehicle.Params, seconds float64) actuators {
	car.Step = seconds
	return actuators{vehicle.New(car), vehicle.New(car.Braking())}
}

func (p *flawedPlant) Reset(start vehicle.State, seed uint64) {
	const stream = 0xf1a3 // apart from traffic that is drawn from the same seed
	p.seed = EpisodeSeed(seed, stream)
	p.rewind()
	car, f := p.nominal, &p.flaws
	if car.Lag += p.extreme(f.LagSpread); car.BrakeLag > 0 {
		car.BrakeLag += p.extreme(f.LagSpread)
	}

	steps, part := float64(car.Steps(f.DeadTime)), 0.0
	if f.DeadTimeSpread > 0 {
		steps, part = math.Modf(max(0, f.DeadTime+p.extreme(f.DeadTimeSpread)) / car.Step)
	}
	p.first, p.rest = newActuators(car, part*car.Step), newActuators(car, (1-part)*car.Step)
	p.commands, p.before = p.commands[:int(steps)], start.Accel
	for i := range p.commands {
		p.commands[i] = start.Accel
	}

	// Together they reach the disturbance's bound at motorway speed, at most.
	p.rolling, p.drag = 0, 0
	if load := p.body.resistance(DefaultSetSpeed); load > 0 {
		rolling := p.body.resistance(0) / load
		p.rolling = p.extreme(f.Disturbance) * rolling
		p.drag = p.extreme(f.Disturbance) * (1 - rolling) / (DefaultSetSpeed * DefaultSetSpeed)
	}
}

func (p *flawedPlant) Next(s vehicle.State, command, pull float64) vehicle.State {
	push := pull
	if s.Speed > 0 { // at rest there is no resistance to cancel
		push -= min(max(p.rolling+p.drag*s.Speed*s.Speed, -p.flaws.Disturbance), p.flaws.Disturbance)
	}
	if p.first.brake.Step > 0 {
		s = p.act(&p.first, s, p.before, push)
	}
	for i := len(p.commands) - 1; i >= 0; i-- { // the oldest comes out
		p.commands[i], command = command, p.commands[i]
	}
	p.before = command
	return p.act(&p.rest, s, command, push)
}

func (p *flawedPlant) act(a *actuators, s vehicle.State, command, push float64) vehicle.State {
	if command < 0 {
		return a.brake.Roll(s, a.brake.Clamp(command)+push)
	}
	return a.throttle.Roll(s, p.flaws.Powered(a.throttle.Clamp(command), s.Speed)+push)
}
