package recording

import (
	"cmp"
	"math"
	"slices"

	"github.com/headway/headway/internal/series"
)

// dropNoTarget takes a car's speed of 0 as missing where its spacing is missing too,
// unless it was last seen coming to rest.
func (r *reader) dropNoTarget(samples []sample, of func(*sample) *car) {
	const creeping = 1 // m/s
	last := 0.0        // speed, since there has been a spacing
	for i := range samples {
		switch c := of(&samples[i]); {
		case c.speed == 0 && !known(c.gap) && last > creeping:
			c.speed, r.noTarget = math.NaN(), r.noTarget+1
		case known(c.speed) && (known(c.gap) || last > 0):
			last = c.speed
		}
	}
}

// addRangeRate turns the relative speeds in the leaders' place into their own.
func (r *reader) addRangeRate() {
	var rate series.RateSign
	for _, t := range r.ordered {
		for i := 1; i < len(t.samples); i++ {
			a, b := &t.samples[i-1], &t.samples[i]
			rate.Add(b.lead.gap-a.lead.gap, (b.time-a.time)*(a.lead.speed+b.lead.speed)/2)
		}
	}
	sign := rate.Sign()
	r.closingSpeed = sign < 0
	for _, t := range r.ordered {
		for i := range t.samples {
			s := &t.samples[i]
			if s.lead.speed = max(0, s.follower+sign*s.lead.speed); !known(s.lead.gap) { // a radar with no target
				s.lead.speed = math.NaN()
			}
		}
	}
}

// joinVehicles completes the tracks of a table of many cars' trajectories, each
// from those of the two cars ahead of it.
func (r *reader) joinVehicles() {
	slices.SortFunc(r.ordered, func(a, b *track) int { return cmp.Or(cmp.Compare(a.pair, b.pair), cmp.Compare(a.vehicle, b.vehicle)) })
	for _, t := range r.ordered {
		slices.SortStableFunc(t.samples, func(a, b sample) int { return cmp.Compare(a.time, b.time) })
		rows := len(t.samples)
		t.samples = slices.CompactFunc(t.samples, func(a, b sample) bool { return math.Abs(a.time-b.time) < tick })
		r.repeated += rows - len(t.samples)
	}
	r.withLeaders(func(s *sample, ahead *track, theirs *sample) {
		if r.has(length) && ahead != nil {
			s.lead.gap -= ahead.length
		}
		if s.lead.gap <= 0 {
			s.lead.gap, r.overlaps = math.NaN(), r.overlaps+1
		}
		switch {
		case s.lead.id <= 0 && !known(s.lead.gap): // how these tables say that the road is empty
			s.lead.speed = math.NaN()
		case !r.has(leader) && theirs != nil:
			s.lead.speed = theirs.follower
		}
	})
	r.withLeaders(func(s *sample, _ *track, theirs *sample) {
		if !r.has(second) && theirs != nil {
			s.second = car{speed: theirs.lead.speed, gap: theirs.lead.gap}
		}
	})
}

// withLeaders visits each sample with its leader's track, and the sample in that
// at the same time. Either is nil if the file lacks it.
func (r *reader) withLeaders(visit func(s *sample, ahead *track, theirs *sample)) {
	for _, t := range r.ordered {
		var ahead *track
		at := 0
		for i := range t.samples {
			s := &t.samples[i]
			if ahead == nil || ahead.vehicle != s.lead.id {
				ahead = nil
				if found := r.tracks[trackKey{t.pair, s.lead.id}]; found != nil && found[0] != t {
					ahead = found[0]
				}
			}
			var theirs *sample
			if ahead != nil {
				theirs, at = ahead.sampleAt(s.time, at+1)
			}
			visit(s, ahead, theirs)
		}
	}
}

// sampleAt returns the sample at a time, or nil, and its index. It looks first at a likely index.
func (t *track) sampleAt(time float64, likely int) (*sample, int) {
	isAt := func(i int) bool { return i < len(t.samples) && math.Abs(t.samples[i].time-time) <= tick }
	if !isAt(likely) {
		likely, _ = slices.BinarySearchFunc(t.samples, time-tick, func(s sample, time float64) int { return cmp.Compare(s.time, time) })
		if !isAt(likely) {
			return nil, likely
		}
	}
	return &t.samples[likely], likely
}
