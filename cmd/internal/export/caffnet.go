package export

import (
	"math"
	"slices"

	"github.com/headway/headway/agent"
)

func (e *expr) plus(v *expr) *expr  { return apply(add, e, v) }
func (e *expr) minus(v *expr) *expr { return apply(sub, e, v) }
func (e *expr) times(v *expr) *expr { return apply(mul, e, v) }
func (e *expr) over(v *expr) *expr  { return apply(div, e, v) }

// A pair is a command less the present acceleration, and a scaled rate less the usual.
type pair struct{ u, rate *expr }

func (p pair) dot(q pair) *expr   { return p.u.times(q.u).plus(p.rate.times(q.rate)) }
func (p pair) cross(q pair) *expr { return p.u.times(q.rate).minus(p.rate.times(q.u)) }

// A halfPlane is the pairs y with a·y ≤ b.
type halfPlane struct {
	a pair
	b *expr
}

// caffnet returns a CAffNet policy's request. A graph cannot branch, so where the
// guard searches, this tries every edge and vertex. A differential test ties the
// two together.
func caffnet(in pilotInputs, cfg *agent.Config, raw, low, high *expr) *expr {
	rows := barrierRows(in, cfg, low, high)
	f := pair{output(raw, 0), output(raw, 1)}
	moved := f // by w
	if cfg.CAffNet.NullSpace {
		moved = pair{f.u.plus(output(raw, 2)), f.rate.plus(output(raw, 3))}
	}

	best, least := low.minus(in.Accel), number(math.MaxFloat32) // if the set is empty
	consider := func(y pair, on ...int) {
		const tolerance = 1e-9
		step := pair{y.u.minus(f.u), y.rate.minus(f.rate)}
		distance := step.dot(step)
		wins := apply(less, distance, least) // never for parallel rows, whose vertex is not finite
		for i, row := range rows {
			if !slices.Contains(on, i) {
				wins = apply(and, wins, apply(less, row.a.dot(y).minus(row.b), number(tolerance)))
			}
		}
		best, least = apply(choose, wins, y.u, best), apply(choose, wins, distance, least)
	}
	consider(f)
	for i, p := range rows {
		excess := p.a.dot(moved).minus(p.b).over(p.a.dot(p.a))
		consider(pair{moved.u.minus(excess.times(p.a.u)), moved.rate.minus(excess.times(p.a.rate))}, i)
		for k, q := range rows[:i] {
			area := p.a.cross(q.a)
			u, rate := pair{p.b, p.a.rate}.cross(pair{q.b, q.a.rate}), pair{p.a.u, p.b}.cross(pair{q.a.u, q.b})
			consider(pair{u.over(area), rate.over(area)}, i, k)
		}
	}
	request := in.Accel.plus(best)
	return apply(choose, apply(greater, request, low), apply(minimum, request, high), low)
}

// barrierRows follows safety.Barriers.Rows, and the rows of agent's barrier layer.
func barrierRows(in pilotInputs, cfg *agent.Config, low, high *expr) []halfPlane {
	s, lag := cfg.CAffNet, number(cfg.Vehicle.Lag)
	barrier := func(h, drift, gain *expr) halfPlane {
		return halfPlane{pair{gain, h.over(number(-s.RateScale))}, drift.minus(gain.times(in.Accel)).plus(h.times(number(s.UsualRate)))}
	}
	q := apply(maximum, number(0), in.Speed.plus(lag.times(in.Accel)))
	room, opening := in.Gap.minus(lag.times(in.Speed)).minus(number(cfg.Shield.MinGap)), in.LeadSpeed.minus(q)
	timeGap, braking := number(s.Barriers.TimeGap), number(s.Barriers.Braking)
	spare := opening.times(in.LeadSpeed.plus(q)).over(number(2 * s.Barriers.Braking))
	return []halfPlane{
		barrier(room.minus(timeGap.times(q)), opening, timeGap),
		barrier(room.plus(spare), opening.plus(in.LeadSpeed.times(in.LeadAccel).over(braking)), q.over(braking)),
		{pair{number(1), number(0)}, high.minus(in.Accel)},
		{pair{number(-1), number(0)}, in.Accel.minus(low)},
		{pair{number(0), number(1)}, number(s.RateScale * (s.Barriers.MaxRate - s.UsualRate))},
		{pair{number(0), number(-1)}, number(s.RateScale * (s.UsualRate - s.Barriers.MinRate))},
	}
}
