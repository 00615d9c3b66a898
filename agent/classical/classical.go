package classical

import (
	"math"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/sim"
)

// A law is a classical way of following a lead.
type law interface {
	reset()
	// follow returns the request in m/s². In an urgent case it may exceed the
	// comfort limits on braking.
	follow(obs *sim.Observation, urgent bool) float64
}

// classical makes a controller of a law. It knows the comfort limits and the set
// speed, as a production system does, but not the shield's interval: where the
// law would leave that, the shield steps in, and is seen to.
type classical struct {
	policy.Assist
	law law
	cfg sim.Config
	obs sim.Observation // kept here, since a pointer to the argument would allocate
}

// following returns the constructor of a classical controller.
func following(newLaw func(*sim.Config) law) Constructor {
	return func(cfg sim.Config, _ uint64) sim.Controller {
		return &classical{Assist: policy.NewAssist(policy.DefaultHold()), law: newLaw(&cfg), cfg: cfg}
	}
}

func (c *classical) Reset() {
	c.Assist = policy.NewAssist(policy.DefaultHold())
	c.law.reset()
}

func (c *classical) Accel(obs sim.Observation) (float64, error) {
	if request, ok := c.Override(&obs.Observation); ok {
		c.law.reset()
		return request, nil
	}
	c.obs = obs
	limits, urgent := obs.Comfort, c.urgent(&obs)
	if urgent {
		limits.Low = c.cfg.Vehicle.MinAccel
	}
	return limits.Clamp(min(c.law.follow(&c.obs, urgent), briskest(&c.cfg))), nil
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

// linear is the constant-time-gap law, with feedback on both cars' accelerations.
type linear struct {
	gap   float64 // 1/s², on the gap less the gap to keep
	speed float64 // 1/s, on the lead's speed less the ego's
	accel float64 // on the ego's acceleration
}

var tunedLinear = linear{gap: 0.065, speed: 0.4, accel: 0.096}

func (linear) reset() {}

func (k linear) follow(obs *sim.Observation, _ bool) float64 {
	// With this gain, a lead that brakes steadily leaves no error in the gap.
	leadAccel := max(0, 1+k.accel-k.speed*obs.TimeGap)
	return k.gap*(obs.Gap-obs.GapToKeep) + k.speed*(obs.LeadSpeed-obs.Speed) + leadAccel*obs.LeadAccel - k.accel*obs.Accel
}

// idm is the Intelligent Driver Model with exponent 4. It takes the lesser of the
// free-road and following terms (IDM+, Schakel et al. 2010), where their sum would
// settle far behind the gap to keep when near the set speed.
type idm struct {
	accel   float64 // m/s², the greatest
	braking float64 // m/s², the comfortable
}

var tunedIDM = idm{accel: 1.8, braking: 1.5}

func (idm) reset() {}

func (k idm) follow(obs *sim.Observation, _ bool) float64 {
	const touching = 0.01 // m
	atRest := obs.GapToKeep - obs.TimeGap*obs.Speed
	approach := obs.Speed * (obs.Speed - obs.LeadSpeed) / (2 * math.Sqrt(k.accel*k.braking))
	crowding := max(atRest, obs.GapToKeep+approach) / max(touching, obs.Gap)
	// Slowing to the set speed is left to the comfort limits, which do it gently.
	pace := 1.0
	if obs.Speed < obs.SetSpeed {
		pace = obs.Speed / obs.SetSpeed
	}
	return k.accel * (1 - max(pace*pace*pace*pace, crowding*crowding))
}

// sumoACC is the ACC model of the traffic simulator SUMO (after Milanés and
// Shladover 2014, and Xiao et al. 2017), with SUMO's gains and modes.
type sumoACC struct{ near bool }

func (c *sumoACC) reset() { c.near = false }

func (c *sumoACC) follow(obs *sim.Observation, urgent bool) float64 {
	request := c.byMode(obs)
	if urgent { // SUMO, too, overrides the model where it would crash
		return min(request, obs.Comfort.Low)
	}
	return request
}

func (c *sumoACC) byMode(obs *sim.Observation) float64 {
	// SUMO ignores a lead beyond 120 m, and heeds it again within 100 m. That
	// distance grows here, so that a long gap to keep stays well inside it.
	gapError, reach := obs.Gap-obs.GapToKeep, max(100, 2*obs.GapToKeep)
	c.near = obs.Gap < reach || c.near && obs.Gap <= reach+20

	opening, spare := obs.LeadSpeed-obs.Speed, obs.SetSpeed-obs.Speed
	switch {
	case !c.near: // cruising
		return 0.4 * max(0, spare)
	case math.Abs(gapError) < 0.2 && math.Abs(spare) < 0.1: // following
		return 0.23*gapError + 0.07*opening
	case gapError < 0: // avoiding
		return 0.8*gapError + 0.23*opening
	default: // closing
		return 0.04*gapError + 0.8*opening
	}
}
