package recording

import (
	"math"
	"slices"

	"github.com/headway/headway/internal/table"
)

// A trackKey tells the rows of one drive from those of others.
type trackKey struct {
	pair    string
	vehicle float64
}

// A track is one pair's rows, as the file has them. Missing values are NaN.
type track struct {
	trackKey
	name      string
	length    float64 // m, of the follower
	samples   []sample
	earlier   [][]sample // while it is read
	backwards error      // in the row before; one such row alone is a glitch
}

// checkOrder says whether a time can follow a track's last. Of two rows out of
// order, it drops the one that does not fit between its neighbours.
func (r *reader) checkOrder(t *track, now float64) (bool, error) {
	n := len(t.samples)
	switch {
	case n == 0 || now >= t.samples[n-1].time+tick:
	case now > t.samples[n-1].time-tick:
		r.repeated++
		return false, nil
	case t.backwards != nil:
		return false, t.backwards
	case n > 1 && now >= t.samples[n-2].time+tick:
		t.samples, r.misplaced = t.samples[:n-1], r.misplaced+1
	default:
		t.backwards, r.misplaced = r.Errorf("time runs backwards, by %.6g s; %s", t.samples[n-1].time-now, tellApart), r.misplaced+1
		return false, nil
	}
	t.backwards = nil
	return true, nil
}

const tellApart = "if the file holds several drives, name the column that tells them apart with --columns pair=NAME"

// add appends a sample. A long track is kept in blocks, as growing one slice would copy it many times.
func (t *track) add(s sample) {
	const block = 4096
	if n := len(t.samples); n == cap(t.samples) && n >= block {
		t.earlier = append(t.earlier, t.samples[:n-2])
		t.samples = append(make([]sample, 0, block), t.samples[n-2:]...) // for checkOrder
	}
	t.samples = append(t.samples, s)
}

// gather joins the blocks, once all rows are read.
func (t *track) gather() {
	if t.earlier != nil {
		t.samples, t.earlier = slices.Concat(append(t.earlier, t.samples)...), nil
	}
}

// rowTracks returns the tracks that the present row belongs to, or nil if it does not say.
func (r *reader) rowTracks() []*track {
	var key trackKey
	columns := &r.pairs[0].columns
	if columns[pairID] != nil {
		if key.pair = r.Cell(columns[pairID]); key.pair == "" {
			return nil
		}
	}
	if columns[vehicleID] != nil {
		if key.vehicle = columns[vehicleID].Value(); !known(key.vehicle) {
			return nil
		}
	}
	if r.latest != nil && r.latest[0].trackKey == key {
		return r.latest
	}
	likely := 0 // rows of a new track: pairs tend to be alike
	if n := len(r.ordered); n > 0 {
		likely = len(r.ordered[n-1].samples)
	}
	if r.latest = r.tracks[key]; r.latest == nil {
		for _, p := range r.pairs {
			t := &track{trackKey: key, name: p.name, length: math.NaN(), samples: make([]sample, 0, likely)}
			if columns[vehicleID] != nil {
				t.name = "vehicle " + table.NumberCell(key.vehicle)
			}
			if key.pair != "" {
				t.name = joinName("pair "+key.pair, " ", t.name)
			}
			r.latest = append(r.latest, t)
		}
		r.tracks[key], r.ordered = r.latest, append(r.ordered, r.latest...)
	}
	return r.latest
}

func joinName(whole, separator, part string) string {
	if whole == "" || part == "" {
		return whole + part
	}
	return whole + separator + part
}
