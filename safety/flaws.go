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
	// DeadTime passes before a command starts to act, in s. With no spread, the simulator rounds it up to whole steps.
	DeadTime float64 `json:"dead_time" yaml:"dead_time"`
	// DeadTimeSpread is how far the true dead time may lie from dead_time, either way, in s.
	DeadTimeSpread float64 `json:"dead_time_spread" yaml:"dead_time_spread"`
	// LagSpread is how far the true lags may lie from vehicle.lag and vehicle.brake_lag, either way, in s.
	LagSpread float64 `json:"lag_spread" yaml:"lag_spread"`
	// Grade is the steepest slope, up or down, as rise over run: 0.06 is 6%.
	Grade float64 `json:"grade" yaml:"grade"`
	// Disturbance is the largest acceleration that the model leaves out, such as drag or wind, in m/s².
	Disturbance float64 `json:"disturbance" yaml:"disturbance"`
	// Grip is the coefficient of friction, which limits braking and acceleration; 0 means no limit.
	Grip float64 `json:"grip" yaml:"grip"`
	// Power is the engine's power over the car's mass, in W/kg; 0 means no limit.
	Power float64 `json:"power" yaml:"power"`
	// EgoSpeedNoise is the largest error in the car's own measured speed, in m/s.
	EgoSpeedNoise float64 `json:"ego_speed_noise" yaml:"ego_speed_noise"`
	// AccelNoise is the largest error in the car's own measured acceleration, in m/s².
	AccelNoise float64 `json:"accel_noise" yaml:"accel_noise"`
	// SensorDelay is the age of a reading of the road, in s, rounded up to whole steps.
	SensorDelay float64 `json:"sensor_delay" yaml:"sensor_delay"`
	// GapNoise is the largest error in the measured gap, in m.
	GapNoise float64 `json:"gap_noise" yaml:"gap_noise"`
	// SpeedNoise is the largest error in the lead's measured speed, in m/s.
	SpeedNoise float64 `json:"speed_noise" yaml:"speed_noise"`
	// LateralNoise is the largest error in a measured lateral position, in m.
	LateralNoise float64 `json:"lateral_noise" yaml:"lateral_noise"`
	// GhostTime is the longest life of a false target, in s.
	GhostTime float64 `json:"ghost_time" yaml:"ghost_time"`
	// Dropout is the longest time for which the sensor gives no reading, in s.
	Dropout float64 `json:"dropout" yaml:"dropout"`
	// EstimateLeadAccel is true if the lead's acceleration is not measured.
	EstimateLeadAccel bool `json:"estimate_lead_accel" yaml:"estimate_lead_accel"`
}

// Validate reports the first setting that is impossible for a valid car.
func (f Flaws) Validate(car vehicle.Params) error {
	const leastBraking = 0.5 // m/s²
	lag := min(car.Lag, car.Braking().Lag)
	return cmp.Or(
		check.Range("dead_time", f.DeadTime, 0, 2),
		check.That(f.DeadTimeSpread >= 0 && f.DeadTime+f.DeadTimeSpread <= 2, "dead_time_spread", "must be 0 or more, and with dead_time at most 2"),
		check.That(f.LagSpread >= 0 && f.LagSpread < lag, "lag_spread", fmt.Sprintf("must be from 0 to less than the lag, %v s", lag)),
		check.Range("grade", f.Grade, 0, 0.3),
		check.That(f.Grip == 0 || f.Grip >= 0.11 && f.Grip <= 2, "grip", "must be from 0.11 to 2, or 0 for no limit"),
		check.That(f.Pull()+f.Gripping(car).MinAccel <= -leastBraking, "grade", "is too steep for the car to stop on"),
		check.Range("disturbance", f.Disturbance, 0, 5),
		check.That(f.FullBraking(car) >= leastBraking, "disturbance", "is too large for the car to stop against"),
		check.That(f.Power == 0 || f.Power >= 1 && f.Power <= 1000, "power", "must be from 1 to 1000 W/kg, or 0 for no limit"),
		check.Range("ego_speed_noise", f.EgoSpeedNoise, 0, 2),
		check.Range("accel_noise", f.AccelNoise, 0, 3),
		check.Range("sensor_delay", f.SensorDelay, 0, 2),
		check.Range("gap_noise", f.GapNoise, 0, 5),
		check.Range("speed_noise", f.SpeedNoise, 0, 5),
		check.Range("lateral_noise", f.LateralNoise, 0, 0.5),
		check.Range("ghost_time", f.GhostTime, 0, 2),
		check.Range("dropout", f.Dropout, 0, 5),
	)
}

// Pull returns the acceleration that gravity adds on the steepest slope, in m/s².
func (f Flaws) Pull() float64 { return gravity * f.Grade / math.Hypot(1, f.Grade) }

// Push returns the most that the road adds to a command, in m/s².
func (f Flaws) Push() float64 { return f.Pull() + f.Disturbance }

// FullBraking returns the deceleration, in m/s², that the car is sure to reach.
func (f Flaws) FullBraking(car vehicle.Params) float64 { return -f.Gripping(car).MinAccel - f.Push() }

// Gripping returns the car with the limits that the grip leaves it.
func (f Flaws) Gripping(car vehicle.Params) vehicle.Params {
	if f.Grip > 0 {
		car.MinAccel, car.MaxAccel = max(car.MinAccel, -gravity*f.Grip), min(car.MaxAccel, gravity*f.Grip)
	}
	return car
}

// Confirmation returns the number of steps, of so many seconds, after which an object
// is too old to be a false one.
func (f Flaws) Confirmation(step float64) int {
	if f.GhostTime == 0 {
		return 0
	}
	return int(f.GhostTime/step+1e-6) + 1
}

// Powered returns as much of the command u as the engine delivers at a speed.
func (f *Flaws) Powered(u, speed float64) float64 {
	if f.Power > 0 && u*speed > f.Power {
		return f.Power / speed
	}
	return u
}
