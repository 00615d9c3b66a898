package policy

import (
	"cmp"
	"math"

	"github.com/headway/headway/safety"
)

// MaxOutputs is the most outputs that a guard takes from the network.
const MaxOutputs = 4

// An Actor is all of a policy's step but the network, the same in training, in use
// and in an export. [Actor.See] makes the network's input, and [Actor.Act] turns
// its output into a request. It is a plain value, which may be copied.
type Actor struct {
	// Features is the network's input, as far as the set's length.
	Features [MaxFeatures]float32
	// Choice holds the commands among which the network chooses. It is a single
	// command while the assist has the controls.
	Choice safety.Interval
	// Barriers is the guard [CAffNet]. Other guards leave it alone.
	Barriers BarrierGuard

	set    FeatureSet
	guard  Guard
	limits safety.Interval // of the car on which the network was trained
	assist Assist
	memory memory
}

// NewActor returns the actor for valid settings, at the start of a drive.
func NewActor(s Settings, hold Hold) Actor {
	return Actor{
		Barriers: BarrierGuard{settings: s.CAffNet, lag: s.Vehicle.Lag, minGap: s.Shield.MinGap},
		set:      cmp.Or(s.Features, V1),
		guard:    s.Guard,
		limits:   safety.Interval{Low: s.Vehicle.MinAccel, High: s.Vehicle.MaxAccel},
		assist:   NewAssist(hold),
	}
}

// Reset starts a drive.
func (a *Actor) Reset() { a.assist, a.memory = NewAssist(a.assist.hold), memory{} }

// See takes in an observation, and sets the choice and the features. Either it or
// [Actor.Consider] must see every step.
func (a *Actor) See(obs *safety.Observation) {
	a.remember(obs)
	a.describe(obs, a.choose(obs))
}

// Consider is [Actor.See] for a drive that nothing learns from. It says whether the
// network has a choice, and only then sets the features.
func (a *Actor) Consider(obs *safety.Observation) bool {
	a.remember(obs)
	in := a.choose(obs)
	if a.Decided() {
		return false
	}
	a.describe(obs, in)
	return true
}

// Suppose sets the choice and the features for another estimate of the ego's motion
// at the step last seen. It leaves the memory and the hold as they are.
func (a *Actor) Suppose(obs *safety.Observation) { a.describeEgo(obs, a.choose(obs)) }

// choose sets the choice, and returns the interval that the features describe.
func (a *Actor) choose(obs *safety.Observation) safety.Interval {
	in := allowed(obs)
	request, overridden := a.assist.request(obs)
	if overridden {
		in = safety.Interval{Low: request, High: request}
	}
	a.Choice = in
	if !overridden && (a.guard == Clip || a.guard == Unguarded) {
		a.Choice = a.limits
	}
	if a.guard == CAffNet {
		a.Barriers.see(&obs.State)
	}
	return in
}

// Decided says that there is no choice in this step.
func (a *Actor) Decided() bool { return a.Choice.Low == a.Choice.High }

// Act returns the request, in m/s², for the network's output. It lies within the
// choice, whatever that output is: a NaN gives the low end.
func (a *Actor) Act(output *[MaxOutputs]float32) float64 {
	if a.Decided() {
		return a.Choice.Low
	}
	var request float64
	if a.guard == CAffNet {
		request = a.Barriers.correct(output, a.Choice)
	} else {
		request = a.Choice.Low + (a.Choice.High-a.Choice.Low)/(1+math.Exp(-float64(output[0])))
	}
	if request > a.Choice.Low {
		return min(request, a.Choice.High)
	}
	return a.Choice.Low
}
