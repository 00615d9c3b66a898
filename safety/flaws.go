package safety

import (
	"cmp"
	"fmt"
	"math"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/vehicle"
)

const gravity = 9.81 // m/s²

// Flaws bound how far a car, its road and its sensors fall short of the ideal.
// The zero value is the ideal.
type Flaws struct {
	// DeadTime passes before a command starts to act, in s, rounded up to whole steps.
	DeadTime float64 `json:"dead_time" yaml:"dead_time"`
	// LagSpread is how far the true lag may lie from vehicle.lag, either way, in s.
	LagSpread float64 `json:"lag_spread" yaml:"lag_spread"`
	// Grade is the steepest slope, up or down, as rise over run: 0.06 is 6%.
	Grade float64 `json:"grade" yaml:"grade"`
	// Grip is the coefficient of friction, which limits braking and acceleration; 0 means no limit.
	Grip float64 `json:"grip" yaml:"grip"`
	// Power is the engine's power over the car's mass, in W/kg; 0 means no limit.
	Power float64 `json:"power" yaml:"power"`
	// SensorDelay is the age of a reading of the lead, in s, rounded up to whole steps.
	SensorDelay float64 `json:"sensor_delay" yaml:"sensor_delay"`
	// GapNoise is the largest error in the measured gap, in m.
	GapNoise float64 `json:"gap_noise" yaml:"gap_noise"`
	// SpeedNoise is the largest error in the lead's measured speed, in m/s.
	SpeedNoise float64 `json:"speed_noise" yaml:"speed_noise"`
	// Dropout is the longest time for which the sensor gives no reading, in s.
	Dropout float64 `json:"dropout" yaml:"dropout"`
	// EstimateLeadAccel is true if the lead's acceleration is not measured.
	EstimateLeadAccel bool `json:"estimate_lead_accel" yaml:"estimate_lead_accel"`
}

// Validate reports the first setting that is impossible for a valid car.
func (f Flaws) Validate(car vehicle.Params) error {
	const leastBraking = 0.5 // m/s²
	return cmp.Or(
		check.Range("dead_time", f.DeadTime, 0, 2),
		check.That(f.LagSpread >= 0 && f.LagSpread < car.Lag, "lag_spread", fmt.Sprintf("must be from 0 to less than the lag, %v s", car.Lag)),
		check.Range("grade", f.Grade, 0, 0.3),
		check.That(f.Grip == 0 || f.Grip >= 0.11 && f.Grip <= 2, "grip", "must be from 0.11 to 2, or 0 for no limit"),
		check.That(f.Pull()+f.Gripping(car).MinAccel <= -leastBraking, "grade", "is too steep for the car to stop on"),
		check.That(f.Power == 0 || f.Power >= 1 && f.Power <= 1000, "power", "must be from 1 to 1000 W/kg, or 0 for no limit"),
		check.Range("sensor_delay", f.SensorDelay, 0, 2),
		check.Range("gap_noise", f.GapNoise, 0, 5),
		check.Range("speed_noise", f.SpeedNoise, 0, 5),
		check.Range("dropout", f.Dropout, 0, 5),
	)
}

// InSteps returns the flaws with their delays rounded up to whole steps.
func (f Flaws) InSteps(car vehicle.Params) Flaws {
	f.DeadTime, f.SensorDelay = float64(car.Steps(f.DeadTime))*car.Step, float64(car.Steps(f.SensorDelay))*car.Step
	return f
}

// Pull returns the acceleration that gravity adds on the steepest slope, in m/s².
func (f Flaws) Pull() float64 { return gravity * f.Grade / math.Hypot(1, f.Grade) }

// Gripping returns the car with the limits that the grip leaves it.
func (f Flaws) Gripping(car vehicle.Params) vehicle.Params {
	if f.Grip > 0 {
		car.MinAccel, car.MaxAccel = max(car.MinAccel, -gravity*f.Grip), min(car.MaxAccel, gravity*f.Grip)
	}
	return car
}

// Powered returns as much of the command u as the engine delivers at a speed.
func (f *Flaws) Powered(u, speed float64) float64 {
	if f.Power > 0 && u*speed > f.Power {
		return f.Power / speed
	}
	return u
}

// BlindTime is the longest time from a change in the road to the first effect of
// a command that answers it, in s.
func (f Flaws) BlindTime() float64 { return f.SensorDelay + f.Dropout + f.DeadTime }
