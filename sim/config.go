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

// Validate reports the first impossible setting.
func (c Config) Validate() error {
	return cmp.Or(
		check.In("vehicle", c.Vehicle.Validate()),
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
