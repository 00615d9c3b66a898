package recording

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/headway/headway/internal/series"
	"github.com/headway/headway/internal/table"
	"github.com/headway/headway/sim/tracefile"
)

// maxSamples, of all pairs together, keeps a recording within about 3 GB.
const maxSamples = 20_000_000

// A Recording is the drives in one file.
type Recording struct {
	Drives []*Drive
	// Notes say what was assumed, bridged, split or left out. Each begins with the file's name.
	Notes []string
}

// Open reads the file at a path.
func Open(path string, mapping Columns) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file, mapping)
}

// Read reads a recording, which then has at least one drive. The file's name is for errors.
func Read(file string, source io.Reader, mapping Columns) (*Recording, error) {
	text := bufio.NewReaderSize(source, 1<<16)
	if top, _ := text.Peek(text.Size()); mapping == (Columns{}) && tracefile.Is(bytes.NewReader(top)) { // a failure to read comes again below
		return readTrace(file, text, tracefile.LeadAlone(bytes.NewReader(top)))
	}
	r := reader{tracks: map[trackKey][]*track{}}
	given, err := series.ParseMapping(mapping.list, roles[:])
	if err != nil {
		return nil, err
	}
	r.Reader, err = series.NewReader(file, text, given, func(header *series.Header) (columns []*series.Column) {
		r.layout, r.pairs = bind(header, chosen{given})
		for _, p := range r.pairs {
			columns = append(columns, p.columns[:]...)
		}
		return columns
	})
	if _, ok := errors.AsType[*table.HeaderError](err); ok {
		return nil, fmt.Errorf("%w; %s", err, chosen{given}.advice())
	} else if err != nil {
		return nil, err
	}
	defer r.Stop()

	for r.Next() {
		if err := r.row(); err != nil {
			return nil, err
		}
	}
	rec := &Recording{}
	if rec.Notes, err = r.Finish(); err != nil {
		return nil, err
	}
	if r.guessed {
		rec.Notes = append([]string{series.Describe(r.pairs[0].columns[:])}, rec.Notes...)
	}
	if rec.Drives, err = r.drives(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	rec.Notes = append(rec.Notes, r.notes()...)
	for i, note := range rec.Notes {
		rec.Notes[i] = file + ": " + note
	}
	return rec, nil
}

// advice says what a header must hold.
func (c chosen) advice() string {
	switch {
	case c.name(rangeRate):
		return "range_rate stands in for leader, and needs a time, a follower and a gap"
	case c.name(vehicleID), c.name(length):
		return "a table of many vehicles needs the roles time, vehicle, follower and lead_id"
	case c.name(secondGap) && !c.name(second):
		return "second_gap needs a time, a leader and a second"
	}
	return "a recording needs a time and a leader's speed, which --columns time=NAME,leader=NAME:UNIT can name or number"
}

type reader struct {
	*series.Reader
	*layout
	pairs   []pair
	tracks  map[trackKey][]*track // one for each of pairs
	latest  []*track              // those of the row before
	ordered []*track
	samples int
	repairs
}

// has says whether the file has a column for a role.
func (r *reader) has(role role) bool { return r.pairs[0].columns[role] != nil }

// row adds the present row to its tracks.
func (r *reader) row() error {
	now, tracks := r.pairs[0].columns[clock].Value(), r.rowTracks()
	if !known(now) || tracks == nil {
		r.unplaced++
		return nil
	}
	if r.samples += len(tracks); r.samples > maxSamples {
		return r.Errorf("a recording may hold %d rows, each counted once for every pair in it; split the file", maxSamples)
	}
	for i, t := range tracks {
		if !r.has(vehicleID) { // whose rows may come in any order
			if fits, err := r.checkOrder(t, now); err != nil {
				return err
			} else if !fits {
				continue
			}
		}
		c := &r.pairs[i].columns
		s := sample{
			time: now, follower: c[follower].Value(), setSpeed: c[setSpeed].Value(), timeGap: c[timeGap].Value(),
			lead:   car{speed: c[leader].Value(), gap: c[gap].Value(), id: c[leadID].Value()},
			second: car{speed: c[second].Value(), gap: c[secondGap].Value()},
		}
		if c[rangeRate] != nil {
			s.lead.speed = c[rangeRate].Value() // until addRangeRate
		}
		t.length = or(c[length].Value(), t.length)
		t.add(s)
	}
	return nil
}
