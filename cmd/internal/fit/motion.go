package fit

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A disturbance is the mean acceleration that a model leaves out over a short block of time.
type disturbance struct {
	time     float64 // s
	estimate         // m/s²
}

// accelBias returns by how much the measured acceleration exceeds the rate of
// change of the measured speed. A bare accelerometer does so by the pull of the grade.
func (d *drive) accelBias() (bias Series) {
	const seconds = 4
	if !d.hasAccel() {
		return bias
	}
	gained := d.Accel.integral()
	for _, span := range d.spans {
		speed := d.Speed.within(span)
		for block := range speed.minus(gained.at(speed.Times)).blocks(seconds, 5) {
			t := block.trend()
			// The integral of the noise wanders, which a line's standard error leaves out.
			t.slope.stdErr = math.Hypot(t.slope.stdErr, d.Accel.within(block.span()).jitter())
			bias.add(t.middle, -t.slope.least())
		}
	}
	if bias.len() == 0 {
		bias.add(0, 0)
	}
	return bias
}

// checkUnits refuses a speed that changes at another rate than the acceleration says.
func (d *drive) checkUnits() error {
	const (
		leastVariance = 0.05 // (m/s²)², of the speed's rate of change
		tolerance     = 0.3  // km/h taken for mph is off by 0.38
	)
	var rates, accels []float64
	for block := range d.blocks(d.Speed, 2) {
		if accel := d.Accel.within(block.span()); accel.len() > 0 {
			rates, accels = append(rates, block.trend().slope.value), append(accels, stat.Mean(accel.Values, nil))
		}
	}
	if len(rates) < 2 || stat.Variance(rates, nil) < leastVariance {
		return nil
	}
	// Hills that the accelerometer misses change the ratio too, but they spoil the correlation.
	if _, ratio := stat.LinearRegression(rates, accels, nil, false); math.Abs(ratio-1) > tolerance && stat.Correlation(rates, accels, nil) > 0.9 || ratio < 0.1 {
		return fmt.Errorf("the acceleration is %.2g times the rate of change of the speed; name their units, as in --columns speed=NAME:mph,accel=NAME:g", ratio)
	}
	return nil
}

// jitter returns the standard error of a block's mean, from the differences between its samples.
func (s Series) jitter() float64 {
	return deviation(steps(s.Values)) / math.Sqrt(2*float64(max(1, s.len())))
}

// disturbances returns what a model leaves out of the true motion, block by block,
// and the errors of the measured acceleration.
func (d *drive) disturbances(m model, bias Series) (found []disturbance, accelErrors Series) {
	if !d.hasAccel() {
		for block := range d.blocks(d.response.minus(d.speed(m, d.response.Times)), 2) {
			t := block.trend()
			found = append(found, disturbance{t.middle, t.slope})
		}
		return found, accelErrors
	}
	biases := bias.at(d.response.Times)
	for block := range d.blocks(d.response.minus(d.accel(m, d.response.Times)).minus(biases), 0.5) {
		t := block.trend()
		found = append(found, disturbance{t.middle, t.level})
		accelErrors.addScatter(block, t)
	}
	for i, b := range bias.at(accelErrors.Times) {
		accelErrors.Values[i] += b
	}
	return found, accelErrors
}

// speedErrors returns those of the ego's measured speed, about the model's.
func (d *drive) speedErrors(m model) (errs Series) {
	for block := range d.blocks(d.Speed.minus(d.speed(m, d.Speed.Times)), 2) {
		errs.addScatter(block, block.trend())
	}
	return errs
}

// blocks cuts the part of a series that lies within the spans into blocks of some seconds.
func (d *drive) blocks(s Series, seconds float64) iter.Seq[Series] {
	const leastSamples = 6
	return func(yield func(Series) bool) {
		for _, span := range d.spans {
			for block := range s.within(span).blocks(seconds, leastSamples) {
				if !yield(block) {
					return
				}
			}
		}
	}
}

// largest returns the disturbance that is most plainly large.
func largest(all []disturbance) disturbance {
	return slices.MaxFunc(all, func(a, b disturbance) int { return cmp.Compare(math.Abs(a.least()), math.Abs(b.least())) })
}
