package recording

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A role is what a column means.
type role int

const (
	clock role = iota
	leader
	follower
	gap
	leadID
	setSpeed
	timeGap
	pairID
	roles // their number
)

// roleNames are the keys of a column mapping.
var roleNames = [roles]string{"time", "leader", "follower", "gap", "lead_id", "set_speed", "time_gap", "pair"}

// A dimension lists the size of each unit in SI, by the letters of its name.
type dimension struct {
	si    string
	hint  string
	units map[string]float64
}

var (
	duration = &dimension{"s", "s, ms, us, ns or min", map[string]float64{
		"s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e-3, "msec": 1e-3, "milliseconds": 1e-3,
		"us": 1e-6, "µs": 1e-6, "ns": 1e-9, "min": 60, "minutes": 60,
	}}
	speed = &dimension{"m/s", "m/s, km/h, mph or ft/s", map[string]float64{
		"mps": 1, "ms": 1, "ms1": 1, "msec": 1, "kmh": 1 / 3.6, "kph": 1 / 3.6, "kmph": 1 / 3.6, "kmhr": 1 / 3.6,
		"mph": 0.44704, "fts": 0.3048, "fps": 0.3048, "ftps": 0.3048,
	}}
	length = &dimension{"m", "m, cm or ft", map[string]float64{
		"m": 1, "metres": 1, "meters": 1, "cm": 0.01, "ft": 0.3048, "feet": 0.3048,
	}}
	label = &dimension{hint: "none"}

	dimensions = [roles]*dimension{duration, speed, speed, length, label, speed, duration, label}
)

// letters reduces a name to what matters of it: lower-case letters and digits.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// A column is a role's place in a file.
type column struct {
	index  int
	name   string
	unit   string  // empty if neither the file, the mapping nor the layout gives one
	stated bool    // by the column's name or the mapping
	scale  float64 // to SI
}

// setUnit states the column's unit, unless that is empty.
func (c *column) setUnit(unit string, d *dimension) error {
	if unit == "" {
		return nil
	}
	scale, ok := d.units[letters(unit)]
	if !ok {
		return fmt.Errorf("column %q has the unit %.20q; expected %s", c.name, unit, d.hint)
	}
	c.unit, c.scale = unit, scale
	return nil
}

// A heading is a column's name, taken apart: "Lead speed (km/h)" has the stem
// "leadspeed" and the unit "km/h".
type heading struct{ name, stem, unit string }

func newHeading(name string) heading {
	stem, unit := name, ""
	if i := strings.IndexAny(name, "(["); i > 0 {
		stem, unit = name[:i], strings.Trim(name[i:], "()[] ")
	}
	return heading{name, letters(stem), unit}
}

// is says whether the heading is the stem, alone or with a unit such as in "speed_kmh".
func (h heading) is(stem string, d *dimension) (unit string, ok bool) {
	rest, ok := strings.CutPrefix(h.stem, stem)
	if !ok || rest == "" {
		return h.unit, ok
	}
	rest = strings.TrimPrefix(rest, "in")
	// Else "t" and "s" would claim "ts", and "v" and "ms" "vms".
	return rest, d.units[rest] != 0 && (len(stem) > 1 || !unicode.IsLetter(rune(h.name[1])))
}

// statedUnit returns the unit in brackets or, failing that, in the name's last words.
func (h heading) statedUnit(d *dimension) string {
	if h.unit != "" {
		return h.unit
	}
	for i, r := range h.name {
		if rest := h.name[i:]; strings.ContainsRune("_ .-", r) && d.units[letters(rest)] != 0 {
			return rest[1:]
		}
	}
	return ""
}

// Columns says which columns to read, where their names do not. Its zero value
// leaves all to the names.
type Columns struct {
	given [roles]struct{ name, unit string }
}

// advice says what a header must hold.
func (c *Columns) advice() string {
	text := "a recording needs a time and a leader's speed, which --columns time=NAME,leader=NAME:UNIT can name"
	var names []string
	for _, given := range c.given {
		if given.name != "" {
			names = append(names, strconv.Quote(given.name))
		}
	}
	if names != nil {
		return fmt.Sprintf("--columns asks for %s, and %s", strings.Join(names, ", "), text)
	}
	return text
}

// UnmarshalText reads a list of ROLE=NAME or ROLE=NAME:UNIT, such as
// "time=t:ms,leader=v1:km/h,follower=v2:km/h,gap=d,pair=run".
func (c *Columns) UnmarshalText(text []byte) error {
	keys := map[string]role{"speed": leader, "lead": leader, "leadspeed": leader, "leaderspeed": leader,
		"egospeed": follower, "followerspeed": follower, "spacing": gap, "id": pairID}
	for r, name := range roleNames {
		keys[letters(name)] = role(r)
	}
	*c = Columns{}
	for item := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' }) {
		key, name, _ := strings.Cut(item, "=")
		r, ok := keys[letters(key)]
		if !ok || strings.TrimSpace(name) == "" {
			return fmt.Errorf("%q is not ROLE=NAME or ROLE=NAME:UNIT, with a role among %s", item, strings.Join(roleNames[:], ", "))
		}
		if c.given[r].name != "" {
			return fmt.Errorf("the role %s is given twice", roleNames[r])
		}
		name, unit, _ := strings.Cut(name, ":")
		c.given[r].name, c.given[r].unit = strings.TrimSpace(name), strings.TrimSpace(unit)
		if err := (&column{name: name}).setUnit(c.given[r].unit, dimensions[r]); err != nil {
			return err
		}
	}
	return nil
}
