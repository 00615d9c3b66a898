package agent

import (
	"cmp"
	"math"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/sim"
)

// A RewardKind names a reward function.
type RewardKind string

const (
	// SmoothReward is the negative of a weighted sum of costs.
	SmoothReward RewardKind = "smooth"
	// PaperReward is the ConstraintNet authors' table, which has no weights.
	PaperReward RewardKind = "paper"
)

// Reward says what good driving is. The gap's error e is H − 2, where H is twice
// the gap over the gap to keep.
type Reward struct {
	// Kind is smooth, or paper for the ConstraintNet authors' own reward.
	Kind RewardKind `json:"kind" yaml:"kind"`
	// Gap weighs e².
	Gap float64 `json:"gap" yaml:"gap"`
	// Far is the error beyond which that cost grows only in proportion.
	Far float64 `json:"far" yaml:"far"`
	// Near is the same for a gap that is too short; 0 means never.
	Near float64 `json:"near" yaml:"near"`
	// Clearance, unless it is 0, keeps the gap to aim for this far beyond the shortest that the shield allows, in m.
	Clearance float64 `json:"clearance" yaml:"clearance"`
	// Settle weighs |e|, which goes on pulling when the error is small.
	Settle float64 `json:"settle" yaml:"settle"`
	// Steady weighs |e|, up to 0.15, behind a lead whose speed is steady, or changes gently and smoothly.
	Steady float64 `json:"steady" yaml:"steady"`
	// Anticipation lengthens the gap to aim for as the lead slows, and shortens it as the lead
	// speeds up, in m per m/s². It makes up for a follower's lateness, by which a line of cars would amplify slow waves.
	Anticipation float64 `json:"anticipation" yaml:"anticipation"`
	// AnticipationSpeed is the speed, in m/s, up to which that grows from 0; 0 means 10.
	AnticipationSpeed float64 `json:"anticipation_speed" yaml:"anticipation_speed"`
	// Close weighs e² again where the gap is too short.
	Close float64 `json:"close" yaml:"close"`
	// Margin is the error below which the gap counts as too short.
	Margin float64 `json:"margin" yaml:"margin"`
	// Intrusion weighs each fall in e, where it is below Margin. Over one approach that sums to its depth.
	Intrusion float64 `json:"intrusion" yaml:"intrusion"`
	// Accel weighs the square of the acceleration.
	Accel float64 `json:"accel" yaml:"accel"`
	// Surge weighs the square of what the acceleration exceeds 1.3 m/s² by.
	Surge float64 `json:"surge" yaml:"surge"`
	// Harsh weighs the square of braking beyond both 2.4 m/s² and nine tenths of the lead's, or beyond what a soft stop allows.
	Harsh float64 `json:"harsh" yaml:"harsh"`
	// Jerk weighs the square of the jerk.
	Jerk float64 `json:"jerk" yaml:"jerk"`
	// Chase weighs acceleration towards a lead that is already 1.5 m/s slower, times the excess.
	Chase float64 `json:"chase" yaml:"chase"`
	// Retreat weighs braking behind a lead that is already 0.5 m/s faster, times the excess, and times the error beyond Near.
	Retreat float64 `json:"retreat" yaml:"retreat"`
	// Looming weighs the square of the excess of closing speed / gap over 1/(8 s).
	Looming float64 `json:"looming" yaml:"looming"`
	// Approach is the braking, in m/s², with which to approach a slower lead. The
	// room that this takes is not blamed as a long gap; 0 grants none.
	Approach float64 `json:"approach" yaml:"approach"`
	// Energy weighs the power that the car draws, in kW.
	Energy float64 `json:"energy" yaml:"energy"`
	// Crash is the cost of a collision, which only an unshielded car can have.
	Crash float64 `json:"crash" yaml:"crash"`

	// Func, if a Go program sets it, replaces all of the above. It returns the reward
	// for the step from one row to the next, best of order 0.01. Threads call it at
	// the same time, and refinement follows its slopes. No file stores it.
	Func func(from, to *sim.Row) float64 `json:"-" yaml:"-"`
}

// Validate reports the first impossible setting.
func (r Reward) Validate() error {
	const most = 1e4
	return cmp.Or(
		check.OneOf("kind", r.Kind, SmoothReward, PaperReward),
		check.Range("gap", r.Gap, 0, most),
		check.Range("far", r.Far, 0.01, most),
		check.Range("near", r.Near, 0, most),
		check.Range("clearance", r.Clearance, 0, 100),
		check.Range("settle", r.Settle, 0, most),
		check.Range("steady", r.Steady, 0, most),
		check.Range("anticipation", r.Anticipation, 0, 10),
		check.Range("anticipation_speed", r.AnticipationSpeed, 0, 100),
		check.Range("close", r.Close, 0, most),
		check.Range("margin", r.Margin, -1, 1),
		check.Range("intrusion", r.Intrusion, 0, most),
		check.Range("accel", r.Accel, 0, most),
		check.Range("surge", r.Surge, 0, most),
		check.Range("harsh", r.Harsh, 0, most),
		check.Range("jerk", r.Jerk, 0, most),
		check.Range("chase", r.Chase, 0, most),
		check.Range("retreat", r.Retreat, 0, most),
		check.Range("looming", r.Looming, 0, most),
		check.Range("approach", r.Approach, 0, 10),
		check.Range("energy", r.Energy, 0, most),
		check.Range("crash", r.Crash, 0, most),
	)
}

// gentle is the most acceleration of a lead, in m/s², that is anticipated, or counts as steady.
const gentle = 0.2

// CostScale keeps a value, which sums about a hundred steps, near 1.
const CostScale = 0.01

// Of returns the reward for the step from one row to the next. lastCommand is the
// command of the step before.
func (r *Reward) Of(from, to *sim.Row, lastCommand float64) float64 {
	if r.Func != nil {
		return r.Func(from, to)
	}
	if r.Kind == PaperReward {
		return paperReward(from, to, lastCommand)
	}
	e := r.gapError(to)
	cost := r.discomfort(from, to) + r.Gap*r.squareNearZero(e) + r.Settle*min(math.Abs(e), 0.5) + r.Close*square(min(e-r.Margin, 0))
	if r.Energy > 0 {
		const kJPerWh = 3.6
		cost += r.Energy * kJPerWh * (to.Energy - from.Energy) / (to.Time - from.Time)
	}
	switch {
	case to.Collision():
		return -CostScale*cost - r.Crash
	case to.HasLead:
		cost += r.following(from, to, e)
	}
	return -CostScale * cost
}

// discomfort is the cost of the ego's own motion.
func (r *Reward) discomfort(from, to *sim.Row) float64 {
	const brisk, firm, atRest, easing = 1.3, 2.4, 0.35, 0.8 // m/s², and 1/s
	a := to.Ego.Accel
	cost := r.Accel*square(a) + r.Surge*square(max(0, a-brisk))
	harsh := max(0, -a-min(max(firm, -0.9*to.Lead.Accel), atRest+easing*to.Ego.Speed))
	cost += r.Harsh * (square(harsh) - square(max(0, harsh-0.5))) // or emergencies would outweigh all else
	// The instant of coming to rest is not the controller's doing.
	if to.Ego.Speed > 0 {
		cost += r.Jerk * square((a-from.Ego.Accel)/(to.Time-from.Time))
	}
	return cost
}

// following is the cost of how the ego closes on its lead, drops back from it, or settles behind it.
func (r *Reward) following(from, to *sim.Row, e float64) float64 {
	const (
		calm               = 1.0 / 8    // 1/s
		chasing, receding  = 1.5, 0.5   // m/s
		steadyJerk, nearly = 0.05, 0.15 // m/s³, and of e
	)
	a, closing := to.Ego.Accel, to.Ego.Speed-to.Lead.Speed
	cost := r.Chase*max(0, a)*max(0, closing-chasing) + r.Retreat*max(0, -a)*max(0, -closing-receding)*max(0, -e-r.Near)
	if r.Looming > 0 {
		cost += r.Looming * square(min(max(closing/to.Lead.Gap-calm, 0), 0.5))
	}
	if math.Abs(to.Lead.Accel) < gentle && math.Abs(to.Lead.Accel-from.Lead.Accel) < steadyJerk*(to.Time-from.Time) {
		// At a crawl a few centimetres are a large error, and to chase them is to chase noise.
		cost += r.Steady * min(math.Abs(e), nearly) * min(1, 0.1+to.Lead.Speed/2.5)
	}
	if r.Intrusion > 0 && !to.LeadChanged(from) {
		cost += r.Intrusion * max(0, min(from.Headway(), 2+r.Margin)-to.Headway())
	}
	return cost
}

// squareNearZero is e², but for growing only in proportion beyond Far and Near.
func (r *Reward) squareNearZero(e float64) float64 {
	beyond := max(0, e-r.Far)
	if r.Near > 0 {
		beyond = max(beyond, -e-r.Near)
	}
	return e*e - square(beyond)
}

// gapError is H − 2, less what the car is not to blame for: the room for an
// approach, and a gap that it could close only by speeding.
func (r *Reward) gapError(row *sim.Row) float64 {
	const perSpeed = 0.25 // of error, for each m/s off the set speed
	slow := perSpeed * (row.SetSpeed - row.Ego.Speed)
	if !row.HasLead {
		return slow
	}
	early := r.Anticipation * min(max(row.Lead.Accel, -gentle), gentle) * min(row.Ego.Speed/cmp.Or(r.AnticipationSpeed, 10), 1)
	aim, h := row.GapToKeep, row.Headway()
	if shortest := row.ShortestGap + r.Clearance; r.Clearance > 0 && shortest > aim {
		aim, h = shortest, h*aim/shortest
	}
	e := h - 2 + 2*early/aim
	if closing := row.Ego.Speed - row.Lead.Speed; e > 0 && closing > 0 && r.Approach > 0 {
		room := closing * closing / (2 * r.Approach)
		e = min(e, max(0, 2*(row.Lead.Gap-room)/aim-2))
	}
	return min(e, slow)
}

// paperReward pays by bands of H, and by whether H is falling.
func paperReward(from, to *sim.Row, lastCommand float64) float64 {
	const scale = 0.001 // as CostScale, for rewards ten times the size
	bands := [...]struct{ below, falling, otherwise float64 }{
		{0.5, -100, -100}, {1.75, -5, 1}, {1.9, 5, 5}, {2.1, 50, 50}, {2.25, 5, 5}, {10, 1, -1}, {math.Inf(1), 0.5, -100},
	}
	reward := -2*square(from.Command) - 0.5*square(from.Command-lastCommand)
	if !to.HasLead {
		return scale * reward
	}
	h, i := to.Headway(), 0
	for h >= bands[i].below {
		i++
	}
	if from.HasLead && to.Lead.Gap/to.GapToKeep < from.Lead.Gap/from.GapToKeep {
		return scale * (reward + bands[i].falling)
	}
	return scale * (reward + bands[i].otherwise)
}

func square(v float64) float64 { return v * v }
