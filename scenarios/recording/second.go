package recording

import (
	"math"
	"slices"

	"github.com/headway/headway/sim"
)

// placeSecond numbers the cars ahead of the lead, 0 where there is none, and gives
// each sample the gap to it that follows from the two speeds. Where that has strayed
// from the recorded spacing by a car's length, or to nothing, it starts again as
// another car.
func (r *reader) placeSecond(samples []sample, longest float64) {
	bridgeSecond(samples, longest)
	hasGap := slices.ContainsFunc(samples, func(s sample) bool { return known(s.second.gap) })
	id := 0.0
	for i := range samples {
		s := &samples[i]
		if !known(s.second.speed) {
			continue
		}
		if before := &samples[max(0, i-1)]; before.second.id != 0 && before.lead.id == s.lead.id {
			speed := withinGrip(before.second.speed, s.second.speed, s.time-before.time)
			gap := before.second.gap + (s.time-before.time)*(before.second.speed-before.lead.speed+speed-s.lead.speed)/2
			strays := func(s *sample) bool { return math.Abs(s.second.gap-gap) > carLength }
			if gap > 0 && (!strays(s) || !strays(&samples[min(i+1, len(samples)-1)])) { // one row is a spike
				s.second = car{speed, gap, id}
				continue
			}
			r.newSeconds++
		}
		if !hasGap {
			s.second.gap = sim.DefaultLength + sim.DefaultTimeGap*s.lead.speed
		}
		if known(s.second.gap) {
			id++
			s.second.id = id
		}
	}
}

// bridgeSecond fills holes in the second car's speed, up to the longest time in s, by straight lines.
func bridgeSecond(samples []sample, longest float64) {
	last := -1
	for i := range samples {
		b := &samples[i]
		if !known(b.second.speed) {
			continue
		}
		if last >= 0 && b.time-samples[last].time <= longest {
			a := &samples[last]
			for j := last + 1; j < i; j++ {
				samples[j].second.speed = a.second.speed + (b.second.speed-a.second.speed)*(samples[j].time-a.time)/(b.time-a.time)
			}
		}
		last = i
	}
}
