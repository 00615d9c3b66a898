package train

import (
	"math"
	"math/rand/v2"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/td3"
)

// A barrierLayer is [policy.BarrierGuard] with a gradient. Only the
// command reaches the car, so it alone is the action that the critics value.
type barrierLayer struct {
	td3.Interval // for AtBound
	settings     policy.CAffNetSettings
	caffnet      *guard.CAffNet

	z, dz []float64
	rows  [6 * 3]float64
	y, dy [2]float64
}

// barrierConstraint is the length of the layer's constraint: the interval, and
// then the H, Drift and Gain of each barrier.
const barrierConstraint = 8

func newBarrierLayer(s policy.CAffNetSettings) *barrierLayer {
	g, _ := guard.NewCAffNet(guard.CAffNetConfig{Outputs: 2, Inequalities: 6, ZeroW: !s.NullSpace}) // far below its limit
	return &barrierLayer{settings: s, caffnet: g, z: make([]float64, g.Dims().In), dz: make([]float64, g.Dims().In)}
}

// correct returns the action for raw outputs, with noise added to the proposal.
func (l *barrierLayer) correct(raw, c []float32, noise float32) float64 {
	low, high := float64(c[0]), float64(c[1])
	barriers := [2]safety.Row{
		{H: float64(c[2]), Drift: float64(c[3]), Gain: float64(c[4])},
		{H: float64(c[5]), Drift: float64(c[6]), Gain: float64(c[7])},
	}
	for i, p := range l.settings.HalfPlanes(&barriers, low, high) {
		l.rows[3*i], l.rows[3*i+1], l.rows[3*i+2] = p.U, p.Rate, p.Bound
	}
	for j, v := range raw {
		l.z[j] = float64(v)
	}
	l.z[0] += float64(noise)
	// A lower command never hurts a barrier, so if the set is empty, the least
	// relaxation of their rows admits low. That is also the answer to a NaN,
	// which the guard would take for 0.
	err := l.caffnet.Forward(l.y[:], l.z, l.rows[:])
	if err != nil || math.IsNaN(l.z[0]) {
		l.y = [2]float64{low, 0}
	}
	return min(max(l.y[0], low), high) // the guard's tolerance is not the shield's
}

// Raw implements [td3.Head].
func (l *barrierLayer) Raw() int { return len(l.z) }

// Act implements [td3.Head].
func (l *barrierLayer) Act(action, raw, constraint, noise []float32) {
	switch {
	case constraint[0] == constraint[1]:
		action[0] = constraint[0]
	case noise == nil:
		action[0] = float32(l.correct(raw, constraint, 0))
	default:
		action[0] = float32(l.correct(raw, constraint, noise[0]))
	}
}

// Backward implements [td3.Head], and adds the rate's cost and the pull.
func (l *barrierLayer) Backward(dRaw, dAction, raw, constraint []float32) {
	if constraint[0] == constraint[1] {
		clear(dRaw)
		return
	}
	l.correct(raw, constraint, 0)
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
func (l *barrierLayer) Random(action, constraint []float32, rng *rand.Rand) {
	var raw [4]float32
	l.Interval.Random(raw[:], constraint, rng)
	l.Act(action, raw[:l.Raw()], constraint, nil)
}
