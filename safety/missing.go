package safety

import "math"

// carryTime is how long a lost car is carried on, in s. Under a walking pace, in m/s,
// it cannot well have gone, and its time runs more slowly, down to a share of it at rest.
const carryTime, walking, restingShare = 4, 2, 0.1

// forget drops the tracks that a reading does not continue, but for missing cars that still count.
func (s *Shield) forget(r *Reading, at int) {
	var claimed [MaxObjects]bool
	var stays [maxTracks]bool
	for i := range s.count {
		t := &s.tracks[i]
		t.present = false
		switch j := r.find(t.ID, &claimed); {
		case j >= 0:
			stays[i], claimed[j] = !r.objects[j].Left, true
		case t.ID == LeadID:
			stays[i] = r.HasLead && !s.swapped
		case t.InPath:
			stays[i] = s.awaited(i) && !r.crowdsOut(t.Gap) && s.carry(t, at, r.HasPedal)
		}
	}
	kept := 0
	for i := range s.count {
		if stays[i] {
			if kept < i {
				s.tracks[kept] = s.tracks[i]
			}
			kept++
		}
	}
	s.count = kept
}

// find returns the index of the first object with an ID that no track has claimed, or −1.
func (r *Reading) find(id int, claimed *[MaxObjects]bool) int {
	for i := range r.count {
		if r.objects[i].ID == id && !claimed[i] {
			return i
		}
	}
	return -1
}

// awaited says that a missing car is among the nearest in the path, and that no other
// has been seen in the place to which it was carried.
func (s *Shield) awaited(i int) bool {
	t, nearer := &s.tracks[i], 0
	for j := range s.count {
		other := &s.tracks[j]
		if j == i || !other.InPath {
			continue
		}
		if t.Lost && other.displaces(t) {
			return false
		}
		if other.Gap < t.Gap || other.Gap == t.Gap && j < i {
			nearer++
		}
	}
	return nearer < nearest
}

// displaces says that a car that is plainly real has its rear where a lost one should be.
func (t *track) displaces(lost *track) bool {
	const seen, slack = 1, 1 // s; m along the road, and of the two widths together
	beyond := t.Gap - lost.Gap
	return !t.Lost && t.credit >= seen && -slack < beyond && beyond < lost.Length && 2*math.Abs(t.Lateral-lost.Lateral) < t.Width+lost.Width-slack
}

// carry says whether a missing car still counts at a step. Past the declared dropout,
// it moves that car on by prediction.
func (s *Shield) carry(t *track, at int, pedal bool) bool {
	elapsed := float64(at-t.seenAt) * s.bounds.Step
	if !t.Lost && elapsed <= s.flaws.Dropout+rounding {
		return true
	}
	if pedal || t.Gap+s.bounds.Step*t.Speed >= s.sight { // the driver knows better, or it has left the sensor's range
		return false
	}
	s.monitor.suspect(SensorSilent)
	likely := s.likely(t)
	likely.Accel = min(0, likely.Accel)
	likely = likely.Hold(elapsed)
	if likely.Speed <= s.flaws.SpeedNoise {
		likely.Speed, likely.Accel = 0, 0
	}
	t.position, t.speed.value, t.speed.slope, t.seenAt, t.Lost = likely.Position, likely.Speed, likely.Accel, at, true
	t.floor = s.bounds.Floor(likely.Position, likely.Speed)
	t.credit -= elapsed * Interval{restingShare, 1}.Clamp(likely.Speed/walking)
	return t.credit >= 0
}
