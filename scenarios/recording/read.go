package recording

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/headway/headway/internal/table"
)

// maxSamples, of all pairs together, keeps a recording within about 2 GB.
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
	r := reader{tracks: map[string][]*track{}}
	var err error
	r.Reader, err = table.NewReader(file, source, func(names []string) bool {
		r.binding = bind(names, mapping)
		return r.binding != nil
	})
	if _, ok := errors.AsType[*table.HeaderError](err); ok {
		return nil, fmt.Errorf("%w; %s", err, mapping.advice())
	} else if err != nil {
		return nil, err
	}
	if r.unusable != nil {
		return nil, r.Errorf("%w", r.unusable)
	}

	for first := true; r.Next(); first = false {
		take := r.row
		if first && r.isUnitsRow() {
			take = r.takeUnits
		}
		if err := take(); err != nil {
			return nil, err
		}
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	rec, err := r.finish()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for i, note := range rec.Notes {
		rec.Notes[i] = file + ": " + note
	}
	return rec, nil
}

// A track is one pair's rows, as the file has them. Missing values are NaN.
type track struct {
	name    string
	samples []sample
}

type reader struct {
	*table.Reader
	*binding
	tracks   map[string][]*track // by the text in the pair column; one for each of pairs
	ordered  []*track
	samples  int
	unixUnit string // if the size of the first time gave it away
	watch    watch
	repairs
}

// isUnitsRow says whether the present row holds the columns' units, as one under the header may.
func (r *reader) isUnitsRow() bool {
	return duration.units[letters(r.Cell(r.pairs[0].columns[clock].index))] != 0
}

// takeUnits gives the present row's units to the columns whose names state none.
func (r *reader) takeUnits() error {
	for _, p := range r.pairs {
		for role, c := range p.columns {
			if c == nil || dimensions[role] == label || c.stated {
				continue
			}
			if err := c.setUnit(r.Cell(c.index), dimensions[role]); err != nil {
				return r.Errorf("%w", err)
			}
		}
	}
	return nil
}

// row adds the present row to its tracks.
func (r *reader) row() error {
	now, err := r.time(r.pairs[0].columns[clock])
	if err != nil {
		return err
	}
	tracks := r.rowTracks()
	if math.IsNaN(now) || tracks == nil {
		r.unplaced++
		return nil
	}
	if n := len(tracks[0].samples); n > 0 {
		if before := tracks[0].samples[n-1].time; now < before {
			return r.Errorf("time runs backwards, by %.6g s; if the file holds several drives, name the column that tells them apart with --columns pair=NAME", before-now)
		} else if now-before < tick {
			r.repeated += len(tracks)
			return nil
		}
	}
	if r.samples += len(tracks); r.samples > maxSamples {
		return r.Errorf("a recording may hold %d rows, each counted once for every pair in it; split the file", maxSamples)
	}

	for i, p := range r.pairs {
		var v [pairID]float64
		for role := leader; role < pairID; role++ {
			if v[role], err = r.value(role, p.columns[role]); err != nil {
				return err
			}
		}
		tracks[i].samples = append(tracks[i].samples, sample{
			time: now, leader: v[leader], follower: v[follower], gap: v[gap], id: v[leadID], setSpeed: v[setSpeed], timeGap: v[timeGap]})
	}
	return nil
}

// rowTracks returns the tracks that the present row belongs to, or nil if it does not say.
func (r *reader) rowTracks() []*track {
	id := ""
	if c := r.pairs[0].columns[pairID]; c != nil {
		if id = r.Cell(c.index); id == "" {
			return nil
		}
	}
	tracks := r.tracks[id]
	if tracks == nil {
		for _, p := range r.pairs {
			t := &track{name: p.name}
			if id != "" {
				t.name = strings.TrimSpace("pair " + id + " " + p.name)
			}
			tracks = append(tracks, t)
		}
		r.tracks[id], r.ordered = tracks, append(r.ordered, tracks...)
	}
	return tracks
}

// time returns the present row's time, in s.
func (r *reader) time(c *column) (float64, error) {
	if cell := r.Cell(c.index); strings.Contains(cell, ":") {
		c.unit = "s"
		if seconds, ok := r.watch.read(cell); ok {
			return seconds, nil
		}
		return 0, r.Errorf("%s is %.40q; write a time as a number, or as in 2024-05-31 14:03:07.25", c.name, cell)
	}
	v, err := r.Number(c.index)
	const latest = 1e11 // s; as Unix time, the year 5138
	if r.samples == 0 && c.scale == 1 {
		for _, unit := range []string{"ms", "us", "ns"} {
			if v*c.scale > latest {
				c.unit, c.scale, r.unixUnit = unit, duration.units[unit], unit
			}
		}
	}
	if v *= c.scale; math.Abs(v) > latest {
		return 0, r.Errorf("%s is %.40s, which is out of range", c.name, r.Cell(c.index))
	}
	return v, err
}

// value returns a cell in SI, or NaN if there is none.
func (r *reader) value(role role, c *column) (float64, error) {
	const (
		topSpeed   = 70  // m/s, 252 km/h; past it, a column is likelier to be in km/h
		noise      = 0.5 // m/s; a sensor at rest may read this far below zero
		outOfRange = 1e6
	)
	if c == nil {
		return math.NaN(), nil
	}
	v, err := r.Number(c.index)
	if v *= c.scale; err != nil || math.IsNaN(v) {
		return v, err
	}
	fault := ""
	switch isSpeed := dimensions[role] == speed; {
	case role == leadID:
	case isSpeed && v > topSpeed && c.scale == 1 && !r.exact && v < 2*3.6*topSpeed:
		fault = fmt.Sprintf("which no car reaches in m/s; if it is km/h, pass --columns %q", roleNames[role]+"="+c.name+":km/h")
	case isSpeed && v > 2*topSpeed:
		fault = "which no car reaches"
	case isSpeed && v < -noise:
		fault = "but a car that reverses cannot be replayed"
	case isSpeed:
		v = max(0, v)
	case math.Abs(v) > outOfRange, role == timeGap && v <= 0:
		fault = "which is out of range"
	case role == gap && v < 0 && !r.exact:
		fault = "but a gap cannot be negative; leave the cell empty if it is unknown"
	case role == gap && v == 0 && !r.exact: // how loggers say that they saw nothing
		v = math.NaN()
	}
	if fault != "" {
		return 0, r.Errorf("%s is %.40s, %s", c.name, r.Cell(c.index), fault)
	}
	return v, nil
}
