package safety

import (
	"math"

	"github.com/headway/headway/internal/delay"
	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/vehicle"
)

// A Reading is what the sensors of a flawed car say at one step. The ego's own
// motion is exact and fresh. What it says of the lead is as old and as noisy as
// the [Flaws] allow, but for an episode's first reading, which is fresh.
type Reading struct {
	State
	Odometer float64 // m
	// Blind says that no reading of the road ahead has arrived.
	Blind bool
}

// Robust is a shield for a car with flaws: its guarantee holds for the true
// state, of which it sees only readings. Each step, call [Robust.Observe], then
// [Robust.Decide], then [Robust.Actuate].
type Robust struct {
	shield *Shield
	flaws  Flaws
	ego    egoFilter
	lead   leadFilter

	step      int
	odometers delay.Line[float64]
	seenAt    int     // the step that the last reading of the road describes
	seenFrom  float64 // m, the odometer then
	exposedAt int     // the last step that had no guarantee
	missed    bool    // a reading was unusable, and may have told of a new lead
	estimate  State

	corners [2]corner
	nearest float64 // m, the least gap that there can be before the next command acts
	fault   Reason
	faultAt int // step
}

// A corner is the worst state that fits the readings, for a car at one end of the
// range of lags. The margin is concave in the lag, so the ends bound it.
type corner struct {
	dynamics
	State
	sight float64 // m
}

// NewRobust returns a shield, ready for its first step, for valid settings and flaws.
func NewRobust(set Settings, car vehicle.Params, flaws Flaws) *Robust {
	car, flaws = flaws.Gripping(car), flaws.InSteps(car)
	if flaws.Grade > 0 || flaws.LagSpread > 0 {
		const jerkShare = 0.95 // the rest is for the road, and for errors in the estimates
		set.Jerk = Limit{jerkShare * set.Jerk.Slow, jerkShare * set.Jerk.Fast}
	}
	r := &Robust{flaws: flaws, odometers: make(delay.Line[float64], car.Steps(flaws.SensorDelay))}
	r.shield = newShield(set, car, r)
	for i, side := range [...]float64{1, -1} {
		end := car
		end.Lag += side * flaws.LagSpread
		r.corners[i].dynamics = newDynamics(end)
	}
	r.ego = egoFilter{
		flaws: &r.flaws, limits: car, steepest: flaws.Pull(),
		declared: Interval{r.corners[0].Response(), r.corners[1].Response()},
		pending:  make(delay.Line[float64], car.Steps(flaws.DeadTime)),
	}
	r.lead = leadFilter{flaws: &r.flaws, longest: max(firstMemory, longestMemory/car.Step)}
	r.Reset()
	return r
}

// Reset starts a new episode.
func (r *Robust) Reset() {
	r.shield.Reset()
	r.step, r.fault, r.estimate = -1, NoReason, State{}
}

// Observe takes this step's reading. It returns the likely state at the moment
// when this step's command starts to act: filtered, and carried over the delays.
func (r *Robust) Observe(reading Reading) State {
	if !reading.finite() || !finite.Is(reading.Odometer) {
		if r.step >= 0 { // keep track of the commands that are on their way
			r.step++
			r.odometers.Pass(r.ego.guess(&r.shield.car.Model))
			r.missed = true
			r.suspect(NotFinite)
		}
		r.estimate.Speed = math.NaN() // which Decide answers with full braking
		return r.estimate
	}
	r.step++
	r.followEgo(vehicle.State{Position: reading.Odometer, Speed: reading.Speed, Accel: reading.Accel})
	r.followLead(&reading)

	x, dt := &r.estimate, r.shield.car.Step
	age := float64(r.step-r.seenAt) * dt
	ego := r.ego.predict(&r.shield.car.Model)
	x.Speed, x.Accel, x.SetSpeed = ego.Speed, ego.Accel, reading.SetSpeed
	x.Gap, x.LeadSpeed, x.LeadAccel = 0, 0, 0
	if x.HasLead {
		ordinary := math.Inf(1) // with no guarantee to fall back on, believe the filter
		if r.shield.guaranteed {
			ordinary = r.shield.set.OrdinaryBraking
		}
		lead := r.lead.predict(age+r.flaws.DeadTime, dt, ordinary)
		x.Gap, x.LeadSpeed, x.LeadAccel = lead.Position-ego.Position, lead.Speed, lead.Accel
	}
	r.bound(age)
	return *x
}

func (r *Robust) followEgo(now vehicle.State) {
	before := r.ego.response.High
	if r.step == 0 {
		r.ego.start(now)
		r.odometers.Fill(now.Position)
		before = 0
	} else if !r.ego.update(now) {
		r.suspect(CarResponse)
	}
	if r.ego.response.High != before {
		car := r.ego.limits
		car.Lag = r.ego.lag()
		r.shield.car = newDynamics(car)
	}
}

func (r *Robust) followLead(reading *Reading) {
	x, set := &r.estimate, &r.shield.set
	at, from := max(0, r.step-len(r.odometers)), r.odometers.Pass(reading.Odometer)
	elapsed := float64(at-r.seenAt) * r.shield.car.Step
	x.NewLead = false
	if !r.shield.guaranteed {
		r.exposedAt = r.step - 1
	}
	if r.step > 0 && (reading.Blind || at == r.seenAt) {
		if elapsed > r.flaws.Dropout+rounding {
			r.suspect(SensorSilent)
		}
		return
	}

	lead := vehicle.State{Position: from + reading.Gap, Speed: reading.LeadSpeed, Accel: reading.LeadAccel}
	switch {
	case !reading.HasLead:
	case reading.NewLead || !x.HasLead || r.missed:
		r.lead.start(lead)
	default:
		if r.shield.guaranteed && at > r.exposedAt && reading.Gap+r.flaws.GapNoise < set.MinGap-rounding {
			r.suspect(GapLost)
		}
		r.suspect(r.lead.update(lead, elapsed, set.LeadBraking))
	}
	x.HasLead, x.NewLead, r.missed = reading.HasLead, reading.HasLead && reading.NewLead, false
	r.seenAt, r.seenFrom = at, from
}

// suspect notes a contradiction. A car that has shown itself worse than declared
// stays so, whatever else is seen.
func (r *Robust) suspect(fault Reason) {
	if fault != NoReason && r.fault != CarResponse {
		r.fault, r.faultAt = fault, r.step
	}
}

// bound finds the corners, given the age of the last reading of the road.
func (r *Robust) bound(age float64) {
	b := r.shield.set.LeadBraking
	now, then := r.lead.floor(age, b), r.lead.floor(age+r.flaws.DeadTime, b)
	r.nearest = math.Inf(1)
	for i := range r.corners {
		c := &r.corners[i]
		ego, covered := r.ego.worst(c.Lag)
		c.State = State{Speed: ego.Speed, HasLead: r.estimate.HasLead, Gap: then.Position - ego.Position, LeadSpeed: then.Speed}
		c.sight = r.seenFrom + r.shield.sight - ego.Position
		if c.HasLead {
			r.nearest = min(r.nearest, now.Position-r.ego.now.Position-covered)
		}
	}
}

// margin bounds the true car's worst-case margin after the command u, in m.
func (r *Robust) margin(u float64) float64 {
	s, gap := r.shield, math.Inf(1)
	u = r.ego.compensate(u) + r.ego.steepest
	for i := range r.corners {
		c := &r.corners[i]
		gap = min(gap, c.worstGap(&c.State, u, s.full, s.set.LeadBraking, c.sight))
		if c.HasLead { // a corner's own gap need not be the true one
			gap = min(gap, c.overrun(&c.State))
		}
	}
	return gap - s.set.MinGap
}

// settled says whether the gap is safe until the next command acts, and so far
// clear of the bounds that noise will not cross them.
func (r *Robust) settled() bool {
	return !r.estimate.HasLead || r.nearest >= r.shield.set.MinGap && r.waryWorstRoom(r.estimate, 0) >= 0
}

// Comfort is [Shield.Comfort] for the state last observed.
func (r *Robust) Comfort() Interval { return r.shield.Comfort(&r.estimate) }

// Decide returns the safe commands for the state last observed. After a reading
// that contradicts the flaws, it brakes as before but claims no guarantee.
func (r *Robust) Decide() Decision {
	const probation = 5 // s without a contradiction
	d := r.shield.Decide(r.estimate)
	if r.fault == NoReason || !d.Guaranteed {
		return d
	}
	quiet := float64(r.step-r.faultAt) * r.shield.car.Step
	if r.fault != CarResponse && quiet >= probation && r.shield.proves(&r.estimate, d.High) {
		r.fault = NoReason
		return d
	}
	d.Guaranteed, d.Reason, d.Mode = false, r.fault, max(d.Mode, Recover)
	return d
}

// Yield ends the guarantee, when a command is to come from outside the interval.
func (r *Robust) Yield() { r.shield.Reset() }

// Actuate takes this step's command, and returns what to send to the actuators:
// the same, less the estimated pull of the grade.
func (r *Robust) Actuate(command float64) float64 {
	command = r.ego.compensate(command)
	r.ego.send(command)
	return command
}
