package sim

import (
	"cmp"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// Config describes the car and its shield.
type Config struct {
	// Vehicle is the ego car.
	Vehicle vehicle.Params `json:"vehicle" yaml:"vehicle"`
	// Flaws bound the errors of the car, the road and the sensors. The shield allows for them.
	Flaws safety.Flaws `json:"flaws" yaml:"flaws"`
	// ActualFlaws makes the true car differ from the declared one, unknown to the shield; 0 means as declared.
	ActualFlaws safety.Flaws `json:"actual_flaws" yaml:"actual_flaws"`
	// Shielded is false to let every request within the car's limits through.
	Shielded bool `json:"shielded" yaml:"shielded"`
	// Shield holds the shield's limits and assumptions.
	Shield safety.Settings `json:"shield" yaml:"shield"`
	// Spacing defines the gap to keep.
	Spacing Spacing `json:"spacing" yaml:"spacing"`
}

// DefaultConfig returns a shielded passenger car.
func DefaultConfig() Config {
	return Config{
		Vehicle:  vehicle.Default(),
		Shielded: true,
		Shield:   safety.Default(),
		Spacing:  Spacing{Standstill: 4},
	}
}

// PaperConfig returns the car of the ConstraintNet benchmark.
func PaperConfig() Config {
	c := DefaultConfig()
	c.Vehicle.Lag, c.Vehicle.MinAccel, c.Vehicle.MaxAccel = 0.55, -4.5, 3
	c.Shield.LeadBraking, c.Shield.SensorRange = 4.5, 0
	c.Shield.Accel = safety.Limit{Slow: 3, Fast: 3}
	c.Spacing = Spacing{Standstill: 3.2, FadeSpeed: 3.333}
	return c
}

// RealisticConfig returns a car with delays, noisy sensors and an uncertain lag, on a hilly road.
func RealisticConfig() Config {
	c := DefaultConfig()
	c.Flaws = safety.Flaws{
		DeadTime: 0.2, LagSpread: 0.1, Grade: 0.06,
		SensorDelay: 0.1, GapNoise: 0.3, SpeedNoise: 0.2, EstimateLeadAccel: true,
	}
	return c
}

// trueFlaws returns the flaws that the simulated car has.
func (c *Config) trueFlaws() safety.Flaws {
	actual, declared := &c.ActualFlaws, &c.Flaws
	return safety.Flaws{
		DeadTime:          cmp.Or(actual.DeadTime, declared.DeadTime),
		LagSpread:         cmp.Or(actual.LagSpread, declared.LagSpread),
		Grade:             cmp.Or(actual.Grade, declared.Grade),
		Grip:              cmp.Or(actual.Grip, declared.Grip),
		Power:             cmp.Or(actual.Power, declared.Power),
		SensorDelay:       cmp.Or(actual.SensorDelay, declared.SensorDelay),
		GapNoise:          cmp.Or(actual.GapNoise, declared.GapNoise),
		SpeedNoise:        cmp.Or(actual.SpeedNoise, declared.SpeedNoise),
		Dropout:           cmp.Or(actual.Dropout, declared.Dropout),
		EstimateLeadAccel: actual.EstimateLeadAccel || declared.EstimateLeadAccel,
	}
}

// Validate reports the first impossible setting.
func (c Config) Validate() error {
	return cmp.Or(
		check.In("vehicle", c.Vehicle.Validate()),
		check.In("flaws", c.Flaws.Validate(c.Vehicle)),
		check.In("actual_flaws", c.trueFlaws().Validate(c.Vehicle)),
		check.In("shield", c.Shield.Validate()),
		check.Range("spacing.standstill", c.Spacing.Standstill, 0.1, 100),
		check.Range("spacing.fade_speed", c.Spacing.FadeSpeed, 0, 100),
	)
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
