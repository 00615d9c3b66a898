package policy

import (
	"cmp"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// Settings are those of a policy's training that bear on how it drives. Their keys
// are the same as in a --config file.
type Settings struct {
	Vehicle  vehicle.Params  `json:"vehicle"`
	Shield   safety.Settings `json:"shield"`
	Spacing  safety.Spacing  `json:"spacing"`
	Features FeatureSet      `json:"features"`
	Guard    Guard           `json:"guard"`
	CAffNet  CAffNetSettings `json:"caffnet"`
}

// Validate reports the first impossible setting.
func (s Settings) Validate() error {
	return cmp.Or(
		check.In("vehicle", s.Vehicle.Validate()),
		check.OneOf("features", cmp.Or(s.Features, V1), FeatureSets()...),
		check.OneOf("guard", s.Guard, Polytope, CAffNet, Clip, Unguarded),
		check.In("caffnet", s.CAffNet.Validate()),
	)
}

// Outputs is the size of the network's output.
func (s Settings) Outputs() int {
	switch {
	case s.Guard != CAffNet:
		return 1
	case s.CAffNet.NullSpace:
		return MaxOutputs
	}
	return 2
}

// A Guard names the actor's last layer.
type Guard string

const (
	// Polytope is ConstraintNet's guard: a point between the safe interval's ends.
	Polytope Guard = "polytope"
	// CAffNet keeps two barrier rows as well as the safe interval.
	CAffNet Guard = "caffnet"
	// Clip is a plain actor over the car's whole range, which the shield clamps.
	Clip Guard = "clip"
	// Unguarded is the same actor, trained with the shield off.
	Unguarded Guard = "none"
)

// CAffNetSettings describe the guard [CAffNet]. Its actor proposes a command and a
// decay rate for the barriers, and the guard corrects the pair.
type CAffNetSettings struct {
	// Barriers define the rows.
	Barriers safety.Barriers `json:"barriers" yaml:"barriers"`
	// UsualRate is the decay rate, in 1/s, that costs nothing.
	UsualRate float64 `json:"usual_rate" yaml:"usual_rate"`
	// RateScale is the change of command, in m/s², that counts as much as 1/s of rate.
	RateScale float64 `json:"rate_scale" yaml:"rate_scale"`
	// RateCost weighs, in the actor's loss, the square of the scaled rate less the usual.
	RateCost float64 `json:"rate_cost" yaml:"rate_cost"`
	// Pull weighs the squared distance from proposal to output, the only gradient at a vertex.
	Pull float64 `json:"pull" yaml:"pull"`
	// NullSpace is false to fix CAffNet's w at 0, which leaves an orthogonal projection.
	NullSpace bool `json:"null_space" yaml:"null_space"`
}

// DefaultCAffNet returns the guard's usual settings.
func DefaultCAffNet() CAffNetSettings {
	return CAffNetSettings{Barriers: safety.DefaultBarriers(), UsualRate: 0.2, RateScale: 4, RateCost: 0.002, Pull: 0.002, NullSpace: true}
}

// Validate reports the first impossible setting.
func (s CAffNetSettings) Validate() error {
	return cmp.Or(
		check.In("barriers", s.Barriers.Validate()),
		check.Range("usual_rate", s.UsualRate, s.Barriers.MinRate, s.Barriers.MaxRate),
		check.Range("rate_scale", s.RateScale, 0.01, 100),
		check.Range("rate_cost", s.RateCost, 0, 100),
		check.Range("pull", s.Pull, 0, 100),
	)
}
