package safety

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// A car that keeps its lane wanders at less than this speed, in m/s, and by less than
// this distance, in m.
const wanderSpeed, wanderReach = 0.35, 0.4

// sideways follows a lateral position, and tells a lane change from wandering. No
// noise within its bound makes the one look like the other.
type sideways struct {
	trend
	gain     float64 // m/s², by which its inward speed grows
	edge     float64 // m, the least distance from the ego's centre line that wandering can have reached
	far      bool    // it comes from beyond the next lane, and may be bound for that
	entering bool
}

func (w *sideways) start(lateral, noise float64) {
	*w = sideways{trend: trend{value: lateral, memory: firstMemory}, edge: math.Abs(lateral) - noise}
}

func (w *sideways) update(lateral, elapsed, noise, longest float64) {
	if lateral == 0 && w.value == 0 && w.slope == 0 { // as a lead of the State always is
		return
	}
	const slowest, briskest, smoothing = 0.1, 2, 0.1 // m/s, m/s², s
	before := w.inward()
	w.trend.update(lateral, elapsed, noise, longest)
	w.gain += (Interval{0, briskest}.Clamp((w.inward()-before)/elapsed) - w.gain) * min(1, elapsed/(smoothing+2*noise))
	distance := math.Abs(lateral)
	w.edge -= wanderSpeed * elapsed
	swift := distance+noise < w.edge
	w.edge = around(distance, noise).Clamp(w.edge)
	if swift && !w.entering {
		w.memory = min(w.memory, shortestMemory+1)
	}
	moving, astray := swift || w.inward() > slowest, distance+noise < LaneWidth-wanderReach
	w.far = distance > 1.5*LaneWidth || w.far && moving
	w.entering = moving && (astray || !w.far && (swift || w.entering))
}

// inward returns the speed towards the ego's centre line, in m/s.
func (w *sideways) inward() float64 { return -math.Copysign(1, w.value) * w.slope }

// makeRoom caps the interval for a car that is moving in, so that the ego is behind it
// when it overlaps, unless the way past is the surer one.
func (s *Shield) makeRoom(t *track) {
	const passingWeight = 0.3 // of the metres that passing falls short, against those of braking
	x, comfort, wait := s.behind(t), s.obs.Comfort, s.timeToOverlap(t)
	holding := s.arrival(&x, 0, wait)
	if holding.Gap < -t.span {
		return
	}
	keep := s.set.LastGap + s.errorAllowance(x.Speed)
	f := largest(Interval{s.bounds.Full, comfort.High})
	for !f.done {
		f.take(s.gapBehind(&x, f.at, wait) - keep)
	}
	if !f.found && s.gapBehind(&x, f.at, wait) < -passingWeight*(holding.Gap+t.span) {
		return // it is nearly past, and braking would only bring it back alongside
	}
	needed := f.at

	// Within comfort, also leave the room in which the promise to a cut-in needs no emergency.
	// A nearer aim than this would turn a little noise into large commands.
	const nearest = 1 // s
	wait = max(wait, nearest)
	f = largest(Interval{min(-s.comfortable.braking, comfort.High), comfort.High})
	for !f.done {
		then := s.arrival(&x, f.at, wait)
		f.take(min(s.gapBehind(&x, f.at, wait)-s.set.MinGap, s.likelyBound(then, s.cutInBraking, 0)-2*s.set.LastGap))
	}
	high := max(min(f.at, needed), comfort.Low)
	if needed < -s.comfortable.braking || needed < comfort.Low && x.Accel < comfort.Low {
		high = min(high, needed)
	}
	s.lower(high, ByEntering, t.ID)
	if near := &s.obs.Entering; holding.Gap > 0 && (!near.Seen || t.Gap < near.Gap) {
		*near = t.neighbour()
	}
}

// timeToOverlap returns a short estimate, in s from when the next command acts.
func (s *Shield) timeToOverlap(t *track) float64 {
	const (
		spare     = 0.05 // m/s added to its inward speed
		gaining   = 0.6  // s for which that speed goes on growing
		falseGain = 10   // m/s² of such growth that each m of noise can feign
	)
	w, noise := &t.side, s.flaws.LateralNoise
	inward := max(0, w.inward()) + spare + w.slopeError(noise, s.bounds.Step) + gaining*max(0, w.gain-falseGain*noise)
	return max(0, (math.Abs(w.value)-t.reach)/inward-s.lookAhead(t))
}

// gapBehind returns the least gap from the moment of overlap on, if the ego holds u
// until then, and brakes as hard or a little harder afterwards.
func (s *Shield) gapBehind(x *State, u, wait float64) float64 {
	const slight = 1 // m/s²
	then := s.arrival(x, u, wait)
	return min(then.Gap, s.car().closest(&then, u, plan{braking: max(slight, -u)}, max(0, -then.LeadAccel)))
}

// arrival returns the state after the ego has held u for a time, and the other car its
// speed or its braking.
func (s *Shield) arrival(x *State, u, wait float64) State {
	lag := s.car().Lag
	other := vehicle.State{Position: x.Gap, Speed: x.LeadSpeed, Accel: min(0, x.LeadAccel)}.Hold(wait)
	ego := vehicle.State{Speed: x.Speed, Accel: x.Accel}.Follow(u, lag, wait)
	if ego.Speed < 0 {
		ego = vehicle.State{Position: lag * x.Speed}
		if u < 0 {
			ego.Position = s.car().stopping(x, u, plan{braking: -u})
		}
	}
	return State{Speed: ego.Speed, Accel: ego.Accel, HasLead: true, Gap: other.Position - ego.Position, LeadSpeed: other.Speed, LeadAccel: other.Accel}
}
