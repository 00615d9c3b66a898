package series

import "math"

// ClosingNote tells the user of a [RateSign] of −1.
const ClosingNote = "the gap shrinks where range_rate is positive, so took that as a closing speed"

// A RateSign finds which way a range rate counts, since loggers differ. The zero value is ready.
type RateSign struct{ agreement, power float64 }

// Add takes in a step of a log: the growth of the gap, and the integral of the range
// rate over it, both in m. It passes over NaN, and a jump to another lead.
func (s *RateSign) Add(growth, integral float64) {
	const jump = 5 // m
	if math.Abs(growth) < jump+math.Abs(integral) {
		s.agreement, s.power = s.agreement+integral*growth, s.power+integral*integral
	}
}

// Sign returns −1 if the gap plainly shrinks where the rate is positive, and else 1.
func (s *RateSign) Sign() float64 {
	if s.agreement < -s.power/2 {
		return -1
	}
	return 1
}
