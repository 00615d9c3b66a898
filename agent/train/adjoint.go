package train

import (
	"context"

	"github.com/headway/headway/nn"
)

// An adjoint carries the derivative of an episode's return back along its tape.
type adjoint struct {
	pass    *nn.Pass
	x, dRaw nn.Matrix
}

// chunk is the number of steps that go through the network together, and stay in the cache.
const chunk = 128

// rawPenalty weighs the square of the network's outputs against the reward, so that its guard does not saturate.
const rawPenalty = 1e-5

func newAdjoint(net *nn.Network) *adjoint {
	return &adjoint{net.NewPass(chunk), nn.NewMatrix(chunk, net.Inputs()), nn.NewMatrix(chunk, net.Outputs())}
}

// gradient sets sum to the gradient of minus the tape's return, by the network's
// parameters. With λ the derivative of the rest of the return by the motion m,
//
//	dR/du = λ′·∂m′/∂u + ∂r/∂u
//	λ     = λ′·∂m′/∂m + ∂r/∂m + dR/du · du/dm
//
// where a prime marks the next step, and du/dm runs through features, network and guard.
func (a *adjoint) gradient(ctx context.Context, sum []float32, t *tape) {
	clear(sum)
	var lambda motion
	for end := len(t.steps); end > 0 && ctx.Err() == nil; end -= chunk {
		start := max(0, end-chunk)
		x, dRaw := a.x.Slice(0, end-start), a.dRaw.Slice(0, end-start)
		for i := range x.Rows {
			copy(x.Row(i), t.featuresAt(start+i))
			copy(dRaw.Row(i), t.steps[start+i].commandByRaw[:])
		}
		a.pass.Forward(x)
		a.pass.Backward(dRaw)
		commandByFeatures := a.pass.InputGradient(0)

		for i := x.Rows - 1; i >= 0; i-- {
			s := &t.steps[start+i]
			next := lambda
			if s.held {
				next[speed], next[accel] = 0, 0
			}
			byCommand := next.dot(t.car.byCommand) + s.rewardByCommand
			for k := range lambda {
				throughNetwork := dot(t.featuresBy(start+i, k), commandByFeatures.Row(i))
				lambda[k] = next.dot(t.car.byMotion[k]) + s.rewardByMotion[k] + byCommand*(s.commandByMotion[k]+throughNetwork)
			}
			if s.newCar {
				lambda = motion{}
			}
			for j := range dRaw.Row(i) {
				dRaw.Row(i)[j] = 2*rawPenalty*s.raw[j] - float32(byCommand)*s.commandByRaw[j]
			}
		}
		a.pass.Backward(dRaw)
		for j, g := range a.pass.Gradient() {
			sum[j] += g
		}
	}
}

func dot(a, b []float32) float64 {
	var sum float32
	for i, x := range b[:len(a)] {
		sum += a[i] * x
	}
	return float64(sum)
}
