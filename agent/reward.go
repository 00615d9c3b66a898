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
	// Settle weighs |e|, which goes on pulling when the error is small.
	Settle float64 `json:"settle" yaml:"settle"`
	// Anticipation lengthens the gap to aim for as the lead slows, and shortens it as the lead
	// speeds up, in m per m/s². It makes up for a follower's lateness, by which a line of cars would amplify slow waves.
	Anticipation float64 `json:"anticipation" yaml:"anticipation"`
	// Close weighs e² again where the gap is too short.
	Close float64 `json:"close" yaml:"close"`
	// Margin is the error below which the gap counts as too short.
	Margin float64 `json:"margin" yaml:"margin"`
	// Accel weighs the square of the acceleration.
	Accel float64 `json:"accel" yaml:"accel"`
	// Surge weighs the square of what the acceleration exceeds 1.3 m/s² by.
	Surge float64 `json:"surge" yaml:"surge"`
	// Jerk weighs the square of the jerk.
	Jerk float64 `json:"jerk" yaml:"jerk"`
	// Looming weighs the square of the excess of closing speed / gap over 1/(8 s).
	Looming float64 `json:"looming" yaml:"looming"`
	// Approach is the braking, in m/s², with which to approach a slower lead. The
	// room that this takes is not blamed as a long gap; 0 grants none.
	Approach float64 `json:"approach" yaml:"approach"`
	// Crash is the cost of a collision, which only an unshielded car can have.
	Crash float64 `json:"crash" yaml:"crash"`
}

// Validate reports the first impossible setting.
func (r Reward) Validate() error {
	const most = 1e4
	return cmp.Or(
		check.OneOf("kind", r.Kind, SmoothReward, PaperReward),
		check.Range("gap", r.Gap, 0, most),
		check.Range("far", r.Far, 0.01, most),
		check.Range("settle", r.Settle, 0, most),
		check.Range("anticipation", r.Anticipation, 0, 10),
		check.Range("close", r.Close, 0, most),
		check.Range("margin", r.Margin, -1, 1),
		check.Range("accel", r.Accel, 0, most),
		check.Range("surge", r.Surge, 0, most),
		check.Range("jerk", r.Jerk, 0, most),
		check.Range("looming", r.Looming, 0, most),
		check.Range("approach", r.Approach, 0, 10),
		check.Range("crash", r.Crash, 0, most),
	)
}

// CostScale keeps a value, which sums about a hundred steps, near 1.
const CostScale = 0.01

// Of returns the reward for the step from one row to the next. lastCommand is the
// command of the step before.
func (r *Reward) Of(from, to *sim.Row, lastCommand float64) float64 {
	if r.Kind == PaperReward {
		return paperReward(from, to, lastCommand)
	}
	const brisk = 1.3 // m/s²
	cost := r.Accel*square(to.Ego.Accel) + r.Surge*square(max(0, to.Ego.Accel-brisk))
	if to.Ego.Speed > 0 { // the instant of coming to rest is not the controller's doing
		cost += r.Jerk * square((to.Ego.Accel-from.Ego.Accel)/(to.Time-from.Time))
	}
	e := r.gapError(to)
	cost += r.Gap*(e*e-square(max(0, e-r.Far))) + r.Settle*min(math.Abs(e), 0.5) + r.Close*square(min(e-r.Margin, 0))
	if to.Collision() {
		return -CostScale*cost - r.Crash
	}
	if to.HasLead {
		const calm = 1.0 / 8 // 1/s
		cost += r.Looming * square(min(max((to.Ego.Speed-to.Lead.Speed)/to.Lead.Gap-calm, 0), 0.5))
	}
	return -CostScale * cost
}

// gapError is H − 2, less what the car is not to blame for: the room for an
// approach, and a gap that it could close only by speeding.
func (r *Reward) gapError(row *sim.Row) float64 {
	const perSpeed = 0.25 // of error, for each m/s off the set speed
	slow := perSpeed * (row.SetSpeed - row.Ego.Speed)
	if !row.HasLead {
		return slow
	}
	const gentle = 0.2 // m/s²; harder changes need no reward to be answered
	early := r.Anticipation * min(max(row.Lead.Accel, -gentle), gentle) * min(row.Ego.Speed/10, 1)
	e := row.Headway() - 2 + 2*early/row.GapToKeep
	if closing := row.Ego.Speed - row.Lead.Speed; e > 0 && closing > 0 && r.Approach > 0 {
		room := closing * closing / (2 * r.Approach)
		e = min(e, max(0, 2*(row.Lead.Gap-room)/row.GapToKeep-2))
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
