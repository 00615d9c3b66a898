package safety

import "slices"

// Interval is a range of commands, in m/s². Low never exceeds High.
type Interval struct{ Low, High float64 }

// Clamp returns the command in the interval that is nearest to u.
func (i Interval) Clamp(u float64) float64 {
	// A predicted branch takes no time, and min and max each take several cycles.
	if u < i.Low {
		u = i.Low
	}
	if u > i.High {
		return i.High
	}
	return u
}

// An Observation is what a controller gets at one step. Its motions are estimates,
// filtered and carried on to the moment when this step's command starts to act.
type Observation struct {
	State
	Second   Neighbour // the car ahead of the lead
	Entering Neighbour // the nearest car that is moving in ahead

	TimeGap     float64 // s, the driver's setting
	GapToKeep   float64 // m, by that setting at the present speed
	ShortestGap float64 // m, about the least at which the shield lets the car follow at this speed

	// Interval holds the commands that will reach the car unchanged.
	Interval
	// Comfort holds the commands within the comfort limits and the set speed,
	// whatever lies ahead.
	Comfort Interval

	Step float64 // s from one command to the next
	Sent float64 // m/s², the last step's command
}

// A Neighbour is a car other than the lead.
type Neighbour struct {
	Seen  bool    // without one, the fields below are 0
	Gap   float64 // m, from the ego's front
	Speed float64 // m/s
	Accel float64 // m/s²
}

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

var modeNames = []string{"normal", "recover", "emergency"}

func (m Mode) String() string { return modeNames[m] }

// ParseMode is the inverse of [Mode.String].
func ParseMode(name string) (m Mode, ok bool) { return parse[Mode](modeNames, name) }

func parse[T ~uint8](names []string, name string) (_ T, ok bool) {
	i := slices.Index(names, name)
	return T(max(0, i)), i >= 0
}

// A Reason says why a decision is not guaranteed.
type Reason uint8

const (
	// NoReason goes with a guarantee, and with a shield that never gives one.
	NoReason Reason = iota
	// TooClose is a gap, such as a cut-in leaves, too short to guarantee as yet.
	TooClose
	// NotFinite is a reading that holds an infinity or a NaN.
	NotFinite
	// LeadBraking is a lead that slows faster than assumed, or seems to.
	LeadBraking
	// LeadJumped is a lead that is nearer than its earlier readings allow.
	LeadJumped
	// GapLost is a gap that has fallen below the guaranteed one.
	GapLost
	// SensorSilent is a dropout, or a lost car, that lasts longer than declared.
	SensorSilent
	// CarResponse is a car that speeds up more, or brakes less, than its declared flaws explain.
	CarResponse
	// UnseenLead is a car that has yet to be confirmed, and was there when readings began or resumed.
	// The simulator also gives it for a new lead of which no reading has arrived.
	UnseenLead
	// TooFast is a speed from which the car is not sure to stop within the sensor's range.
	TooFast
	// Driver is the driver's pedal, which overrides the shield.
	Driver
)

var reasonNames = []string{
	"", "too-close", "not-finite", "lead-braking", "lead-jumped", "gap-lost", "sensor-silent", "car-response",
	"unseen-lead", "too-fast", "driver",
}

func (r Reason) String() string { return reasonNames[r] }

// ParseReason is the inverse of [Reason.String].
func ParseReason(name string) (r Reason, ok bool) { return parse[Reason](reasonNames, name) }

// Contradicts says whether the reason is a broken assumption.
func (r Reason) Contradicts() bool { return r > TooClose && r < UnseenLead }

// A Cap is what sets the high end of the interval.
type Cap uint8

const (
	// ByComfort is the limit on acceleration or jerk, or no shield at all.
	ByComfort Cap = iota
	// BySetSpeed is the driver's set speed.
	BySetSpeed
	// BySight is the speed from which the car can stop within the sensor's range.
	BySight
	// ByGap is the gap to a car in the ego's path.
	ByGap
	// ByEntering is a car that is moving in.
	ByEntering
)

var capNames = []string{"", "set-speed", "sight", "gap", "entering"}

func (c Cap) String() string { return capNames[c] }

// ParseCap is the inverse of [Cap.String].
func ParseCap(name string) (c Cap, ok bool) { return parse[Cap](capNames, name) }

// A Decision is the shield's answer for one step.
type Decision struct {
	Interval
	// Survives is the hardest braking by a car in the ego's path, in m/s², that is sure
	// to leave the last gap: the assumed limit behind guaranteed cars, and at most the
	// rate for cut-ins behind any other.
	Survives float64
	// CappedBy is the ID of the object that sets High, under ByGap and ByEntering.
	CappedBy int
	Cap      Cap
	Mode     Mode
	// Guaranteed says that the gap will stay at or above the least gap until a
	// new lead appears or an assumption breaks.
	Guaranteed bool
	// Reason says why not.
	Reason Reason
}

// A Command is what becomes of a request.
type Command struct {
	Decision
	Accel float64 // m/s², within the interval
	Send  float64 // m/s², for the actuators: the same, less the estimated push of the road
}
