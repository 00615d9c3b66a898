package agent

import (
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
)

// Constrain writes what the head needs to keep an action to the choice.
func (c *Config) Constrain(constraint []float32, obs *sim.Observation, choice safety.Interval) {
	constraint[0], constraint[1] = float32(choice.Low-obs.Accel), float32(choice.High-obs.Accel)
	if c.Guard == policy.CAffNet {
		c.CAffNet.ShowBarriers(constraint, &obs.State, c.Vehicle.Lag, c.Shield.MinGap)
	}
}

// ConstraintLen is the length of that constraint.
func (c *Config) ConstraintLen() int {
	if c.Guard == policy.CAffNet {
		return policy.BarrierConstraint
	}
	return 2
}

// Head returns the guard as a layer that td3 can train through.
func (c *Config) Head() td3.Head {
	if c.Guard == policy.CAffNet {
		return policy.NewBarrierLayer(c.CAffNet)
	}
	return td3.Interval{}
}
