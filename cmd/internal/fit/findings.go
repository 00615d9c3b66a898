package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/headway/headway/safety"
)

// Keys of settings that both a finding and a breach name.
const (
	deadTimeKey    = "flaws.dead_time"
	lagKey         = "vehicle.lag"
	brakeLagKey    = "vehicle.brake_lag"
	disturbanceKey = "flaws.disturbance"
	delayKey       = "flaws.sensor_delay"
	dropoutKey     = "flaws.dropout"
)

// set gives a setting its value, and records why.
func (r *Result) set(key string, setting *float64, value float64, unit, basis string, args ...any) {
	*setting = value
	r.Findings = append(r.Findings, Finding{key, value, unit, fmt.Sprintf(basis, args...)})
}

// assume records that a setting stays as given, and why.
func (r *Result) assume(key string, value float64, unit, basis string, args ...any) {
	r.Assumed = append(r.Assumed, Finding{key, value, unit, fmt.Sprintf(basis, args...)})
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Settings are written to a hundredth, and bounds are rounded up.
func nearest(v float64) float64 { return math.Round(100*v) / 100 }
func atLeast(v float64) float64 { return math.Ceil(100*v-1e-9) / 100 }

func (r *Result) findResponse() {
	const (
		lagMargin      = 0.1  // of the lag: no actuator is quite of the first order
		deadTimeMargin = 0.02 // s
	)
	car, flaws, found := &r.Config.Vehicle, &r.Config.Flaws, &r.estimates
	best := func(key string, setting *float64, e estimate) {
		r.set(key, setting, max(0, nearest(e.value)), "s", "best fit, with a standard error of %.3f s", e.stdErr)
	}
	best(deadTimeKey, &flaws.DeadTime, found[deadTime])
	best(lagKey, &car.Lag, found[lag])
	best(brakeLagKey, &car.BrakeLag, found[brakeLag])

	// A command may have been given at any time since the sample before.
	r.set("flaws.dead_time_spread", &flaws.DeadTimeSpread, atLeast(significant*found[deadTime].stdErr+r.drive.Command.interval()/2+deadTimeMargin),
		"s", "%d standard errors, half a sample and %g s", significant, deadTimeMargin)
	spread := func(e estimate) float64 { return significant*e.stdErr + lagMargin*e.value }
	r.set("flaws.lag_spread", &flaws.LagSpread, min(atLeast(max(spread(found[lag]), spread(found[brakeLag]))), nearest(0.8*min(car.Lag, car.BrakeLag))),
		"s", "%d standard errors and %g%% of the lag", significant, 100*lagMargin)
}

// findLimits lowers those that the car fell short of. It raises none, since a user
// may have chosen not to use all that the car has.
func (r *Result) findLimits() {
	car, flaws := &r.Config.Vehicle, &r.Config.Flaws
	gripping := flaws.Gripping(*car)
	for l, s := range [limits]struct {
		key, unit string
		setting   *float64
		given     float64
	}{
		fullPower:    {"flaws.power", "W/kg", &flaws.Power, cmp.Or(flaws.Power, math.Inf(1))},
		fullBraking:  {"vehicle.min_accel", "m/s²", &car.MinAccel, gripping.MinAccel},
		fullThrottle: {"vehicle.max_accel", "m/s²", &car.MaxAccel, gripping.MaxAccel},
	} {
		const tolerance = 0.95 // of the given limit
		switch most := r.delivered(limit(l)); {
		case math.IsInf(most, 0) && math.IsInf(s.given, 0):
			r.assume(s.key, *s.setting, s.unit, "0 is no limit; the log asks for %.3g at most", r.asked[l])
		case math.IsInf(most, 0):
			r.assume(s.key, *s.setting, s.unit, "the log asks for %.3g at most", r.asked[l])
		case most/s.given > tolerance:
			r.assume(s.key, *s.setting, s.unit, "the car delivered %.3g", most)
		default:
			r.set(s.key, s.setting, nearest(most), s.unit, "the car delivered no more, when asked for %.3g", r.asked[l])
			if !math.IsInf(s.given, 0) {
				r.breach(s.key, nil, "the car delivers %.3g %s, not %.3g", most, s.unit, s.given)
			}
		}
	}
	r.assume("flaws.grip", flaws.Grip, "", "0 is no limit; the log is of one road, in one weather")
	r.assume("flaws.grade", flaws.Grade, "", "the log's own hills count as disturbance")
}

// findDisturbance bounds what the shield's model leaves out, and carries the drag
// and any error of gain on to motorway speed and the car's limits. It returns the
// errors of the measured acceleration.
func (r *Result) findDisturbance() (accelErrors Series) {
	const (
		margin, floor = 1.25, 0.05 // of the disturbance; m/s²
		motorway      = 130 / 3.6  // m/s
	)
	car, low, high := r.Config.Flaws.Gripping(r.Config.Vehicle), r.asked[fullBraking], r.asked[fullThrottle]
	r.disturbances, _ = r.drive.disturbances(r.declared(&r.Config), r.accelBias)
	_, accelErrors = r.drive.disturbances(r.model, r.accelBias)

	gainError := func(e estimate) float64 {
		if e.value--; e.least() == 0 {
			return 0
		}
		return math.Abs(e.value)
	}
	top, tried := slices.Max(r.drive.responseSpeed), r.drive.asked(sustained)
	beyond := max(
		gainError(r.estimates[brakeGain])*max(0, tried[fullBraking]-car.MinAccel),
		gainError(r.estimates[gain])*max(0, car.MaxAccel-tried[fullThrottle])+
			max(0, r.model.drag)*max(0, motorway*motorway-top*top)/(dragSpeed*dragSpeed))
	worst := largest(r.disturbances)
	r.set(disturbanceKey, &r.Config.Flaws.Disturbance, atLeast(margin*(math.Abs(worst.least())+beyond)+floor), "m/s²",
		"%.2f at %.1f s, %.2f more at the car's limits or 130 km/h, and a margin", math.Abs(worst.least()), worst.time, beyond)

	r.note("The log covers %.3g to %.3g m/s, and commands from %.2g to %.2g m/s². The car delivered %.0f%% of those to accelerate and %.0f%% of those to brake.",
		slices.Min(r.drive.responseSpeed), top, low, high, 100*r.model.gain, 100*r.model.brakeGain)
	if bias := quantile(1, r.accelBias.Values); bias > 0.1 {
		r.note("The logged acceleration is up to %.2f m/s² off the rate of change of the speed, as a bare accelerometer's is on a hill; that counts as noise.", bias)
	}
	r.note("Another load, cold brakes or a strong wind can lie outside these bounds; check such a log with this file as --config.")
	return accelErrors
}

// A noise is the errors of one signal.
type noise struct {
	key, unit string
	setting   func(*safety.Flaws) *float64
	errors    Series
	absent    string // why there are no errors to see
}

// bound lies a little over four standard deviations out for Gaussian noise, which
// one reading in 25,000 passes, and farther where the tails are heavier.
func (n *noise) bound() float64 {
	return atLeast(max(1.6*quantile(0.99, n.errors.Values), 1.2*quantile(0.999, n.errors.Values), 0.01))
}

func (r *Result) findNoise(accelErrors Series) {
	const noLead = "the log has too little of a lead's gap and speed"
	flaws := &r.Config.Flaws
	r.noises = []noise{
		{"flaws.accel_noise", "m/s²", func(f *safety.Flaws) *float64 { return &f.AccelNoise }, accelErrors, "the log has no acceleration"},
		{"flaws.ego_speed_noise", "m/s", func(f *safety.Flaws) *float64 { return &f.EgoSpeedNoise }, r.drive.speedErrors(r.model), "the log has too few speeds"},
		{"flaws.gap_noise", "m", func(f *safety.Flaws) *float64 { return &f.GapNoise }, r.sensor.gapErrors, noLead},
		{"flaws.speed_noise", "m/s", func(f *safety.Flaws) *float64 { return &f.SpeedNoise }, r.sensor.speedErrors, noLead},
	}
	for _, n := range r.noises {
		if n.errors.len() == 0 {
			r.assume(n.key, *n.setting(flaws), n.unit, "%s", n.absent)
		} else {
			r.set(n.key, n.setting(flaws), n.bound(), n.unit, "99%% of the errors are within %.2g, and a margin", quantile(0.99, n.errors.Values))
		}
	}
	// No setting bounds the errors of a measured one.
	flaws.EstimateLeadAccel = true

	// A log can show these two to be longer than given, but never shorter.
	delayBasis, dropoutBasis := noLead, noLead
	if r.sensor.gapErrors.len() > 0 {
		delayBasis, dropoutBasis = "the log shows none longer, but a lead's speed made from the range rate would hide it", "the log shows none longer"
	}
	if delay := r.sensor.shownDelay(&r.Config); delay > flaws.SensorDelay {
		r.set(delayKey, &flaws.SensorDelay, delay, "s", "the gap trails the ego's motion by %.2f s, with a standard error of %.2f s", r.sensor.delay.value, r.sensor.delay.stdErr)
	} else {
		r.assume(delayKey, flaws.SensorDelay, "s", "%s", delayBasis)
	}
	if _, longest := r.sensor.dropouts(&r.Config); longest > 0 {
		r.set(dropoutKey, &flaws.Dropout, longest, "s", "the longest silence about one lead")
	} else {
		r.assume(dropoutKey, flaws.Dropout, "s", "%s", dropoutBasis)
	}
}
