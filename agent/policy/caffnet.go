package policy

import (
	"math"

	"github.com/headway/headway/safety"
)

// A BarrierGuard is CAffNet over six rows in two dimensions: the command less the
// present acceleration, and the scaled decay rate less the usual one. In the plane
// it can try every edge and vertex, so it needs no search. Training, which needs
// the gradient, gives the same [CAffNetSettings.HalfPlanes] to the general layer.
type BarrierGuard struct {
	// Rows are the step's two conditions, on the command less the present acceleration.
	Rows [2]safety.Row
	// Proposed is the command that the network last proposed, in m/s².
	Proposed float64
	// Relaxed says that no allowed command kept both rows then, and Active that one of them bound the answer.
	Relaxed, Active bool

	settings    CAffNetSettings
	lag, minGap float64
	accel       float64
}

// A HalfPlane is the points with U·u + Rate·rate ≤ Bound.
type HalfPlane struct{ U, Rate, Bound float64 }

type point struct{ u, rate float64 }

func (h HalfPlane) excess(y point) float64 { return h.U*y.u + h.Rate*y.rate - h.Bound }

// numHalfPlanes counts the two barriers, and both ends of the command and of the rate.
const numHalfPlanes = 6

func (g *BarrierGuard) see(x *safety.State) {
	g.Rows, g.accel = g.settings.Barriers.Rows(x, g.lag, g.minGap), x.Accel
	for i := range g.Rows {
		g.Rows[i].Drift = g.Rows[i].Slack(x.Accel, 0)
	}
}

// HalfPlanes returns the guard's set, for a command less the present acceleration from low to high.
func (s *CAffNetSettings) HalfPlanes(rows *[2]safety.Row, low, high float64) [numHalfPlanes]HalfPlane {
	return [numHalfPlanes]HalfPlane{
		{rows[0].Gain, -rows[0].H / s.RateScale, rows[0].Slack(0, s.UsualRate)},
		{rows[1].Gain, -rows[1].H / s.RateScale, rows[1].Slack(0, s.UsualRate)},
		{1, 0, high},
		{-1, 0, -low},
		{0, 1, s.RateScale * (s.Barriers.MaxRate - s.UsualRate)},
		{0, -1, s.RateScale * (s.UsualRate - s.Barriers.MinRate)},
	}
}

// correct returns the command for the network's proposal f and null-space vector w:
// that of the feasible candidate nearest to f. A lower command never hurts a
// barrier, so if the set is empty, the least relaxation of their rows admits the low end.
func (g *BarrierGuard) correct(output *[MaxOutputs]float32, choice safety.Interval) float64 {
	f := point{float64(output[0]), float64(output[1])}
	moved := f
	if g.settings.NullSpace {
		moved = point{f.u + float64(output[2]), f.rate + float64(output[3])}
	}
	search := nearest{
		planes: g.settings.HalfPlanes(&g.Rows, choice.Low-g.accel, choice.High-g.accel),
		target: f, u: choice.Low - g.accel, distance: math.Inf(1),
	}
	search.consider(f, numHalfPlanes, numHalfPlanes)
	for i := range numHalfPlanes {
		if search.distance == 0 {
			break
		}
		p := &search.planes[i]
		scale := p.excess(moved) / (p.U*p.U + p.Rate*p.Rate)
		search.consider(point{moved.u - scale*p.U, moved.rate - scale*p.Rate}, i, i)
		for k := range i {
			q := &search.planes[k]
			area := p.U*q.Rate - p.Rate*q.U // 0 for parallel rows, whose vertex is then not finite and never wins
			search.consider(point{(p.Bound*q.Rate - p.Rate*q.Bound) / area, (p.U*q.Bound - p.Bound*q.U) / area}, i, k)
		}
	}
	g.Proposed, g.Relaxed, g.Active = g.accel+f.u, !search.found, search.onBarrier
	return g.accel + search.u
}

// nearest keeps the feasible point that is nearest to a target.
type nearest struct {
	planes           [numHalfPlanes]HalfPlane
	target           point
	u, distance      float64
	found, onBarrier bool
}

// consider tries a point that lies on the edges of half planes i and k, with k ≤ i.
func (n *nearest) consider(y point, i, k int) {
	const tolerance = 1e-9
	du, dRate := y.u-n.target.u, y.rate-n.target.rate
	distance := du*du + dRate*dRate
	wins := distance < n.distance
	for j := range n.planes {
		wins = wins && (j == i || j == k || n.planes[j].excess(y) < tolerance)
	}
	if wins {
		n.u, n.distance, n.found, n.onBarrier = y.u, distance, true, k < 2
	}
}
