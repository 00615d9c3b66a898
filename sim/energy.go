package sim

import (
	"cmp"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/vehicle"
)

const (
	gravity    = 9.81 // m/s²
	airDensity = 1.2  // kg/m³
)

// Body holds what a car's use of energy depends on. Its zero value stands for [DefaultBody].
type Body struct {
	// Mass is that of the laden car, in kg.
	Mass float64 `json:"mass" yaml:"mass"`
	// DragArea is the drag coefficient times the frontal area, in m².
	DragArea float64 `json:"drag_area" yaml:"drag_area"`
	// RollingResistance is that force over the car's weight.
	RollingResistance float64 `json:"rolling_resistance" yaml:"rolling_resistance"`
	// Efficiency is the share of the battery's or the fuel's energy that reaches the wheels.
	Efficiency float64 `json:"efficiency" yaml:"efficiency"`
	// Recuperation is the share of the energy of braking that returns to the battery.
	Recuperation float64 `json:"recuperation" yaml:"recuperation"`
}

// DefaultBody returns a mid-sized electric car.
func DefaultBody() Body {
	return Body{Mass: 1800, DragArea: 0.62, RollingResistance: 0.01, Efficiency: 0.88, Recuperation: 0.6}
}

// OrDefault returns the body, or the default one in place of the zero value.
func (b Body) OrDefault() Body { return cmp.Or(b, DefaultBody()) }

// Validate reports the first impossible setting.
func (b Body) Validate() error {
	b = b.OrDefault()
	return cmp.Or(
		check.Range("mass", b.Mass, 50, 200_000),
		check.Range("drag_area", b.DragArea, 0, 20),
		check.Range("rolling_resistance", b.RollingResistance, 0, 0.3),
		check.Range("efficiency", b.Efficiency, 0.05, 1),
		check.Range("recuperation", b.Recuperation, 0, 1),
	)
}

// resistance returns the deceleration of a car that coasts on a level road, in m/s².
func (b Body) resistance(speed float64) float64 {
	return gravity*b.RollingResistance + airDensity/2*b.DragArea/b.Mass*speed*speed
}

// RoadLoad gives the energy that a body uses.
type RoadLoad struct {
	rolling, drag      float64 // m/s², 1/m
	driving, recovered float64 // Wh at the store for each J/kg at the wheels
}

// RoadLoad returns the model of a valid body.
func (b Body) RoadLoad() RoadLoad {
	const joulesPerWh = 3600
	b = b.OrDefault()
	rolling, perWork := b.resistance(0), b.Mass/joulesPerWh
	return RoadLoad{rolling, b.resistance(1) - rolling, perWork / b.Efficiency, perWork * b.Recuperation}
}

// Energy returns what a short move from one state to another takes, in Wh, while
// gravity adds pull, in m/s². It is negative where more is recovered.
func (r *RoadLoad) Energy(from, to vehicle.State, pull float64) float64 {
	before, after := from.Speed*from.Speed, to.Speed*to.Speed
	work := (after-before)/2 + (to.Position-from.Position)*(r.rolling+r.drag*(before+after)/2-pull)
	if work < 0 {
		return work * r.recovered
	}
	return work * r.driving
}
