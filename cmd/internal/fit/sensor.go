package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/headway/headway/sim"
)

// A sensor is what a log shows of the readings of the lead.
type sensor struct {
	gapErrors, speedErrors Series
	delay                  estimate // s
	silences               []Span   // between two readings of one lead, beyond the usual interval
}

// silentAfter is the number of usual intervals after which a reading is missing.
const silentAfter = 1.5

const (
	// kinematicBlock is the time, in s, over which the gap is held against the speeds.
	kinematicBlock = 4
	// leastBlocks is the fewest of those that show anything.
	leastBlocks = 5
	// mostDrift, in m/s, is the fastest that a real gap departs from the speeds.
	// Loggers fill an empty road with a constant, which moves as no car does.
	mostDrift = 3
)

// newSensor holds the gap against the two cars' speeds. A reading that is D seconds
// old makes gap − ∫(lead's speed − ego's) equal to D × the ego's speed, plus a constant.
// If the log has too little of a lead, the sensor has no errors.
func newSensor(log *Log) (s sensor, err error) {
	if log.Gap.len() == 0 || log.LeadSpeed.len() == 0 {
		return s, nil
	}
	closed := Series{log.Gap.Times, log.Speed.at(log.Gap.Times)}.minus(log.LeadSpeed.at(log.Gap.Times)).integral()
	unexplained := log.Gap.plus(1, closed.Values)

	var blocks []Series
	for _, track := range s.tracks(unexplained) {
		blocks = slices.AppendSeq(blocks, track.blocks(kinematicBlock, 8))
	}
	if err := checkLeadUnits(blocks, log); err != nil {
		return s, err
	}
	blocks = slices.DeleteFunc(blocks, func(block Series) bool { return math.Abs(block.trend().slope.value) >= mostDrift })
	if len(blocks) < leastBlocks {
		return s, nil
	}
	s.delay = delay(blocks, log.Speed)
	for _, block := range blocks {
		s.addErrors(block, log)
	}
	return s, nil
}

// checkLeadUnits refuses a gap that changes at another rate than the speeds say,
// given the blocks of the unexplained gap.
func checkLeadUnits(blocks []Series, log *Log) error {
	const remedy = "name the units of the gap and the speeds, as in --columns gap=NAME:ft,lead_speed=NAME:mph or range_rate=NAME:km/h"
	var growths, differences, accels []float64
	drifting := 0
	for _, block := range blocks {
		gap, speed := log.Gap.within(block.span()), Series{block.Times, log.Speed.at(block.Times)}
		if quantile(0.5, gap.Values) == slices.Max(gap.Values) || slices.Max(speed.Values) < rolling {
			continue // a filler, or a standstill, which is the same in any unit
		}
		if drift, growth := block.trend().slope, gap.trend().slope.value; math.Abs(drift.least()) >= mostDrift {
			drifting++
		} else if math.Abs(drift.value) < mostDrift {
			growths, differences, accels = append(growths, growth), append(differences, growth-drift.value), append(accels, speed.trend().slope.value)
		}
	}
	if drifting >= leastBlocks && drifting > len(growths) {
		return fmt.Errorf("the gap mostly changes over %d m/s faster or slower than the speeds say; %s", mostDrift, remedy)
	}
	if len(growths) < leastBlocks {
		return nil
	}
	// Noise only flattens a regression, so each way only a steep one counts.
	if ratio, ok := steep(growths, differences, accels); ok {
		return fmt.Errorf("the speeds differ by %.2g times the rate of change of the gap; %s", ratio, remedy)
	}
	if ratio, ok := steep(differences, growths, accels); ok {
		return fmt.Errorf("the gap changes at %.2g times the difference of the speeds; %s", ratio, remedy)
	}
	return nil
}

// steep returns the slope of y on x, and whether it is plainly too steep for one unit.
// A delay adds a multiple of the ego's acceleration, so it must stay so with both cleared of that.
func steep(x, y, accels []float64) (slope float64, ok bool) {
	const steepest, chance = 1.5, 1e-4 // km/h taken for mph is 1.6
	confidence := distuv.StudentsT{Sigma: 1, Nu: float64(len(x) - 3)}.Quantile(1 - chance)
	plain, _ := regress(x, y)
	_, x = regress(accels, x)
	_, y = regress(accels, y)
	cleared, _ := regress(x, y)
	return cleared.value, min(math.Abs(plain.value), math.Abs(cleared.value)-confidence*cleared.stdErr) > steepest
}

// tracks cuts the unexplained gap where the lead changes: at a jump or a long silence.
func (s *sensor) tracks(unexplained Series) (tracks []Series) {
	const leastJump, longestSilence = 0.5, 2 // m, s
	n, interval := unexplained.len(), unexplained.interval()
	jumps := steps(unexplained.Values)
	// A high quantile, since a sensor that is slower than the log repeats most readings.
	plainJump := max(leastJump, 3*quantile(0.98, jumps))
	start := 0
	for i, jump := range jumps {
		silence := Span{unexplained.Times[i], unexplained.Times[i+1]}
		if seconds := silence.To - silence.From; math.Abs(jump) > plainJump || seconds > longestSilence {
			tracks, start = append(tracks, unexplained.slice(start, i+1)), i+1
		} else if seconds > silentAfter*interval {
			s.silences = append(s.silences, silence)
		}
	}
	return append(tracks, unexplained.slice(start, n))
}

// delay regresses the unexplained gap on the ego's speed, with an offset for each
// block and one drift for all, which a speedometer's error of scale would cause.
func delay(blocks []Series, speed Series) estimate {
	var drifts, accels []float64
	for _, block := range blocks {
		drifts = append(drifts, block.trend().slope.value)
		accels = append(accels, Series{block.Times, speed.at(block.Times)}.trend().slope.value)
	}
	const leastVariance = 0.01 // (m/s²)²
	if stat.Variance(accels, nil) < leastVariance {
		return estimate{0, math.Inf(1)}
	}
	slope, _ := regress(accels, drifts)
	return slope
}

// regress returns the slope of the least-squares line of y on x, and what that line misses.
func regress(x, y []float64) (_ estimate, misses []float64) {
	offset, slope := stat.LinearRegression(x, y, nil, false)
	for i := range x {
		misses = append(misses, y[i]-offset-slope*x[i])
	}
	n := float64(len(x))
	return estimate{slope, math.Sqrt(floats.Dot(misses, misses) / (n - 2) / (stat.Variance(x, nil) * (n - 1)))}, misses
}

// addErrors takes those of the readings in one block of the unexplained gap.
func (s *sensor) addErrors(block Series, log *Log) {
	block = block.plus(-max(0, s.delay.least()), log.Speed.at(block.Times))
	drift := block.trend()
	s.gapErrors.addScatter(block, drift)

	// An error that lasts shows as a drift of the gap, and a quick one as roughness.
	speeds, first := log.LeadSpeed.within(block.span()), s.speedErrors.len()
	for part := range speeds.blocks(0.5, 6) {
		s.speedErrors.addScatter(part, part.trend())
	}
	drift.slope.stdErr = math.Hypot(drift.slope.stdErr, speeds.jitter())
	for i := first; i < s.speedErrors.len(); i++ {
		s.speedErrors.Values[i] -= drift.slope.least()
	}
}

// shownDelay returns the age that the readings plainly have, in whole steps, in s.
func (s *sensor) shownDelay(c *sim.Config) float64 {
	const negligible = 0.02 // s
	return nearest(float64(c.Vehicle.Steps(max(0, s.delay.least()-negligible))) * c.Vehicle.Step)
}

// dropout returns for how long, in s, a controller's steps go without a reading in a silence.
func dropout(silence Span, c *sim.Config) float64 {
	return nearest(float64(c.Vehicle.Steps(silence.To-silence.From)-1) * c.Vehicle.Step)
}

// dropouts returns the silences that the settings do not allow for, and the longest dropout, in s.
func (s *sensor) dropouts(c *sim.Config) (undeclared []Span, longest float64) {
	for _, silence := range s.silences {
		if seconds := dropout(silence, c); seconds > c.Flaws.Dropout {
			undeclared, longest = append(undeclared, silence), max(longest, seconds)
		}
	}
	return undeclared, longest
}
