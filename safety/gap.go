package safety

// SafeGap returns the closest safe gap, in m: the least from which full braking
// keeps the guarantee, whatever the lead does. It ignores the state's own gap,
// which is never less while a decision is guaranteed.
func (s *Shield) SafeGap(x State) float64 {
	x.Gap = 0
	return s.set.MinGap + max(0, -s.car.closest(&x, s.car.MinAccel, s.full, s.set.LeadBraking))
}

// SafeGap is [Shield.SafeGap] with allowance for the flaws, for a true state. The
// guarantee itself rests on the readings, so this is its edge only to within their errors.
func (r *Robust) SafeGap(x State) float64 {
	x.Gap = 0
	return max(r.shield.set.MinGap, -r.waryWorstRoom(x, 0))
}
