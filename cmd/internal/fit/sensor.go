package fit

import (
	"math"

	"gonum.org/v1/gonum/stat"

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

// kinematicBlock is the time, in s, over which the gap is held against the speeds.
const kinematicBlock = 4

// newSensor holds the gap against the two cars' speeds. A reading that is D seconds
// old makes gap − ∫(lead's speed − ego's) equal to D × the ego's speed, plus a constant.
func newSensor(log *Log) (s sensor, ok bool) {
	if log.Gap.len() == 0 || log.LeadSpeed.len() == 0 {
		return s, false
	}
	closed := Series{log.Gap.Times, log.Speed.at(log.Gap.Times)}.minus(log.LeadSpeed.at(log.Gap.Times)).integral()
	unexplained := log.Gap.plus(1, closed.Values)

	var blocks []Series
	for _, track := range s.tracks(unexplained) {
		for block := range track.blocks(kinematicBlock, 8) {
			// Loggers fill an empty road with a constant, which moves as no car does.
			const mostDrift = 3 // m/s
			if math.Abs(block.trend().slope.value) < mostDrift {
				blocks = append(blocks, block)
			}
		}
	}
	const leastBlocks = 5
	if len(blocks) < leastBlocks {
		return s, false
	}
	s.delay = delay(blocks, log.Speed)
	for _, block := range blocks {
		s.addErrors(block, log)
	}
	return s, true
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
	variance, n := stat.Variance(accels, nil), float64(len(accels))
	if variance < leastVariance {
		return estimate{0, math.Inf(1)}
	}
	offset, slope := stat.LinearRegression(accels, drifts, nil, false)
	misses := 0.0
	for i, accel := range accels {
		miss := drifts[i] - offset - slope*accel
		misses += miss * miss
	}
	return estimate{slope, math.Sqrt(misses / (n - 2) / (variance * (n - 1)))}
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
