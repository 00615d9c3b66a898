package recording

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/headway/headway/internal/series"
)

const (
	// tick is the resolution of a recording's clock, in s. Unix time has no more in a float64.
	tick = 1e-6
	// shortHole is the longest time between rows that is bridged, in s, unless the
	// file's usual interval calls for more.
	shortHole = 2
	// shortestDrive, in s, is the default control step: anything less would check nothing.
	shortestDrive = 0.1
	// shortestPart is the least that is kept of a track that had to be split, in s.
	shortestPart = 1
	// grip is the most by which tyres can change a speed, in m/s². Anything more is noise.
	grip = 9.81
	// carLength is the least jump in spacing, in m, that means another lead.
	carLength = 5
)

// repairs counts what was done to a file's rows.
type repairs struct {
	unplaced, repeated, misplaced, bridged, splits, dropped int
	overlaps, noGap, spikes, newLeads, newSeconds, limited  int
	noTarget                                                int
	closingSpeed                                            bool // the relative speed is the follower's less the leader's
}

func (r *repairs) notes() (notes []string) {
	if r.closingSpeed {
		notes = append(notes, series.ClosingNote)
	}
	for _, n := range []struct {
		count int
		text  string
	}{
		{r.unplaced, "rows without a time or pair, left out"},
		{r.repeated, "rows that repeat a time, left out"},
		{r.misplaced, "rows whose time is out of order, left out"},
		{r.noTarget, "speeds of 0 with no spacing, as loggers write for no target, taken as missing"},
		{r.bridged, "short holes, bridged by a straight line"},
		{r.splits, "long holes, at which a drive was split"},
		{r.dropped, "incomplete or isolated rows, or ones with no car ahead, left out"},
		{r.overlaps, "spacings shorter than the leader's length, taken as missing"},
		{r.noGap, "rows without a spacing, in which only the speeds count"},
		{r.spikes, "spikes in spacing, ignored"},
		{r.newLeads, "jumps in spacing, each taken as another lead"},
		{r.newSeconds, "jumps or drifts in the second car's spacing, each taken as another car"},
		{r.limited, "leader's speeds that change faster than tyres allow, limited to 9.81 m/s²"},
	} {
		if n.count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d", n.text, n.count))
		}
	}
	return notes
}

// drives makes those of the tracks.
func (r *reader) drives() (drives []*Drive, _ error) {
	for _, t := range r.ordered {
		t.gather()
		if r.has(secondGap) {
			r.dropNoTarget(t.samples, func(s *sample) *car { return &s.second })
		}
		if r.has(gap) && !r.has(rangeRate) && !r.has(vehicleID) {
			r.dropNoTarget(t.samples, func(s *sample) *car { return &s.lead })
		}
	}
	if r.has(vehicleID) {
		if r.joinVehicles(); 2*r.repeated > r.samples {
			return nil, fmt.Errorf("most rows repeat a vehicle's %s; if a spreadsheet has rounded it, name the frames, as in --columns time=Frame_ID:10Hz", r.pairs[0].columns[clock].Name)
		}
	} else if 3*(r.repeated+r.misplaced) > r.samples {
		return nil, errors.New("many rows repeat the time of the row before, or go back from it; " + tellApart)
	}
	if r.has(rangeRate) {
		r.addRangeRate()
	}
	for _, t := range r.ordered {
		interval := usualInterval(t.samples)
		if interval > 600 && len(r.ordered) == 1 {
			return nil, fmt.Errorf("rows are %.6g s apart, which is too sparse to drive behind", interval)
		} else if interval > 600 {
			r.dropped += len(t.samples)
			continue
		}
		longest := max(shortHole, 3.5*interval) + tick
		parts := r.split(t.samples, interval, longest)
		for i, part := range parts {
			d := r.drive(part, longest)
			if d.Name = t.name; len(parts) > 1 {
				d.Name = joinName(t.name, ", ", fmt.Sprint("part ", i+1))
			}
			drives = append(drives, d)
		}
	}
	if drives == nil {
		return nil, fmt.Errorf("there is no drive: %s", r.lack())
	}
	return drives, nil
}

// lack says why the rows make no drive.
func (r *reader) lack() string {
	columns := &r.pairs[0].columns
	if r.samples+r.unplaced == 0 {
		return "the header has no rows under it"
	}
	if columns[pairID] != nil && r.samples == 0 && !columns[clock].Empty() {
		return fmt.Sprintf("the column %q is empty", columns[pairID].Name)
	}
	for _, c := range columns[:rangeRate+1] {
		if c.Empty() {
			return fmt.Sprintf("the column %q is empty", c.Name)
		}
	}
	if r.has(vehicleID) {
		return fmt.Sprintf("no vehicle follows another of the file for %d s", shortestPart)
	}
	return fmt.Sprintf("that takes rows over %g s or more, each with a time and a leader's speed", shortestDrive)
}

// usualInterval returns the median time between rows, in s, from a thousand or so of them.
func usualInterval(samples []sample) float64 {
	var intervals []float64
	for i := 1; i < len(samples); i += 1 + len(samples)/1000 {
		intervals = append(intervals, samples[i].time-samples[i-1].time)
	}
	if len(intervals) == 0 {
		return 0
	}
	slices.Sort(intervals)
	return intervals[(len(intervals)-1)/2]
}

func known(v float64) bool { return !math.IsNaN(v) }

// split removes the rows that lack a speed, and cuts the rest at long holes.
// Short ones need no filling: speeds run straight from one sample to the next.
func (r *reader) split(samples []sample, interval, longest float64) (parts [][]sample) {
	hasFollower := slices.ContainsFunc(samples, func(s sample) bool { return known(s.follower) })
	hasGap := slices.ContainsFunc(samples, func(s sample) bool { return known(s.lead.gap) })

	part := samples[:0]
	keep := func(least float64) {
		if n := len(part); n > 1 && part[n-1].time-part[0].time >= least-tick {
			parts = append(parts, part)
		} else {
			r.dropped += n
		}
		part = part[len(part):]
	}
	skipped, least := 0, shortestDrive
	if r.has(vehicleID) { // its tracks are cut by the edge of the picture
		least = shortestPart
	}
	for _, s := range samples {
		if !known(s.lead.speed) || hasFollower && !known(s.follower) {
			skipped++
			continue
		}
		if len(part) > 0 {
			if hole := s.time - part[len(part)-1].time; hole > longest {
				r.splits, least = r.splits+1, shortestPart
				keep(least)
			} else if skipped > 0 || hole > 1.75*interval {
				r.bridged, skipped = r.bridged+1, 0
			}
		}
		if len(part) == 0 && hasGap && !known(s.lead.gap) { // no place to start from
			skipped++
			continue
		}
		r.dropped, skipped = r.dropped+skipped, 0
		part = append(part, s)
	}
	r.dropped += skipped
	keep(least)
	return parts
}

// drive starts the samples' clock at 0, numbers their leads, and limits the noise in their speeds.
func (r *reader) drive(samples []sample, longest float64) *Drive {
	start := samples[0].time
	for i := range samples {
		samples[i].time = since(start, samples[i].time)
	}
	r.numberLeads(samples)
	for i := 1; i < len(samples); i++ {
		before, s := &samples[i-1], &samples[i]
		if speed := withinGrip(before.lead.speed, s.lead.speed, s.time-before.time); s.lead.id == before.lead.id && speed != s.lead.speed {
			s.lead.speed = speed
			r.limited++
		}
	}
	r.placeSecond(samples, longest)
	return newDrive(samples)
}

// since returns the time from a start, in s, to the nearest tick.
func since(start, time float64) float64 { return math.Round((time-start)/tick) / (1 / tick) }

// withinGrip returns the speed nearest to a recorded one that a car can reach from another in dt.
func withinGrip(from, recorded, dt float64) float64 {
	if most := grip * dt; math.Abs(recorded-from) > most {
		return from + math.Copysign(most, recorded-from)
	}
	return recorded
}

// numberLeads replaces the file's own ids by ones that rise with each new lead.
// Where the file has none, a new lead shows as a spacing that the two speeds do not explain.
func (r *reader) numberLeads(samples []sample) {
	const drift = 0.5 // m/s; the error allowed to the speeds while there is no spacing
	id, given := 0.0, samples[0].lead.id
	expected, measuredAt := samples[0].lead.gap, 0.0
	explains := func(s *sample, gap float64) bool {
		return !(math.Abs(s.lead.gap-gap) > carLength+drift*(s.time-measuredAt))
	}

	for i := range samples {
		s := &samples[i]
		isNew := i == 0
		if !isNew {
			expected += opening(&samples[i-1], s)
		}
		switch {
		case isNew:
		case !known(s.lead.gap):
			if known(expected) {
				r.noGap++
			}
		case known(s.lead.id) && known(given):
			isNew = s.lead.id != given
		case explains(s, expected):
		case i+1 < len(samples) && known(samples[i+1].lead.gap) && explains(&samples[i+1], expected+opening(s, &samples[i+1])):
			s.lead.gap = math.NaN()
			r.spikes++
		default:
			isNew = true
			r.newLeads++
		}
		if known(s.lead.gap) {
			expected, measuredAt, given = s.lead.gap, s.time, s.lead.id
		}
		if isNew {
			id++
		}
		s.lead.id = id
	}
}

// opening returns the growth of the gap from one sample to the next, in m, by their speeds.
func opening(a, b *sample) float64 {
	return (b.time - a.time) * (a.lead.speed - a.follower + b.lead.speed - b.follower) / 2
}
