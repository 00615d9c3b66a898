package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/headway/headway/sim"
)

// A Breach is a given setting that the log shows to be wrong.
type Breach struct {
	Key string `json:"key"`
	// Evidence holds the setting against what the log shows.
	Evidence string `json:"evidence"`
	// When is empty if the whole log breaks the setting.
	When []Span `json:"when"`
}

// sameBreach is the time, in s, within which two breaches of a setting count as one.
const sameBreach = 2

func (r *Result) breach(key string, when []Span, evidence string, args ...any) {
	r.Breaches = append(r.Breaches, Breach{key, fmt.Sprintf(evidence, args...), append([]Span{}, when...)})
}

// findBreaches holds the log against the given settings. It reports only what the
// estimates' own errors cannot account for.
func (r *Result) findBreaches(given *sim.Config) {
	if r.Checked = declaresResponse(given); !r.Checked {
		return
	}
	const negligible = 0.02 // s
	m, flaws := r.declared(given), &given.Flaws
	for _, p := range []struct {
		key string
		estimate
		declared, spread float64
	}{
		{deadTimeKey, r.estimates[deadTime], m.deadTime, flaws.DeadTimeSpread},
		{lagKey, r.estimates[lag], m.lag, flaws.LagSpread},
		{brakeLagKey, r.estimates[brakeLag], m.brakeLag, flaws.LagSpread},
	} {
		if math.Abs(p.value-p.declared) > p.spread+significant*p.stdErr+negligible {
			r.breach(p.key, nil, "the log shows %.2f s, outside %.3g ± %.3g s", p.value, p.declared, p.spread)
		}
	}
	r.checkDisturbance(given)
	for _, n := range r.noises {
		r.checkNoise(n, *n.setting(flaws))
	}
	if declared := float64(given.Vehicle.Steps(flaws.SensorDelay)) * given.Vehicle.Step; r.sensor.shownDelay(given) > declared+negligible {
		r.breach(delayKey, nil, "the readings are %.2f s old, not %.3g s", r.sensor.delay.value, flaws.SensorDelay)
	}
	if when, longest := r.sensor.dropouts(given); longest > 0 {
		r.breach(dropoutKey, when, "readings stop for up to %.3g s, not %.3g s", longest, flaws.Dropout)
	}
}

// declaresResponse says that settings make some claim that a fit would, and are
// not just the ideal car with its limits.
func declaresResponse(c *sim.Config) bool {
	ideal := sim.DefaultConfig()
	f := c.Flaws
	return c.Vehicle.Lag != ideal.Vehicle.Lag || slices.Max([]float64{c.Vehicle.BrakeLag, f.DeadTime, f.DeadTimeSpread, f.LagSpread,
		f.Disturbance, f.AccelNoise, f.EgoSpeedNoise, f.GapNoise, f.SpeedNoise}) > 0
}

// checkDisturbance finds the times at which the car lies farther than the declared
// disturbance and grade from every car at a corner of the declared spreads.
func (r *Result) checkDisturbance(given *sim.Config) {
	flaws := &given.Flaws
	low, high := slices.Repeat([]float64{math.Inf(1)}, len(r.disturbances)), slices.Repeat([]float64{math.Inf(-1)}, len(r.disturbances))
	for corner := range 8 {
		side := func(bit int) float64 { return float64(2*(corner>>bit&1) - 1) }
		m := r.declared(given)
		m.deadTime, m.lag, m.brakeLag = max(0, m.deadTime+side(0)*flaws.DeadTimeSpread), m.lag+side(1)*flaws.LagSpread, m.brakeLag+side(2)*flaws.LagSpread
		found, _ := r.drive.disturbances(m, r.accelBias)
		for i, d := range found {
			low[i], high[i] = min(low[i], d.least()), max(high[i], d.least())
		}
	}
	const negligible = 0.05 // m/s²
	var when []Span
	var worst disturbance
	allowed := flaws.Disturbance + flaws.Pull()
	for i, d := range r.disturbances {
		if size := max(low[i], -high[i]); size > allowed+negligible {
			if when = extend(when, d.time, sameBreach); size > worst.value {
				worst = disturbance{d.time, estimate{value: size}}
			}
		}
	}
	if when != nil {
		r.breach(disturbanceKey, when, "the car is %.2f m/s² off its model at %.1f s, where %.2f m/s² are allowed", worst.value, worst.time, allowed)
	}
}

// checkNoise forgives the tails of a noise, as the shield does.
func (r *Result) checkNoise(n noise, bound float64) {
	const (
		slack, negligible = 1.25, 0.03 // the errors are themselves estimates
		tails             = 0.001      // share of the readings
	)
	var when []Span
	count := 0
	for i, e := range n.errors.Values {
		if math.Abs(e) > slack*bound+negligible {
			when, count = extend(when, n.errors.Times[i], sameBreach), count+1
		}
	}
	if share := float64(count) / float64(n.errors.len()); share > tails {
		r.breach(n.key, when, "%.2g%% of the readings err by plainly more than %.3g %s", 100*share, bound, n.unit)
	}
}
