package train

import (
	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/td3"
)

// head returns the guard as a layer that td3 can train through, and the length of its constraint.
func head(cfg *agent.Config) (newHead func() td3.Head, constraint int) {
	if cfg.Guard == policy.CAffNet {
		return func() td3.Head { return newBarrierLayer(cfg.CAffNet) }, barrierConstraint
	}
	return func() td3.Head { return td3.Interval{} }, 2
}

// constrain writes what the head needs to keep an action, which is the command less accel, to the actor's choice.
func constrain(constraint []float32, actor *policy.Actor, accel float64) {
	constraint[0], constraint[1] = float32(actor.Choice.Low-accel), float32(actor.Choice.High-accel)
	if len(constraint) == barrierConstraint {
		for i, row := range actor.Barriers.Rows {
			to := constraint[2+3*i:]
			to[0], to[1], to[2] = float32(row.H), float32(row.Drift), float32(row.Gain)
		}
	}
}
