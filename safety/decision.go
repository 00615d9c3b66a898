package safety

import "math"

// State is what the shield knows at one step.
type State struct {
	Speed    float64 // m/s
	Accel    float64 // m/s²
	SetSpeed float64 // m/s

	HasLead   bool    // a lead is in range; without one, the fields below are ignored
	NewLead   bool    // it has just cut in, or been revealed by a cut-out
	Gap       float64 // m, bumper to bumper
	LeadSpeed float64 // m/s
	LeadAccel float64 // m/s²
}

func (x *State) finite() bool {
	sum := x.Speed + x.Accel + x.SetSpeed
	if x.HasLead {
		sum += x.Gap + x.LeadSpeed + x.LeadAccel
	}
	return finite(sum)
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Interval is a range of commands, in m/s². Low never exceeds High.
type Interval struct{ Low, High float64 }

// Clamp returns the command in the interval that is nearest to u.
func (i Interval) Clamp(u float64) float64 { return min(max(u, i.Low), i.High) }

// A Mode says which of the shield's duties shaped a decision.
type Mode uint8

const (
	// Normal keeps every promise.
	Normal Mode = iota
	// Recover reopens, within the comfort limits, a gap too short to guarantee.
	Recover
	// Emergency brakes beyond the comfort limits.
	Emergency
)

func (m Mode) String() string { return [...]string{"normal", "recover", "emergency"}[m] }

// A Decision is the shield's answer for one step.
type Decision struct {
	Interval
	Mode Mode
	// Guaranteed says that the gap will stay at or above the least gap until a
	// new lead appears or an assumption breaks.
	Guaranteed bool
}

// Admit returns the command that the car gets for a request: the nearest in the
// interval. A request that is not finite shows that the controller has failed,
// and turns the decision into full braking, which is given in m/s².
func (d *Decision) Admit(request, fullBraking float64) float64 {
	if finite(request) {
		return d.Clamp(request)
	}
	d.Interval, d.Mode = Interval{fullBraking, fullBraking}, Emergency
	return fullBraking
}
