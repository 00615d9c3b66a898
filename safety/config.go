package safety

import (
	"cmp"
	"math"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/safety/internal/proof"
	"github.com/headway/headway/vehicle"
)

// Config is all that a shield is told of its car.
type Config struct {
	Vehicle vehicle.Params
	Flaws   Flaws
	Shield  Settings
	Spacing Spacing
}

// DefaultConfig returns an ideal passenger car that keeps 4 m at rest.
func DefaultConfig() Config {
	return Config{Vehicle: vehicle.Default(), Shield: DefaultSettings(), Spacing: Spacing{Standstill: 4}}
}

// Validate reports the first impossible setting.
func (c Config) Validate() error {
	return cmp.Or(
		check.In("vehicle", c.Vehicle.Validate()),
		check.In("flaws", c.Flaws.Validate(c.Vehicle)),
		check.In("shield", c.Shield.Validate()),
		check.Range("spacing.standstill", c.Spacing.Standstill, 0.1, 100),
		check.Range("spacing.fade_speed", c.Spacing.FadeSpeed, 0, 100),
	)
}

// CutInBraking returns the braking of a new lead, in m/s², that is survived from its first step.
func (c Config) CutInBraking() float64 {
	return min(cmp.Or(c.Shield.CutInBraking, c.Flaws.FullBraking(c.Vehicle)*2/3), c.Shield.LeadBraking)
}

// bounds returns what the proof may assume.
func (c Config) bounds() proof.Bounds {
	car, f := c.Flaws.Gripping(c.Vehicle), c.Flaws
	lag := func(time float64) proof.Lag { return proof.Lag{Time: time, Response: -math.Expm1(-car.Step / time)} }
	brakes := car.Braking().Lag
	return proof.Bounds{
		Step:    car.Step,
		Soonest: max(0, -car.Steps(f.DeadTimeSpread-f.DeadTime)), Latest: car.Steps(f.DeadTime + f.DeadTimeSpread),
		Full: car.MinAccel, Push: f.Push(),
		Fastest: lag(min(car.Lag, brakes) - f.LagSpread), Braking: lag(brakes + f.LagSpread), Slowest: lag(max(car.Lag, brakes) + f.LagSpread),
		SpeedError: f.EgoSpeedNoise, AccelError: f.AccelNoise, GapError: f.GapNoise, LeadSpeedError: f.SpeedNoise,
		// The odometer sums trapezoids, each of which errs by at most step² × the range of a / 8.
		Slip: f.EgoSpeedNoise + car.Step*(car.MaxAccel-car.MinAccel+2*f.Push())/8,
	}
}

// Spacing defines the gap to keep: a gap at rest plus time gap × speed.
type Spacing struct {
	// Standstill is the gap to keep at rest, in m.
	Standstill float64 `json:"standstill" yaml:"standstill"`
	// FadeSpeed is the speed, in m/s, by which that part has faded out; 0 means never.
	FadeSpeed float64 `json:"fade_speed" yaml:"fade_speed"`
}

// Gap returns the gap to keep, in m.
func (s Spacing) Gap(speed, timeGap float64) float64 {
	if s.FadeSpeed > 0 {
		return s.Standstill*max(0, 1-speed/s.FadeSpeed) + timeGap*speed
	}
	return s.Standstill + timeGap*speed
}
