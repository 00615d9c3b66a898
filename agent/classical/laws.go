package classical

import (
	"math"

	"github.com/headway/headway/sim"
)

// linear is the constant-time-gap law, with feedback on the accelerations and on
// the car ahead of the lead. Its gains fall as the gap to keep grows.
type linear struct {
	gap   float64 // 1/s², on the gap's error, at a gap to keep of referenceGap
	speed float64 // 1/s, on the lead's speed less the ego's, likewise
	// Each gain goes with referenceGap over the gap to keep, to these powers.
	gapPower, speedPower float64
	// The shares of the gap to keep beyond which a long and a short gap are softened.
	surplus, shortfall float64
	approach           float64 // m/s², the braking for which a slower lead is granted room
	// steady is the share of a lead's steady acceleration that is followed with no error in the gap.
	steady float64
	// haste multiplies the step from the ego's acceleration to the one wanted.
	haste float64

	secondSpeed float64 // 1/s, on the second car's speed less the lead's
	secondAccel float64 // on its acceleration
	secondTrust float64 // what that takes from the gain on the lead's
	secondReach float64 // s, see relevance
}

const referenceGap = 40 // m

func (linear) reset() {}

func (k linear) follow(obs *sim.Observation, _ bool) float64 {
	nearness := math.Log(referenceGap / obs.GapToKeep)
	gapGain, speedGain := k.gap*math.Exp(k.gapPower*nearness), k.speed*math.Exp(k.speedPower*nearness)
	e, knee := obs.Gap-obs.GapToKeep, k.shortfall
	if closing := max(0, obs.Speed-obs.LeadSpeed); e > 0 {
		e, knee = max(0, e-closing*closing/(2*k.approach)), k.surplus
	}
	wanted := gapGain*soften(e, knee*obs.GapToKeep) + speedGain*(obs.LeadSpeed-obs.Speed) +
		max(0, k.steady-speedGain*obs.TimeGap)*obs.LeadAccel +
		relevance(obs, k.secondReach)*(k.secondSpeed*(obs.Second.Speed-obs.LeadSpeed)+k.secondAccel*obs.Second.Accel-k.secondTrust*obs.LeadAccel)
	return obs.Accel + k.haste*(wanted-obs.Accel)
}

// soften is x near zero, and its square root far beyond a scale. A distant lead
// would else call for a sprint, and a cut-in for hard braking.
func soften(x, scale float64) float64 { return x / math.Sqrt(1+math.Abs(x)/scale) }

// idm is the Intelligent Driver Model with exponent 4. It takes the lesser of the
// free-road and following terms (IDM+, Schakel et al. 2010), where their sum would
// settle far behind the gap to keep when near the set speed.
type idm struct {
	accel   float64 // m/s², the greatest
	braking float64 // m/s², the comfortable
}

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
