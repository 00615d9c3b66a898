package judge

import (
	"fmt"
	"math"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// A car is what the checks know of the one that drives.
type car struct {
	shield *safety.Shield // nil if none holds it back
	ideal  bool           // it is held to every limit as written
	// allowance is zero unless the case is for any car.
	allowance
}

// idealFor returns the ideal car, under the same step and kind of shield.
func idealFor(cfg *sim.Config) sim.Config {
	ideal := sim.DefaultConfig()
	ideal.Shielded, ideal.Shield.LeadModel, ideal.Vehicle.Step = cfg.Shielded, cfg.Shield.LeadModel, cfg.Vehicle.Step
	return ideal
}

func isIdeal(cfg *sim.Config) bool {
	ideal := idealFor(cfg)
	return cfg.Safety() == ideal.Safety()
}

// An allowance is what a car's declared flaws add to the limits of a case for any car.
// The ideal car has none.
type allowance struct {
	anyCar bool
	gap    float64 // m
	speed  float64 // m/s
	accel  float64 // m/s²
	jerk   float64 // m/s³
	time   float64 // s
}

// allowanceOf returns the errors that a car cannot see, or answer in time.
func allowanceOf(cfg *sim.Config) allowance {
	// To follow at all, a controller must answer a speed error within a few seconds.
	const response = 3 // s
	f := &cfg.Flaws
	a := allowance{anyCar: true, gap: f.GapNoise, speed: f.SpeedNoise + f.EgoSpeedNoise, time: f.SensorDelay + f.Dropout + f.DeadTime + f.DeadTimeSpread}
	a.accel = f.Disturbance + f.AccelNoise + a.speed/response
	a.jerk = a.accel / cfg.Vehicle.Lag
	return a
}

// widening returns by how much the shield widens the gap to keep, in m, beyond what
// the limits reckon with.
func (c *car) widening(speed, gapToKeep float64) float64 {
	if c.shield == nil || c.ideal {
		return 0
	}
	return max(0, c.shield.ShortestGap(speed)-gapToKeep)
}

// gapError is the share by which the gap lies outside the range from the driver's
// setting to the gap that the shield makes of it.
func (c *car) gapError(r *sim.Row) float64 {
	switch g := gap(r); {
	case g+c.gap < r.GapToKeep:
		return (g+c.gap)/r.GapToKeep - 1
	case g-c.gap > r.GapToKeep:
		return max(0, (g-c.gap)/(r.GapToKeep+c.widening(r.Ego.Speed, r.GapToKeep))-1)
	}
	return 0
}

// A moment is what a failure needs of its worst row.
type moment struct {
	time, speed, setSpeed, gapToKeep float64
	overruled                        bool // the shield lowered the request
	cap                              safety.Cap
}

func momentOf(r *sim.Row) moment {
	return moment{r.Time, r.Ego.Speed, r.SetSpeed, r.GapToKeep, r.Request > r.High+rounding, r.Cap}
}

// shieldRemark says when the shield, and not the driver's setting or the controller,
// decided a failure. It is otherwise empty.
func (c *car) shieldRemark(f *Failure) string {
	if c.shield == nil {
		return ""
	}
	m := &f.moment
	switch wider, top := c.shield.ShortestGap(m.speed)-m.gapToKeep, c.shield.TopSpeed(); {
	case f.cause == tooSlow && top < m.setSpeed && m.speed > 0.95*top:
		return fmt.Sprintf("; the shield, not the setting, decides the speed: the sensor's range allows %.4g m/s", top)
	case f.cause == tooFar && wider > 0 && !math.IsInf(f.value, 1):
		return fmt.Sprintf("; the shield, not the setting, decides the gap: %.4g m at that speed, and not %.4g m", m.gapToKeep+wider, m.gapToKeep)
	case (f.cause == tooSlow || f.cause == tooHarsh) && m.overruled && m.cap >= safety.ByGap:
		return "; the shield was holding the car back for the gap"
	}
	return ""
}
