package judge

import (
	"math"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A step is what the checks remember of a row.
type step struct {
	time    float64 // s; NaN before the first row
	ego     vehicle.State
	command float64 // m/s²
}

// A gauge reads one quantity from a row, or NaN where it does not exist.
type gauge struct {
	noun, unit string
	// below and above are the causes of a value under its least, and over its greatest.
	below, above cause
	read         func(before *step, r *sim.Row) float64
}

var (
	speedGauge = gauge{"the speed", " m/s", tooSlow, other, func(_ *step, r *sim.Row) float64 { return r.Ego.Speed }}
	accelGauge = gauge{"acceleration", " m/s²", other, other, func(_ *step, r *sim.Row) float64 { return r.Ego.Accel }}
	decelGauge = gauge{"deceleration", " m/s²", other, tooHarsh, func(_ *step, r *sim.Row) float64 { return -r.Ego.Accel }}
	jerkGauge  = gauge{"jerk", " m/s³", other, other, func(before *step, r *sim.Row) float64 {
		if comesToRest(before, r) {
			return math.NaN()
		}
		return math.Abs(r.Ego.Accel-before.ego.Accel) / (r.Time - before.time)
	}}
	gapGauge     = gauge{"the gap", " m", tooNear, tooFar, func(_ *step, r *sim.Row) float64 { return gap(r) }}
	timeGapGauge = gauge{"the time gap", " s", tooNear, other, func(_ *step, r *sim.Row) float64 {
		if r.Ego.Speed <= 1 {
			return math.NaN()
		}
		return gap(r) / r.Ego.Speed
	}}
	ttcGauge = gauge{"the time to collision", " s", tooNear, other, func(_ *step, r *sim.Row) float64 {
		return gap(r) / max(0, r.Ego.Speed-r.Lead.Speed)
	}}
)

// comesToRest says that the car stops in a step, even if it moves off again before the next row.
func comesToRest(from *step, to *sim.Row) bool {
	return to.Ego.Speed == 0 || from.command > 0 && from.ego.Speed+from.ego.Accel*(to.Time-from.time) < 0
}

// gap is infinite on an empty road.
func gap(r *sim.Row) float64 {
	if !r.HasLead {
		return math.Inf(1)
	}
	return max(0, r.Lead.Gap)
}
