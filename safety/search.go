package safety

import "github.com/headway/headway/internal/finite"

// A search finds the largest value in an interval whose margin, a falling function
// in m, is positive, or else the low end. It errs on the safe side:
//
//	f := largest(in)
//	for !f.done {
//		f.take(margin(f.at))
//	}
//
// leaves the answer in f.at.
type search struct {
	at    float64
	done  bool
	found bool // the answer's margin is positive

	in            Interval
	atLow, atHigh float64 // the margins
	tries         int
	wasSafe       bool
}

func largest(in Interval) search { return search{at: in.High, in: in} }

// take notes the margin at f.at.
func (f *search) take(margin float64) {
	const pad = 1e-6 // m; so that rounding along the boundary never crosses it
	if f.tries == 0 && margin >= pad {
		f.done, f.found = true, true
		return
	}
	f.narrow(margin - pad)
}

// narrow is false position, with the Illinois rule: an end that stays put twice counts half.
func (f *search) narrow(margin float64) {
	const (
		precision = 1e-6
		secants   = 12 // nearly always enough; halving finishes the rest
		most      = 37
	)
	safe := margin >= 0
	if f.tries > 2 && safe == f.wasSafe {
		f.atLow, f.atHigh = f.atLow/2, f.atHigh/2
	}
	if f.wasSafe = safe; safe {
		f.in.Low, f.atLow, f.found = f.at, margin, true
	} else {
		f.in.High, f.atHigh = f.at, margin
	}
	f.tries++
	f.at, f.done = f.in.Low, f.tries > 1 && (f.tries == most || !(f.in.High-f.in.Low > precision))
	if f.done || f.tries == 1 {
		return
	}
	share := f.atLow / (f.atLow - f.atHigh)
	if f.tries >= secants || !finite.Is(share) {
		share = 0.5
	}
	f.at = Interval{f.in.Low + precision/2, f.in.High - precision/2}.Clamp(f.in.Low + share*(f.in.High-f.in.Low))
}
