package recording

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	// tick is the resolution of a recording's clock, in s. Unix time has no more in a float64.
	tick = 1e-6
	// shortHole is the longest time between rows that is bridged, in s, unless the
	// file's usual interval calls for more.
	shortHole = 2
	// shortestPart is the least that is kept of a track that had to be split, in s.
	shortestPart = 1
	// grip is the most by which tyres can change a speed, in m/s². Anything more is noise.
	grip = 9.81
	// carLength is the least jump in spacing, in m, that means another lead.
	carLength = 5
)

// repairs counts what was done to a file's rows.
type repairs struct {
	unplaced, repeated, bridged, splits, dropped, noGap, spikes, newLeads, limited int
}

func (r *repairs) notes() (notes []string) {
	for _, n := range []struct {
		count int
		text  string
	}{
		{r.unplaced, "rows without a time or pair, left out"},
		{r.repeated, "rows that repeat a time, left out"},
		{r.bridged, "short holes, bridged by a straight line"},
		{r.splits, "long holes, at which a drive was split"},
		{r.dropped, "incomplete or isolated rows at the ends of drives or in long holes, left out"},
		{r.noGap, "rows without a spacing, in which only the speeds count"},
		{r.spikes, "spikes in spacing, ignored"},
		{r.newLeads, "jumps in spacing, each taken as another lead"},
		{r.limited, "leader's speeds that change faster than tyres allow, limited to 9.81 m/s²"},
	} {
		if n.count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d", n.text, n.count))
		}
	}
	return notes
}

// finish turns the tracks into drives.
func (r *reader) finish() (*Recording, error) {
	if r.repeated > r.samples/2 {
		return nil, errors.New("many rows repeat the time of the row before; if they belong to different drives, name the column that tells them apart with --columns pair=NAME")
	}
	rec := &Recording{}
	for _, t := range r.ordered {
		interval := usualInterval(t.samples)
		if c := r.pairs[0].columns[clock]; interval >= 10 && c.unit == "" {
			return nil, fmt.Errorf("%s rises by %.6g a row and states no unit; pass --columns %q, or end that in :s", c.name, interval, "time="+c.name+":ms")
		} else if interval > 600 {
			return nil, fmt.Errorf("rows are %.6g s apart, which is too sparse to drive behind", interval)
		}
		parts := r.split(t.samples, interval)
		for i, part := range parts {
			d := r.drive(part)
			if d.Name = t.name; len(parts) > 1 {
				d.Name = joinName(t.name, fmt.Sprint("part ", i+1))
			}
			rec.Drives = append(rec.Drives, d)
		}
	}
	if len(rec.Drives) == 0 {
		return nil, errors.New("there is no drive: that takes two rows or more, each with a time and a leader's speed")
	}
	if r.speedUnit == "" {
		rec.Notes = append(rec.Notes, r.pairs[0].describe())
	}
	if r.unixUnit != "" {
		rec.Notes = append(rec.Notes, "took the time as Unix time in "+r.unixUnit)
	}
	rec.Notes = append(rec.Notes, r.notes()...)
	return rec, nil
}

func joinName(whole, part string) string {
	if whole == "" {
		return part
	}
	return whole + ", " + part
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
func (r *reader) split(samples []sample, interval float64) (parts [][]sample) {
	hasFollower := r.exact || slices.ContainsFunc(samples, func(s sample) bool { return known(s.follower) })
	hasGap := slices.ContainsFunc(samples, func(s sample) bool { return known(s.gap) })
	longest := max(shortHole, 3.5*interval) + tick

	part := samples[:0]
	keep := func(least float64) {
		if n := len(part); n > 1 && part[n-1].time-part[0].time >= least-tick {
			parts = append(parts, part)
		} else {
			r.dropped += n
		}
		part = part[len(part):]
	}
	skipped, least := 0, 0.0
	for _, s := range samples {
		if !known(s.leader) && !r.exact || hasFollower && !known(s.follower) {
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
		if len(part) == 0 && hasGap && !known(s.gap) && !r.exact { // no place to start from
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
func (r *reader) drive(samples []sample) *Drive {
	start := samples[0].time
	for i := range samples {
		s := &samples[i]
		s.time = math.Round((s.time-start)/tick) / (1 / tick)
		if r.exact && !known(s.leader+s.gap) {
			s.leader, s.gap = math.NaN(), math.NaN()
		}
	}
	r.numberLeads(samples)
	for i := 1; i < len(samples) && !r.exact; i++ {
		before, s := &samples[i-1], &samples[i]
		if most := grip * (s.time - before.time); s.id == before.id && math.Abs(s.leader-before.leader) > most {
			s.leader = before.leader + math.Copysign(most, s.leader-before.leader)
			r.limited++
		}
	}
	return newDrive(samples)
}

// numberLeads replaces the file's own ids by ones that rise with each new lead,
// and are 0 on an empty road. Where the file has none, a new lead shows as a
// spacing that the two speeds do not explain.
func (r *reader) numberLeads(samples []sample) {
	const drift = 0.5 // m/s; the error allowed to the speeds while there is no spacing
	id, given := 0.0, samples[0].id
	expected, since := samples[0].gap, 0.0
	explains := func(s *sample, gap float64) bool { return !(math.Abs(s.gap-gap) > carLength+drift*(s.time-since)) }

	for i := range samples {
		s := &samples[i]
		if !known(s.leader) {
			s.id = 0
			continue
		}
		isNew := i == 0 || samples[i-1].id == 0
		if !isNew {
			expected += opening(&samples[i-1], s)
		}
		switch {
		case isNew:
		case !known(s.gap):
			if known(expected) {
				r.noGap++
			}
		case known(s.id) && known(given):
			isNew = s.id != given
		case explains(s, expected):
		case i+1 < len(samples) && known(samples[i+1].gap) && explains(&samples[i+1], expected+opening(s, &samples[i+1])):
			s.gap = math.NaN()
			r.spikes++
		default:
			isNew = true
			r.newLeads++
		}
		if known(s.gap) {
			expected, since, given = s.gap, s.time, s.id
		}
		if isNew {
			id++
		}
		s.id = id
	}
}

// opening returns the growth of the gap from one sample to the next, in m, by their speeds.
func opening(a, b *sample) float64 {
	return (b.time - a.time) * (a.leader - a.follower + b.leader - b.follower) / 2
}
