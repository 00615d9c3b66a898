package sim

import (
	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// BrakeInFull returns the least gap, in m, that full braking from now on leaves
// behind a lead that holds its acceleration. If they touch, it returns 0 and the
// closing speed at impact, in m/s. A car with flaws has the worst lag and grade
// declared, and until braking could first act it gets the highest commands that
// can be on their way.
func (c *Config) BrakeInFull(ego vehicle.State, lead Lead) (leastGap, impactSpeed float64) {
	f, steps := &c.Flaws, c.Vehicle.Steps
	wait := steps(f.SensorDelay) + steps(f.Dropout) + steps(f.DeadTime+f.DeadTimeSpread)
	stop := c.NewStop(ego, lead)
	for leastGap = lead.Gap; leastGap > 0; leastGap = min(leastGap, stop.Gap()) {
		if stop.Ego.Speed == 0 && wait <= 0 {
			return leastGap, 0
		}
		if wait--; wait >= 0 {
			stop.Step(c.highestCommand(&stop.car, stop.Ego))
		} else {
			stop.Brake()
		}
	}
	return 0, max(0, stop.Ego.Speed-stop.Lead.Speed)
}

// A Stop rolls out the feeblest braking that the declared flaws allow, behind a lead
// that holds its acceleration. The lead's position is that of its rear.
type Stop struct {
	Ego, Lead vehicle.State

	car  vehicle.Model
	full float64 // m/s², the command of full braking, less what the road may take from it
}

// NewStop returns a stop that starts now.
func (c *Config) NewStop(ego vehicle.State, lead Lead) Stop {
	params := c.Flaws.Gripping(c.Vehicle).Braking()
	params.Lag += c.Flaws.LagSpread
	return Stop{
		Ego: ego, Lead: vehicle.State{Position: ego.Position + lead.Gap, Speed: lead.Speed, Accel: lead.Accel},
		car: vehicle.New(params), full: -c.Flaws.FullBraking(c.Vehicle),
	}
}

// Gap returns the present one, in m.
func (s *Stop) Gap() float64 { return s.Lead.Position - s.Ego.Position }

// Step takes a step under a command, in m/s², that was already on its way.
func (s *Stop) Step(command float64) {
	s.Ego, s.Lead = s.car.Roll(s.Ego, command), s.Lead.Hold(s.car.Step)
}

// Brake takes a step under full braking.
func (s *Stop) Brake() { s.Step(s.full) }

// GapUsed returns the most by which the gap shrinks, in m, under [Config.BrakeInFull]
// behind a lead that is far enough ahead. It ignores the lead's own gap.
func (c *Config) GapUsed(ego vehicle.State, lead Lead) float64 {
	const far = 1e4 // m
	lead.Gap = far
	least, _ := c.BrakeInFull(ego, lead)
	return far - least
}

// highestCommand bounds what acts on the car in a state, in m/s², whatever lies ahead.
func (c *Config) highestCommand(car *vehicle.Model, ego vehicle.State) float64 {
	if !c.Shielded {
		return car.MaxAccel + c.Flaws.Push()
	}
	set := &c.Shield
	allowed := safety.Interval{Low: -set.Braking.At(ego.Speed), High: set.Accel.At(ego.Speed)}
	return allowed.Clamp(ego.Accel + set.Jerk.At(ego.Speed)*car.Step/car.Response())
}

// SafeGap returns a function that gives the closest safe gap, in m, in a row that has
// a lead, by the shield of these valid settings. Threads may call it at the same time.
func (c Config) SafeGap() func(*Row) float64 {
	shield, _ := safety.New(c.Safety())
	return func(r *Row) float64 {
		return shield.SafeGap(safety.State{Speed: r.Ego.Speed, Accel: r.Ego.Accel, HasLead: true, LeadSpeed: r.Lead.Speed, LeadAccel: r.Lead.Accel})
	}
}
