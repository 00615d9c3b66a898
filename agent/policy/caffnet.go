package policy

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/td3"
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

// A BarrierLayer is CAffNet over six rows in two dimensions: the command less
// the present acceleration, and the scaled rate less the usual one. Only the
// command reaches the car, so it alone is the action that the critics value.
type BarrierLayer struct {
	td3.Interval // for AtBound
	settings     CAffNetSettings
	caffnet      *guard.CAffNet

	z, dz   []float64
	rows    [6 * 3]float64
	y, dy   [2]float64
	relaxed bool // in the latest step
}

// BarrierConstraint is the length of the layer's constraint: the interval, and
// then the H, Drift and Gain of each barrier.
const BarrierConstraint = 8

// NewBarrierLayer returns the layer for valid settings.
func NewBarrierLayer(s CAffNetSettings) *BarrierLayer {
	g, _ := guard.NewCAffNet(guard.CAffNetConfig{Outputs: 2, Inequalities: 6, ZeroW: !s.NullSpace}) // far below its limit
	return &BarrierLayer{settings: s, caffnet: g, z: make([]float64, g.Dims().In), dz: make([]float64, g.Dims().In)}
}

// Correct returns the action for raw outputs, with noise added to the proposal.
func (l *BarrierLayer) Correct(raw, c []float32, noise float32) float64 {
	s := &l.settings
	low, high := float64(c[0]), float64(c[1])
	barriers := [2]safety.Row{
		{H: float64(c[2]), Drift: float64(c[3]), Gain: float64(c[4])},
		{H: float64(c[5]), Drift: float64(c[6]), Gain: float64(c[7])},
	}
	l.rows = [...]float64{
		barriers[0].Gain, -barriers[0].H / s.RateScale, barriers[0].Slack(0, s.UsualRate),
		barriers[1].Gain, -barriers[1].H / s.RateScale, barriers[1].Slack(0, s.UsualRate),
		1, 0, high,
		-1, 0, -low,
		0, 1, s.RateScale * (s.Barriers.MaxRate - s.UsualRate),
		0, -1, s.RateScale * (s.UsualRate - s.Barriers.MinRate),
	}
	for j, v := range raw {
		l.z[j] = float64(v)
	}
	l.z[0] += float64(noise)
	// A lower command never hurts a barrier, so if the set is empty, the least
	// relaxation of their rows admits low. That is also the answer to a NaN,
	// which the guard would take for 0.
	err := l.caffnet.Forward(l.y[:], l.z, l.rows[:])
	l.relaxed = errors.Is(err, guard.ErrEmpty)
	if err != nil || math.IsNaN(l.z[0]) {
		l.y = [2]float64{low, 0}
	}
	return min(max(l.y[0], low), high) // the guard's tolerance is not the shield's
}

// Raw implements [td3.Head].
func (l *BarrierLayer) Raw() int { return len(l.z) }

// Act implements [td3.Head].
func (l *BarrierLayer) Act(action, raw, constraint, noise []float32) {
	switch {
	case constraint[0] == constraint[1]:
		action[0] = constraint[0]
	case noise == nil:
		action[0] = float32(l.Correct(raw, constraint, 0))
	default:
		action[0] = float32(l.Correct(raw, constraint, noise[0]))
	}
}

// Backward implements [td3.Head], and adds the rate's cost and the pull.
func (l *BarrierLayer) Backward(dRaw, dAction, raw, constraint []float32) {
	if constraint[0] == constraint[1] {
		clear(dRaw)
		return
	}
	l.Correct(raw, constraint, 0)
	l.dy = [2]float64{float64(dAction[0]), 2 * l.settings.RateCost * l.y[1]}
	l.caffnet.Backward(l.dz, l.dy[:], l.z, l.rows[:])
	for j, y := range l.y {
		l.dz[j] += 2 * l.settings.Pull * (l.z[j] - y)
	}
	for j, d := range l.dz {
		dRaw[j] = float32(d)
	}
}

// Random implements [td3.Head]: a random command, corrected from the usual rate.
func (l *BarrierLayer) Random(action, constraint []float32, rng *rand.Rand) {
	var raw [4]float32
	l.Interval.Random(raw[:], constraint, rng)
	l.Act(action, raw[:l.Raw()], constraint, nil)
}

// Latest says whether the last correction had to relax the barriers' rows, and whether it lay on one.
func (l *BarrierLayer) Latest() (relaxed, onBarrier bool) {
	return l.relaxed, slices.ContainsFunc(l.caffnet.Active(), func(row int) bool { return row < 2 })
}

// ShowBarriers completes a constraint, for an action that is the command less x.Accel.
func (s *CAffNetSettings) ShowBarriers(constraint []float32, x *safety.State, lag, minGap float64) {
	for i, row := range s.Barriers.Rows(x, lag, minGap) {
		to := constraint[2+3*i:]
		to[0], to[1], to[2] = float32(row.H), float32(row.Slack(x.Accel, 0)), float32(row.Gain)
	}
}
