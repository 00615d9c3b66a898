package safety

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// A Track is what the shield believes of a confirmed object. Its motion is estimated
// for the same moment as that of an [Observation].
type Track struct {
	ID           int
	Gap          float64 // m
	Lateral      float64 // m
	Speed        float64 // m/s
	Accel        float64 // m/s²
	LateralSpeed float64 // m/s
	Length       float64 // m
	Width        float64 // m

	InPath   bool // it is ahead, and may overlap the ego's width
	Entering bool // it is moving in
	Lost     bool // it is unseen for longer than declared, and carried on by prediction
	// Guaranteed says that the shield keeps the least gap to it.
	Guaranteed bool
}

// A track follows one object through its readings. Positions are on the ego's
// odometer, and for the time of the last reading.
type track struct {
	Track
	confirmed bool
	credit    float64 // s for which it may yet be carried on if it is lost; it grows while it is seen
	born      int     // the step of its first reading
	seenAt    int     // the step that its last reading describes
	present   bool    // it is in the newest reading
	led       bool    // it was the lead at the last step

	position float64 // m
	speed    trend
	crawl    crawl
	oncoming float64 // m/s at which it surely comes this way; the proof assumes 0
	// floor bounds the true position and speed from below. The guarantee rests on it alone.
	floor vehicle.State

	side        sideways
	reach, span float64 // m: the lateral distance at which it overlaps the ego, and their two lengths together

	unguardedAt int     // the last step that had no guarantee
	tooClose    bool    // the gap is too short for a comfortable stop if it brakes
	keep        float64 // m that graded braking aims to leave; below MinGap only after a cut-in that leaves no choice
}

// begin starts a track on an object's first reading, taken at a step from a position.
func (s *Shield) begin(t *track, o *Object, at int, from float64) {
	*t = track{born: at, seenAt: at, position: from + o.Gap, speed: trend{value: max(0, o.Speed), memory: firstMemory}}
	t.ID, t.floor = o.ID, s.bounds.Floor(t.position, o.Speed)
	t.crawl.mean = t.floor.Speed
	if s.step == 0 {
		// A drive's first reading may be fresh, or as old as any other. The bound is
		// concave in that age, so it is least at one of the two.
		old := s.bounds.Age(t.floor, s.sensorDelay, s.set.LeadBraking)
		t.floor.Position, t.floor.Speed = min(t.floor.Position, old.Position-s.travel(s.sensorDelay, s.speed)), old.Speed
	}
	t.side.start(o.Lateral, s.flaws.LateralNoise)
	s.endGuarantee(t)
}

// endGuarantee ends what was promised behind a track.
func (s *Shield) endGuarantee(t *track) {
	t.Guaranteed, t.unguardedAt, t.tooClose, t.keep = false, s.step, false, s.set.MinGap
}

// follow takes a later reading of a track, and notes what it contradicts.
func (s *Shield) follow(t *track, o *Object, at int, from float64) {
	const (
		tolerance = 1e-6 // m and m/s
		otherCar  = 2    // m; a longer jump towards the ego is taken for another car
	)
	f, elapsed, position := &s.flaws, float64(at-t.seenAt)*s.bounds.Step, from+o.Gap
	before, fault := s.bounds.Age(t.floor, elapsed, s.set.LeadBraking), NoReason
	t.floor = s.bounds.Floor(position, o.Speed)
	switch {
	case t.Lost: // its floor was a guess
	case o.Speed+f.SpeedNoise < before.Speed-tolerance && before.Speed > 0:
		fault = LeadBraking
	case position+f.GapNoise < before.Position-tolerance:
		fault = LeadJumped
	case t.seenAt > s.missedAt: // or else the odometer may have been a guess since
		t.floor.Position, t.floor.Speed = max(t.floor.Position, before.Position), max(t.floor.Speed, before.Speed)
	}
	if fault == NoReason && t.Guaranteed && at > t.unguardedAt && o.Gap+f.GapNoise < s.set.MinGap-rounding {
		fault = GapLost
	}
	if t.InPath {
		s.monitor.suspect(fault)
	}

	likely := t.state().Hold(elapsed)
	if t.InPath && likely.Position-position > otherCar+2*f.GapNoise && (t.Lost || fault != NoReason) {
		s.begin(t, o, at, from) // whatever its ID says, it is as sudden as a cut-in
		t.confirmed = true
		return
	}
	t.speed.slope = (likely.Speed - t.speed.value) / elapsed // a car does not reverse
	t.speed.update(o.Speed, elapsed, f.SpeedNoise, s.longestMemory)
	t.speed.value = max(0, t.speed.value)
	moved := around(position, f.GapNoise).Clamp(likely.Position+(position-likely.Position)/t.speed.memory) - t.position
	if t.position += moved; f.SpeedNoise > 0 {
		t.crawl.update(o.Speed, moved, elapsed, f.SpeedNoise)
	}
	t.side.update(o.Lateral, elapsed, f.LateralNoise, s.longestMemory)
	t.seenAt, t.credit = at, min(carryTime, t.credit+elapsed)
}

// note takes what needs no filter from any reading of a track.
func (s *Shield) note(t *track, o *Object, r *Reading) {
	f := &s.flaws
	if o.Confirmed {
		t.credit = carryTime
	}
	t.confirmed = t.confirmed || o.Confirmed || t.seenAt-t.born >= s.confirmation
	t.present, t.Lost = true, false
	t.Length, t.Width, t.reach, t.span = orDefault(o.Length, DefaultLength), orDefault(o.Width, DefaultWidth), r.reach(o), r.span(o)

	// Noise alone does not take a car out of the path again.
	reach := t.reach + f.LateralNoise
	if t.InPath {
		reach += 2 * f.LateralNoise
	}
	if t.InPath = t.confirmed && math.Abs(o.Lateral) < reach && (o.Gap > -t.Length || o.ID == LeadID); !t.InPath {
		s.endGuarantee(t)
	}
	if t.oncoming = -min(0, o.Speed+f.SpeedNoise); t.InPath && t.oncoming > rounding {
		s.monitor.suspect(LeadJumped)
	}
	if !f.EstimateLeadAccel {
		if t.speed.slope = o.Accel; t.InPath && o.Accel < -s.set.LeadBraking-rounding {
			s.monitor.suspect(LeadBraking)
		}
	}
}

func (t *track) state() vehicle.State {
	return vehicle.State{Position: t.position, Speed: t.speed.value, Accel: t.speed.slope}
}

// likely returns a track's state without the motion that noise could account for: a
// stopped car stays stopped, and braking counts as more than ordinary only when it
// plainly is, or when there is no guarantee to fall back on.
func (s *Shield) likely(t *track) vehicle.State {
	const plainly = 2.5 // standard errors of the acceleration
	x, f := t.state(), &s.flaws
	if t.crawl.withinNoise(f) {
		return vehicle.State{Position: x.Position, Speed: t.crawl.speed(f)}
	}
	if f.EstimateLeadAccel && !t.Lost {
		stdErr := t.speed.slopeError(f.SpeedNoise, s.bounds.Step)
		x.Accel -= around(0, stdErr).Clamp(x.Accel)
		if t.Guaranteed {
			x.Accel = max(x.Accel, min(-s.set.OrdinaryBraking, x.Accel+plainly*stdErr))
		}
	}
	return x
}
