package safety

import (
	"slices"

	"github.com/headway/headway/internal/finite"
)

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
	return finite.Is(sum)
}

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

// A Reason says why a decision is not guaranteed.
type Reason uint8

const (
	// NoReason goes with a guarantee, and with a shield that never gives one.
	NoReason Reason = iota
	// TooClose is a gap, such as a cut-in leaves, too short to guarantee as yet.
	TooClose
	// NotFinite is a state that holds an infinity or a NaN.
	NotFinite
	// LeadBraking is a lead that slows faster than assumed, or seems to.
	LeadBraking
	// LeadJumped is a lead that is nearer than its earlier readings allow.
	LeadJumped
	// GapLost is a gap that has fallen below the guaranteed one.
	GapLost
	// SensorSilent is a dropout that lasts longer than declared.
	SensorSilent
	// CarResponse is a car that no declared lag, dead time, grade, grip or power explains.
	CarResponse
	// UnseenLead is a new lead of which no reading has yet arrived. No shield can
	// know of that: the simulator gives this reason.
	UnseenLead
)

var reasonNames = []string{"", "too-close", "not-finite", "lead-braking", "lead-jumped", "gap-lost", "sensor-silent", "car-response", "unseen-lead"}

func (r Reason) String() string { return reasonNames[r] }

// ParseReason is the inverse of [Reason.String].
func ParseReason(name string) (r Reason, ok bool) {
	i := slices.Index(reasonNames, name)
	return Reason(max(0, i)), i >= 0
}

// Contradicts says whether the reason is a broken assumption.
func (r Reason) Contradicts() bool { return r > TooClose && r < UnseenLead }

// A Decision is the shield's answer for one step.
type Decision struct {
	Interval
	Mode Mode
	// Guaranteed says that the gap will stay at or above the least gap until a
	// new lead appears or an assumption breaks.
	Guaranteed bool
	// Reason says why not.
	Reason Reason
}

// Admit returns the command that the car gets for a request: the nearest in the
// interval. A request that is not finite shows that the controller has failed,
// and turns the decision into full braking, which is given in m/s².
func (d *Decision) Admit(request, fullBraking float64) float64 {
	if finite.Is(request) {
		return d.Clamp(request)
	}
	d.Interval, d.Mode = Interval{fullBraking, fullBraking}, Emergency
	return fullBraking
}
