package safety

import "github.com/headway/headway/vehicle"

// maxTracks has room for the objects, the lead of the State, and the cars that are missing.
const maxTracks = MaxObjects + 1 + nearest

// readRoad brings the tracks and the horizon up to a reading.
func (s *Shield) readRoad(r *Reading, usable bool) {
	at, from := max(0, s.step-s.odometer.depth), s.odometer.ago(s.odometer.depth)
	s.swapped = s.swapped || r.NewLead
	if !usable || r.Blind || at == s.seenAt && s.step > 0 {
		if usable && (s.step == 0 || float64(at-s.seenAt)*s.bounds.Step > s.flaws.Dropout+rounding) {
			s.missedAt = max(s.missedAt, at)
			s.monitor.suspect(SensorSilent)
		}
		return
	}
	if s.seenAt <= s.missedAt {
		s.resumedAt = at
	}
	s.horizon -= s.bounds.Slip * float64(at-s.seenAt) * s.bounds.Step
	s.forget(r, at)
	if r.HasLead {
		lead := Object{ID: LeadID, Gap: r.Gap, Speed: r.LeadSpeed, Accel: r.LeadAccel, Confirmed: true}
		s.take(&lead, r, at, from)
	}
	for i := range r.count {
		if !r.objects[i].Left {
			s.take(&r.objects[i], r, at, from)
		}
	}
	// Sight ends short by the way that the ego came while an object could still be a false one.
	// No unseen car reverses, so the horizon that earlier plans relied on still stands.
	unwatched := s.unconfirmed
	if float64(at)*s.bounds.Step <= s.unconfirmed+rounding { // what came into sight after a late first reading is read later too
		unwatched += s.sensorDelay
	}
	horizon := from + s.sight - s.travel(unwatched, r.Speed)
	if s.step > 0 && s.seenAt > s.missedAt {
		horizon = max(horizon, s.horizon)
	}
	s.horizon, s.seenAt, s.swapped = horizon, at, false
}

// travel bounds how far the ego, now read at a speed, came in t seconds that ended
// no longer ago than the sensor's delay.
func (s *Shield) travel(t, speed float64) float64 {
	b := &s.bounds
	return t * (speed + b.SpeedError + b.Slip + (b.Push-b.Full)*(s.sensorDelay+t/2))
}

// take adds the reading of an object to its track, or to a new one.
func (s *Shield) take(o *Object, r *Reading, at int, from float64) {
	i := 0
	for i < s.count && (s.tracks[i].ID != o.ID || s.tracks[i].present) {
		i++
	}
	switch {
	case i < s.count:
		s.follow(&s.tracks[i], o, at, from)
	case i < maxTracks:
		s.count++
		s.begin(&s.tracks[i], o, at, from)
	default:
		return
	}
	t := &s.tracks[i]
	s.note(t, o, r)
	// A car that comes into sight is no surprise: the shield allowed for one there.
	if t.InPath && s.sighted && t.floor.Position >= s.horizon {
		t.Guaranteed = true
	}
}

// estimate fills in the tracks' and the observation's motions.
func (s *Shield) estimate(r *Reading) {
	ego, obs := s.ego.predict(), &s.obs
	ego.Position += s.odometer.ago(0)
	obs.State = State{Speed: ego.Speed, Accel: ego.Accel, SetSpeed: r.SetSpeed}
	obs.Second, obs.Entering = Neighbour{}, Neighbour{}
	obs.TimeGap, obs.GapToKeep, obs.ShortestGap = r.TimeGap, s.spacing.Gap(ego.Speed, r.TimeGap), s.ShortestGap(ego.Speed)

	lead, second := -1, -1
	for i := range s.count {
		t := &s.tracks[i]
		ahead := s.lookAhead(t)
		x := s.likely(t).Hold(ahead)
		t.Gap, t.Speed, t.Accel = x.Position-ego.Position, x.Speed, x.Accel
		t.Lateral, t.LateralSpeed = t.side.value+t.side.slope*ahead, t.side.slope
		t.Entering = t.confirmed && !t.InPath && t.side.entering
		switch {
		case !t.InPath:
		case lead < 0 || t.Gap < s.tracks[lead].Gap:
			lead, second = i, lead
		case second < 0 || t.Gap < s.tracks[second].Gap:
			second = i
		}
	}
	if lead >= 0 {
		t := &s.tracks[lead]
		obs.HasLead, obs.Gap, obs.LeadSpeed, obs.LeadAccel = true, t.Gap, t.Speed, t.Accel
		obs.NewLead = !t.led && (s.lead >= 0 || !t.Guaranteed)
	}
	for i := range s.count {
		s.tracks[i].led = i == lead
	}
	s.lead = lead
	if second >= 0 {
		obs.Second = s.tracks[second].neighbour()
	}
}

// lookAhead returns the time, in s, from a track's last reading until the next command acts.
func (s *Shield) lookAhead(t *track) float64 {
	return float64(s.step-t.seenAt+s.ego.sent.depth) * s.bounds.Step
}

func (t *track) neighbour() Neighbour { return Neighbour{true, t.Gap, t.Speed, t.Accel} }

// floor returns a bound that was read at a step as the proof takes it now, for a car
// that brakes at up to a rate in m/s².
func (s *Shield) floor(read vehicle.State, at int, braking float64) vehicle.State {
	read.Position -= s.odometer.ago(0)
	return s.bounds.Age(read, float64(s.step-at)*s.bounds.Step, braking)
}

// Tracks appends what the shield believes of each confirmed object.
func (s *Shield) Tracks(to []Track) []Track {
	for i := range s.count {
		if s.tracks[i].confirmed {
			to = append(to, s.tracks[i].Track)
		}
	}
	return to
}
