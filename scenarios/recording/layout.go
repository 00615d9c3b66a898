package recording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A layout says where one kind of file keeps each role. Columns go by their
// stems: see [heading].
type layout struct {
	name string
	// marks are columns that tell the layout from others with the same names.
	marks []string
	// stems lists each role's names, the best first. In a platoon, {i} stands for
	// the number of a car and {j} for that of the next.
	stems [roles]string
	// speedUnit holds where a column states none. With it, times are in s and gaps in m.
	speedUnit string
	// exact values are a simulation's: nothing is repaired, and empty cells are an empty road.
	exact bool
}

const (
	timeStems     = "time t timestamp elapsed elapsedtime secondselapsed unixtime epoch datetime seconds secs"
	pairStems     = "pairid pair tripid trip episode episodeid eventid runid"
	soleCarStems  = "speed velocity v vel vehiclespeed gpsspeed"
	leaderStems   = "leaderspeed leadspeed leadervelocity leadvelocity leadvehiclespeed speedleader speedlead vleader vlead leadv leader lead"
	followerStems = "followerspeed egospeed followervelocity egovelocity speedfollower speedego vfollower vego egov follower ego"
	gapStems      = "gap spacing spacegap distancetolead leaddistance range"
)

// layouts are tried in order.
var layouts = []layout{
	{name: "Headway trace", marks: []string{"commandmps2", "guaranteed"}, speedUnit: "m/s", exact: true, stems: [roles]string{
		clock: "time", leader: "leadspeed", follower: "egospeed", gap: "gap", leadID: "leadid", setSpeed: "setspeed", timeGap: "timegap"}},
	{name: "NGSIM pairs", marks: []string{"pairid", "times", "spacingm", "followerspeedmps", "leaderspeedmps"}, speedUnit: "m/s", stems: [roles]string{
		clock: "time", leader: "leaderspeed", follower: "followerspeed", gap: "spacing", pairID: "pairid"}},
	{name: "OpenACC platoon", speedUnit: "m/s", stems: [roles]string{
		clock: "time", leader: "speed{i}", follower: "speed{j}", gap: "ivs{i}"}},
	// Its SpaceGap lies ahead of the one car whose speed is known.
	{name: "I-24 drive", marks: []string{"spacegap", "distancegps"}, speedUnit: "km/h", stems: [roles]string{
		clock: "time", leader: "velocity"}},
	{name: "drive cycle", speedUnit: "m/s", stems: [roles]string{
		clock: "cycsecs", leader: "cycmps"}},
	{stems: [roles]string{
		clock: timeStems, leader: leaderStems, follower: followerStems + " " + soleCarStems, gap: gapStems, leadID: "leadid leaderid", pairID: pairStems}},
	{stems: [roles]string{
		clock: timeStems, leader: soleCarStems, pairID: pairStems}},
}

// maxCars bounds the numbers of a platoon's cars.
const maxCars = 200

// A pair holds the columns of one leader and its follower; nil for those that the file lacks.
type pair struct {
	name    string
	columns [roles]*column
}

// A binding is a layout, found in a header.
type binding struct {
	*layout
	pairs    []pair
	unusable error // why a header of this layout cannot be used
}

// bind returns the first layout that fits the header, or nil.
func bind(names []string, mapping Columns) *binding {
	header := make([]heading, len(names))
	for i, name := range names {
		header[i] = newHeading(name)
	}
	lacks := func(stem string) bool {
		return !slices.ContainsFunc(header, func(h heading) bool { return h.stem == stem })
	}
	for i := range layouts {
		b := &binding{layout: &layouts[i]}
		switch {
		case slices.ContainsFunc(b.marks, lacks):
		case !strings.Contains(b.stems[leader], "{i}"):
			b.add(b.find(header, mapping, 0))
		case mapping.given[leader].name == "":
			b.addPlatoon(header, mapping)
		}
		if len(b.pairs) > 0 {
			return b
		}
	}
	return nil
}

func (b *binding) add(p pair) {
	if p.columns[clock] != nil && p.columns[leader] != nil {
		b.pairs = append(b.pairs, p)
	}
}

// addPlatoon adds each car that has a follower in the file, and the first in any case.
func (b *binding) addPlatoon(header []heading, mapping Columns) {
	if !slices.ContainsFunc(header, func(h heading) bool { return strings.HasPrefix(h.stem, "speed") }) {
		return
	}
	for car := 1; car <= min(maxCars, len(header)); car++ {
		p := b.find(header, mapping, car)
		if p.name = fmt.Sprint("car ", car); p.columns[follower] != nil || len(b.pairs) == 0 {
			b.add(p)
		}
	}
}

// find returns the columns of a car's pair, or none if one in the mapping is absent.
func (b *binding) find(header []heading, mapping Columns, car int) (p pair) {
	free := slices.Clone(header)
	take := func(r role, index int, unit string) {
		c := &column{index: index, name: header[index].name, scale: 1, stated: unit != ""}
		if d := dimensions[r]; d != label {
			b.unusable = cmp.Or(b.unusable, c.setUnit(cmp.Or(unit, b.defaultUnit(d)), d))
		}
		p.columns[r], free[index] = c, heading{}
		if slices.ContainsFunc(free, func(h heading) bool { return strings.EqualFold(h.name, c.name) }) {
			b.unusable = cmp.Or(b.unusable, fmt.Errorf("two columns are named %q", c.name))
		}
	}

	for r, given := range mapping.given {
		if given.name == "" {
			continue
		}
		index := slices.IndexFunc(header, func(h heading) bool { return strings.EqualFold(h.name, given.name) })
		if index < 0 {
			index = slices.IndexFunc(header, func(h heading) bool { return h.stem == letters(given.name) })
		}
		if index < 0 {
			return pair{}
		}
		take(role(r), index, cmp.Or(given.unit, header[index].statedUnit(dimensions[r])))
	}
	number := strings.NewReplacer("{i}", strconv.Itoa(car), "{j}", strconv.Itoa(car+1))
	for r := range roles {
		for stem := range strings.FieldsSeq(number.Replace(b.stems[r])) {
			for index := 0; index < len(free) && p.columns[r] == nil; index++ {
				if unit, ok := free[index].is(stem, dimensions[r]); ok {
					take(r, index, unit)
				}
			}
		}
	}
	return p
}

func (l *layout) defaultUnit(d *dimension) string {
	if l.speedUnit == "" || d == speed {
		return l.speedUnit
	}
	return d.si
}

// describe says how a file of no known layout was read.
func (p *pair) describe() string {
	var parts []string
	for r, c := range p.columns {
		if c == nil {
			continue
		}
		part := fmt.Sprintf("%s from %q", roleNames[r], c.name)
		if d := dimensions[r]; c.unit == "" && d != label {
			part += " (no unit stated; taken as " + d.si + ")"
		}
		parts = append(parts, part)
	}
	return "read " + strings.Join(parts, ", ")
}
