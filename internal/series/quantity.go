package series

import "math"

// A Quantity is what a column measures: its units, and the values that it can have.
type Quantity struct {
	*dimension // nil if it has no unit
	// admit returns the value to use for one in SI, or else why there can be no such value.
	admit func(v float64) (_ float64, fault string)
}

const (
	topSpeed = 70   // m/s, 252 km/h; past it, a column is likelier to be in km/h
	latest   = 1e11 // s; as Unix time, the year 5138

	tooFast    = "which no car reaches"
	outOfRange = "which is out of range"
)

var (
	// Time is a log's clock: numbers, Unix time, or dates and times of day.
	Time = &Quantity{duration, within(-latest, latest)}
	// Label is text, which [Reader.Cell] gives.
	Label = &Quantity{}
	// Number is any finite one, without a unit.
	Number = &Quantity{nil, within(-math.MaxFloat64, math.MaxFloat64)}
	// Speed is that of a car that does not reverse. Noise just below 0 is 0.
	Speed = &Quantity{velocity, forward}
	// EitherWay is a [Speed] whose sign gives only the side of the road, and is dropped.
	EitherWay = &Quantity{velocity, func(v float64) (float64, string) { return forward(math.Abs(v)) }}
	// Velocity has a sign, as a difference of speeds does.
	Velocity = &Quantity{velocity, within(-2*topSpeed, 2*topSpeed)}
	// Gap is a measured distance to a car. Loggers write 0 when they see none, so that is missing.
	Gap = &Quantity{length, measuredGap}
	// Distance has a sign, and may be 0.
	Distance = &Quantity{length, within(-1e6, 1e6)}
	// Period is a length of time above 0.
	Period = &Quantity{duration, within(math.SmallestNonzeroFloat64, 1e6)}
	// Acceleration is a car's, or a command for one.
	Acceleration = &Quantity{acceleration, within(-50, 50)}
)

// SI returns the name of the quantity's unit in SI, or "" if it has none.
func (q *Quantity) SI() string {
	if q.dimension == nil {
		return ""
	}
	return q.si
}

func within(low, high float64) func(float64) (float64, string) {
	return func(v float64) (float64, string) {
		if v < low || v > high {
			return v, outOfRange
		}
		return v, ""
	}
}

func forward(v float64) (float64, string) {
	const noise = 0.5 // m/s; a sensor at rest may read this far below zero
	switch {
	case v > topSpeed:
		return v, tooFast
	case v < -noise:
		return v, "but a car that reverses cannot be replayed"
	}
	return max(0, v), ""
}

func measuredGap(v float64) (float64, string) {
	switch {
	case v == 0:
		return math.NaN(), ""
	case v < 0:
		return v, "but a gap cannot be negative"
	case v > 1e6:
		return v, outOfRange
	}
	return v, ""
}
