package classical

import (
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// A law is a classical way of following a lead.
type law interface {
	reset()
	// follow returns the request in m/s². In an urgent case it may exceed the
	// comfort limits on braking.
	follow(obs *sim.Observation, urgent bool) float64
}

// classical makes a controller of a law. It knows the comfort limits, the set speed
// and the shortest gap, as a production system does, but not the shield's interval:
// where the law would leave that, the shield steps in, and is seen to.
type classical struct {
	policy.Assist
	law    law
	cfg    sim.Config
	shield *safety.Shield  // for its table of shortest gaps; nil with the shield off
	obs    sim.Observation // kept here, since a pointer to the argument would allocate
}

// following returns the constructor of a classical controller.
func following(newLaw func(*sim.Config) law) Constructor {
	return func(cfg sim.Config, _ uint64) sim.Controller {
		c := &classical{Assist: newAssist(), law: newLaw(&cfg), cfg: cfg}
		if cfg.Shielded {
			c.shield, _ = safety.New(cfg.Safety()) // the settings are valid
		}
		return c
	}
}

// newAssist leaves every lead to the law, which can ask for the very end of the interval.
func newAssist() policy.Assist {
	hold := policy.DefaultHold()
	hold.CruiseSlack = 0
	return policy.NewAssist(hold)
}

func (c *classical) Reset() {
	c.Assist = newAssist()
	c.law.reset()
}

func (c *classical) Accel(obs sim.Observation) (float64, error) {
	c.obs = obs
	if request, ok := c.Override(&c.obs.Observation); ok {
		c.law.reset()
		return request, nil
	}
	c.widen(&c.obs)
	limits, urgent := obs.Comfort, c.urgent(&c.obs)
	if urgent {
		limits.Low = c.cfg.Vehicle.MinAccel
	}
	return limits.Clamp(min(c.law.follow(&c.obs, urgent), briskest(&c.cfg))), nil
}

// widen puts the shortest gap that the shield allows in place of a setting below it,
// and that gap's rise with speed in place of the time gap.
func (c *classical) widen(obs *sim.Observation) {
	const clearance = 0.5 // m
	if aim := obs.ShortestGap + clearance; c.shield != nil && aim > obs.GapToKeep {
		obs.GapToKeep, obs.TimeGap = aim, c.shield.ShortestGap(obs.Speed+1)-c.shield.ShortestGap(obs.Speed)
	}
}

// briskest is the most acceleration that a law gets, in m/s². The standard allows more
// at low speed, but to a passenger that is a lunge.
func briskest(cfg *sim.Config) float64 {
	return min(cfg.Shield.Accel.Slow, cfg.Shield.Accel.Fast, cfg.Vehicle.MaxAccel)
}

// urgent says that comfortable braking would not keep the least gap behind a lead
// that holds its present braking.
func (c *classical) urgent(obs *sim.Observation) bool {
	set := &c.cfg.Shield
	braking := set.Braking.At(obs.Speed)
	// The brakes build up along a ramp, which costs half its length.
	delay := max(0, obs.Accel+braking) / set.Jerk.At(obs.Speed) / 2
	closing, leadBraking := obs.Speed-obs.LeadSpeed, max(0, -obs.LeadAccel)
	room := obs.Gap - set.MinGap

	if leadBraking*(obs.Speed/braking+delay) > obs.LeadSpeed { // the lead stops first
		return obs.Speed*(delay+obs.Speed/(2*braking)) > room+obs.LeadSpeed*obs.LeadSpeed/(2*leadBraking)
	}
	if closing <= 0 {
		return false
	}
	return braking <= leadBraking || closing*(delay+closing/(2*(braking-leadBraking))) > room
}

// relevance is the weight, from 0 to 1, of the car ahead of the lead. It halves
// where the lead follows that car by some seconds.
func relevance(obs *sim.Observation, seconds float64) float64 {
	const atRest = 8 // m
	if !obs.Second.Seen {
		return 0
	}
	apart := (obs.Second.Gap - obs.Gap - safety.DefaultLength) / (atRest + seconds*obs.LeadSpeed)
	return 1 / (1 + apart*apart*apart*apart)
}
