package classical

import (
	"math"
	"slices"

	"github.com/headway/headway/internal/qp"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// mpcStages are the lengths, in s, of the stages of a plan. They span 10 s, and
// are short where the plan is about to be used.
var mpcStages = [...]float64{0.2, 0.3, 0.5, 0.6, 0.8, 1, 1.2, 1.4, 1.8, 2.2}

const stages = len(mpcStages)

// A plan is constrained at the end of each stage, by one row from each block.
const (
	jerkRows = iota * stages
	commandRows
	speedRows
	gapRows
	mpcRows
)

// mpcGives returns how far each row gives per unit of force. Jerk and command are
// hard. A cut-in can put speed and gap out of reach, so those are only stiff.
func mpcGives() (gives []float64) {
	for _, give := range [...]float64{1e-8, 1e-8, 1e-2, 1e-3} {
		gives = append(gives, slices.Repeat([]float64{give}, stages)...)
	}
	return gives
}

// mpcTuning weighs, against acceleration², what a plan costs each second.
type mpcTuning struct {
	gap   float64 // (gap error / scale)², where scale is the gap to keep plus slack
	speed float64 // (lead's speed − ego's)²
	jerk  float64 // jerk²
	slack float64 // m
	// Beyond these shares of the gap to keep, a long and a short gap count for ever less.
	surplus, shortfall float64
	chase              float64 // m/s, the most by which it speeds up past the lead
	approach           float64 // m/s², the braking with which it approaches a lead from afar
	// memory is how long a car's acceleration is expected to last, in s.
	memory float64
	// A lead that has a car ahead of it is expected to follow that car instead.
	secondSpeed float64 // 1/s, its gain on their difference in speed
	secondAccel float64 // its gain on that car's acceleration
	secondLag   float64 // s, with which it answers
	secondReach float64 // s, see relevance
}

// mpc is a model predictive controller. At each step it plans the jerk of every
// stage, within the limits on jerk, command, speed and gap, and applies the first.
type mpc struct {
	mpcTuning
	cfg            *sim.Config
	commandPerJerk float64 // s
	length         [stages]float64
	lasting        [stages]float64 // mean share of the lead's acceleration that is left
	answered       [stages]float64 // share of a change that a lead which follows makes in the stage
	// response[k][i] is the state after stage k due to a unit jerk in stage i.
	response [stages][stages]vehicle.State

	// The quadratic program. Its Hessian changes only with the time gap and scale.
	solver         *qp.Solver
	hessian, rows  [][]float64
	timeGap, scale float64
	gradient       [stages]float64
	low, high      [mpcRows]float64
}

func newMPC(cfg *sim.Config, tuning mpcTuning) *mpc {
	car := vehicle.New(cfg.Vehicle)
	c := &mpc{
		mpcTuning: tuning, cfg: cfg, commandPerJerk: car.Step / car.Response(),
		hessian: qp.Matrix(stages, stages), rows: qp.Matrix(mpcRows, stages),
	}
	var before [stages]vehicle.State
	left := 1.0
	for k, length := range mpcStages {
		length = max(length, car.Step)
		fade := math.Exp(-length / c.memory)
		c.length[k], c.lasting[k] = length, left*(1-fade)*c.memory/length
		c.answered[k] = -math.Expm1(-length / c.secondLag)
		left *= fade

		for i := range k {
			c.response[k][i] = coast(before[i], length)
		}
		c.response[k][k] = vehicle.State{Position: length * length * length / 6, Speed: length * length / 2, Accel: length}
		before = c.response[k]

		for i, r := range c.response[k] {
			c.rows[commandRows+k][i], c.rows[speedRows+k][i], c.rows[gapRows+k][i] = r.Accel, r.Speed, r.Position
		}
		c.rows[jerkRows+k][k] = 1
		c.rows[commandRows+k][k] += car.Lag // u = a + τ·jerk
	}
	c.rows[commandRows][0] = c.commandPerJerk // the very command that is applied
	c.solver = qp.New(stages, mpcGives())
	return c
}

// coast holds the acceleration for t seconds. Unlike a car it may reverse, which
// keeps the model linear; a constraint keeps a plan from doing so.
func coast(s vehicle.State, t float64) vehicle.State {
	return vehicle.State{Position: s.Position + t*(s.Speed+s.Accel*t/2), Speed: s.Speed + s.Accel*t, Accel: s.Accel}
}

func (c *mpc) reset() { c.scale = 0 }

func (c *mpc) follow(obs *sim.Observation, urgent bool) float64 {
	request := obs.Accel + c.plan(obs, urgent)[0]*c.commandPerJerk
	limits := c.approachLimits(obs, obs.Gap, obs.LeadSpeed)
	if !urgent {
		request = max(request, limits.Low+min(0, obs.LeadAccel))
	}
	if obs.Second.Seen { // the lead needs room behind it too
		request = min(request, c.approachLimits(obs, obs.Second.Gap-safety.DefaultLength-c.cfg.Spacing.Standstill, obs.Second.Speed).High)
	}
	return min(request, limits.High)
}

// approachLimits spread the braking evenly over an approach that outlasts the plan.
// They lift quickly where the braking that it needs is gentle.
func (c *mpc) approachLimits(obs *sim.Observation, gap, speed float64) safety.Interval {
	const lift, reserve = 8, 1.1
	closing, surplus := obs.Speed-speed, gap-obs.GapToKeep
	if closing <= 0 || surplus <= 0 {
		return safety.Interval{Low: math.Inf(-1), High: math.Inf(1)}
	}
	// The least steady braking ends at the gap to keep, and the most never goes within it.
	room := surplus + obs.TimeGap*closing
	least, most := closing*closing/(2*room), closing*closing/(room+math.Sqrt(surplus*(2*room-surplus)))
	slack := lift * max(0, c.approach-least)
	return safety.Interval{Low: -reserve*most - slack, High: slack - least}
}

// plan returns the best jerk for each stage, in m/s³.
func (c *mpc) plan(obs *sim.Observation, urgent bool) []float64 {
	const stale = 0.05 // share by which the time gap and the scale may drift
	// Iteratively reweighted least squares: a large error has a larger scale.
	off := obs.Gap/obs.GapToKeep - 1
	scale := (obs.GapToKeep + c.slack) * math.Sqrt(math.Hypot(1, max(off/c.surplus, -off/c.shortfall)))
	if math.Abs(obs.TimeGap-c.timeGap) > stale*c.timeGap || math.Abs(scale-c.scale) > stale*scale {
		c.weigh(obs.TimeGap, scale)
	}
	c.aim(obs)
	c.constrain(obs, urgent)
	return c.solver.Solve(c.gradient[:], c.low[:], c.high[:])
}

// marginal returns the cost's gradient in the state after stage k, given how far
// that state is from the ideal.
func (c *mpc) marginal(k int, off vehicle.State) vehicle.State {
	gap := c.gap * (off.Position + c.timeGap*off.Speed) / (c.scale * c.scale)
	t := c.length[k]
	return vehicle.State{Position: t * gap, Speed: t * (c.timeGap*gap + c.speed*off.Speed), Accel: t * off.Accel}
}

// addCost adds to each stage's slope what its jerk does to the cost of stage k.
func (c *mpc) addCost(slopes []float64, k int, off vehicle.State) {
	m := c.marginal(k, off)
	for i, r := range c.response[k][:k+1] {
		slopes[i] += m.Position*r.Position + m.Speed*r.Speed + m.Accel*r.Accel
	}
}

// weigh sets the Hessian.
func (c *mpc) weigh(timeGap, scale float64) {
	c.timeGap, c.scale = timeGap, scale
	for i, row := range c.hessian {
		clear(row)
		row[i] = c.jerk * c.length[i]
		for k := i; k < stages; k++ {
			c.addCost(row, k, c.response[k][i])
		}
	}
	c.solver.Load(c.hessian, c.rows)
}

// aim sets the gradient, at a plan without jerk.
func (c *mpc) aim(obs *sim.Observation) {
	ego := vehicle.State{Speed: obs.Speed, Accel: obs.Accel}
	lead := vehicle.State{Position: obs.Gap - obs.GapToKeep, Speed: obs.LeadSpeed}
	second, weight, following := vehicle.State{Speed: obs.Second.Speed}, relevance(obs, c.secondReach), obs.LeadAccel
	clear(c.gradient[:])
	for k, length := range c.length {
		second.Accel = obs.Second.Accel * c.lasting[k]
		following += c.answered[k] * (c.secondSpeed*(second.Speed-lead.Speed) + c.secondAccel*second.Accel - following)
		lead.Accel = weight*following + (1-weight)*obs.LeadAccel*c.lasting[k]
		ego, lead, second = coast(ego, length), lead.Hold(length), second.Hold(length)
		c.addCost(c.gradient[:], k, vehicle.State{
			Position: ego.Position - lead.Position + c.timeGap*(lead.Speed-obs.Speed),
			Speed:    ego.Speed - lead.Speed,
			Accel:    ego.Accel,
		})
	}
}

// constrain sets the bounds, less the part of each row that owes nothing to jerk.
func (c *mpc) constrain(obs *sim.Observation, urgent bool) {
	set, car := &c.cfg.Shield, &c.cfg.Vehicle
	jerk, braking := set.Jerk.At(obs.Speed), max(-set.Braking.At(obs.Speed), car.MinAccel)
	accel, leastJerk := briskest(c.cfg), -jerk
	if urgent {
		braking, leastJerk = car.MinAccel, min(leastJerk, car.MinAccel/c.commandPerJerk)
	}
	leadReaches := obs.LeadSpeed + max(0, obs.LeadAccel)*c.memory // m/s
	topSpeed := max(min(obs.SetSpeed, leadReaches+c.chase), obs.Speed+car.Lag*max(0, obs.Accel))
	leastGap := min(obs.Gap, max(set.MinGap, (set.MinGap+c.cfg.Spacing.Standstill)/2))

	// Here a lead that brakes keeps on, and one that speeds up does not.
	ego := vehicle.State{Speed: obs.Speed, Accel: obs.Accel}
	lead := vehicle.State{Position: obs.Gap, Speed: obs.LeadSpeed, Accel: min(0, obs.LeadAccel)}
	for k, length := range c.length {
		ego, lead = coast(ego, length), lead.Hold(length)
		c.low[jerkRows+k], c.high[jerkRows+k] = leastJerk, jerk
		c.low[commandRows+k], c.high[commandRows+k] = min(0, braking-obs.Accel), max(0, accel-obs.Accel)
		c.low[speedRows+k], c.high[speedRows+k] = -ego.Speed, topSpeed-ego.Speed
		c.low[gapRows+k], c.high[gapRows+k] = math.Inf(-1), lead.Position-ego.Position-leastGap
	}
}
