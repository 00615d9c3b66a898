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
	params := c.Flaws.Gripping(c.Vehicle).Braking()
	params.Lag += c.Flaws.LagSpread
	f := &c.Flaws
	car, full := vehicle.New(params), params.MinAccel+f.Push()
	wait := params.Steps(f.SensorDelay) + params.Steps(f.Dropout) + params.Steps(f.DeadTime+f.DeadTimeSpread)
	ahead := vehicle.State{Position: ego.Position + lead.Gap, Speed: lead.Speed, Accel: lead.Accel}
	for leastGap = lead.Gap; leastGap > 0; leastGap = min(leastGap, ahead.Position-ego.Position) {
		if ego.Speed == 0 && wait <= 0 {
			return leastGap, 0
		}
		u := full
		if wait--; wait >= 0 {
			u = c.highestCommand(&car, ego)
		}
		ego, ahead = car.Roll(ego, u), ahead.Hold(car.Step)
	}
	return 0, max(0, ego.Speed-ahead.Speed)
}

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
