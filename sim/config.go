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
	// Body holds the mass, the drag and the losses, from which the energy used is reckoned.
	Body Body `json:"body" yaml:"body"`
	// Flaws bound the errors of the car, the road and the sensors. The shield allows for them.
	Flaws safety.Flaws `json:"flaws" yaml:"flaws"`
	// ActualFlaws makes the true car differ from the declared one, unknown to the shield. It takes the keys of flaws; 0 means as declared.
	ActualFlaws safety.Flaws `json:"actual_flaws" yaml:"actual_flaws"`
	// Shielded is false to let every request within the car's limits through.
	Shielded bool `json:"shielded" yaml:"shielded"`
	// Shield holds the shield's limits and assumptions.
	Shield safety.Settings `json:"shield" yaml:"shield"`
	// Spacing defines the gap to keep.
	Spacing safety.Spacing `json:"spacing" yaml:"spacing"`

	// Plant, if set, takes the place of the built-in car. The flaws still describe its road and its sensors.
	Plant PlantMaker `json:"-" yaml:"-"`
	// RawSensors gives the controller the readings in place of the shield's estimates.
	RawSensors bool `json:"-" yaml:"-"`
	// KeepSeen fills in [Row.Seen].
	KeepSeen bool `json:"-" yaml:"-"`
}

// DefaultConfig returns a shielded passenger car.
func DefaultConfig() Config {
	c := safety.DefaultConfig()
	return Config{Vehicle: c.Vehicle, Body: DefaultBody(), Shielded: true, Shield: c.Shield, Spacing: c.Spacing}
}

// PaperConfig returns the car of the ConstraintNet benchmark.
func PaperConfig() Config {
	c := DefaultConfig()
	c.Vehicle.Lag, c.Vehicle.MinAccel, c.Vehicle.MaxAccel = 0.55, -4.5, 3
	c.Shield.LeadBraking, c.Shield.SensorRange = 4.5, 0
	c.Shield.Accel = safety.Limit{Slow: 3, Fast: 3}
	c.Spacing = safety.Spacing{Standstill: 3.2, FadeSpeed: 3.333}
	return c
}

// RealisticConfig returns a car with delays, noisy sensors and an uncertain lag, on a hilly road.
func RealisticConfig() Config {
	c := DefaultConfig()
	c.Flaws = safety.Flaws{
		DeadTime: 0.2, LagSpread: 0.1, Grade: 0.06, Disturbance: 0.15, EgoSpeedNoise: 0.05, AccelNoise: 0.05,
		SensorDelay: 0.1, GapNoise: 0.3, SpeedNoise: 0.2, LateralNoise: 0.1, GhostTime: 0.3, EstimateLeadAccel: true,
	}
	c.Shield.CutInBraking = 5.6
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
		DeadTimeSpread:    cmp.Or(actual.DeadTimeSpread, declared.DeadTimeSpread),
		Disturbance:       cmp.Or(actual.Disturbance, declared.Disturbance),
		EgoSpeedNoise:     cmp.Or(actual.EgoSpeedNoise, declared.EgoSpeedNoise),
		AccelNoise:        cmp.Or(actual.AccelNoise, declared.AccelNoise),
		LateralNoise:      cmp.Or(actual.LateralNoise, declared.LateralNoise),
		GhostTime:         cmp.Or(actual.GhostTime, declared.GhostTime),
		EstimateLeadAccel: actual.EstimateLeadAccel || declared.EstimateLeadAccel,
	}
}

// Safety returns what the shield is told.
func (c *Config) Safety() safety.Config {
	return safety.Config{Vehicle: c.Vehicle, Flaws: c.Flaws, Shield: c.Shield, Spacing: c.Spacing}
}

// Guarantees says whether the shield is on, and allows for the worst that a lead can do.
func (c *Config) Guarantees() bool { return c.Shielded && c.Shield.LeadModel == safety.WorstCase }

// Validate reports the first impossible setting.
func (c Config) Validate() error {
	return cmp.Or(c.Safety().Validate(), check.In("body", c.Body.Validate()), check.In("actual_flaws", c.trueFlaws().Validate(c.Vehicle)))
}
