package series

import (
	"math"
	"strconv"
	"strings"

	"github.com/headway/headway/internal/unit"
)

// A Quantity is what a column measures: its units, and the values that it can have.
type Quantity struct {
	dimension *unit.Dimension // nil if it has no unit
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
	Time = &Quantity{&unit.Time, within(-latest, latest)}
	// Label is text, which [Reader.Cell] gives.
	Label = &Quantity{}
	// Number is any finite one, without a unit.
	Number = &Quantity{nil, within(-math.MaxFloat64, math.MaxFloat64)}
	// Speed is that of a car that does not reverse. Noise just below 0 is 0.
	Speed = &Quantity{&unit.Speed, forward}
	// EitherWay is a [Speed] whose sign gives only the side of the road, and is dropped.
	EitherWay = &Quantity{&unit.Speed, func(v float64) (float64, string) { return forward(math.Abs(v)) }}
	// Velocity has a sign, as a difference of speeds does.
	Velocity = &Quantity{&unit.Speed, within(-2*topSpeed, 2*topSpeed)}
	// Gap is a measured distance to a car. Loggers write 0 when they see none, so that is missing.
	Gap = &Quantity{&unit.Length, measuredGap}
	// Period is a length of time above 0.
	Period = &Quantity{&unit.Time, within(math.SmallestNonzeroFloat64, 1e6)}
	// Acceleration is a car's, or a command for one.
	Acceleration = &Quantity{&unit.Acceleration, within(-50, 50)}
)

// SI returns the name of the quantity's unit in SI, or "" if it has none.
func (q *Quantity) SI() string {
	if q.dimension == nil {
		return ""
	}
	return q.dimension.Symbols()[0]
}

// size returns that of a unit in SI, or 0 if the quantity cannot have it. The unit of a
// time may be a frame rate.
func (q *Quantity) size(name string) float64 {
	if q.dimension == nil {
		return 0
	}
	if number, ok := strings.CutSuffix(strings.ToLower(name), "hz"); ok && q == Time {
		if rate, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && rate > 1e-3 && rate < 1e9 {
			return 1 / rate
		}
	}
	if u, ok := q.dimension.Find(name); ok {
		return u.ToSI(1)
	}
	return 0
}

// units lists those that the quantity may have.
func (q *Quantity) units() string {
	if q.dimension == nil {
		return "none"
	}
	list := strings.Join(q.dimension.Symbols(), ", ")
	if q == Time {
		list += ", or a frame rate such as 25Hz"
	}
	return list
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
