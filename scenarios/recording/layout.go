package recording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/headway/headway/internal/series"
)

// A role is what a column means.
type role int

const (
	clock role = iota
	leader
	follower
	gap
	rangeRate // the leader's speed less the follower's
	second    // the speed of the car ahead of the leader
	secondGap // from the leader to that car
	leadID
	vehicleID // whose row it is, in a table of many cars' trajectories
	length    // of that car, where spacings run from front to front
	setSpeed
	timeGap
	pairID
	roleCount
)

var roles = [roleCount]series.Role{
	clock:     {Name: "time", Quantity: series.Time},
	leader:    {Name: "leader", Aliases: "speed lead lead_speed leader_speed", Quantity: series.Speed},
	follower:  {Name: "follower", Aliases: "ego_speed follower_speed", Quantity: series.Speed},
	gap:       {Name: "gap", Aliases: "spacing", Quantity: series.Gap},
	rangeRate: {Name: "range_rate", Aliases: "relative_speed", Quantity: series.Velocity},
	second:    {Name: "second", Aliases: "second_speed", Quantity: series.Speed},
	secondGap: {Name: "second_gap", Aliases: "second_spacing", Quantity: series.Gap},
	leadID:    {Name: "lead_id", Quantity: series.Number},
	vehicleID: {Name: "vehicle", Aliases: "vehicle_id", Quantity: series.Number},
	length:    {Name: "length", Quantity: series.Gap},
	setSpeed:  {Name: "set_speed", Quantity: series.Speed},
	timeGap:   {Name: "time_gap", Quantity: series.Period},
	pairID:    {Name: "pair", Aliases: "id", Quantity: series.Label},
}

// Columns says which columns to read, where their names do not. Its zero value
// leaves all to the names.
type Columns struct{ list string }

// UnmarshalText reads a list of ROLE=NAME or ROLE=NAME:UNIT, such as
// "time=t:ms,leader=v1:km/h,follower=v2:km/h,gap=d,pair=run". A NAME may also be
// a column's number, from 1.
func (c *Columns) UnmarshalText(text []byte) error {
	mapping, err := series.ParseMapping(string(text), roles[:])
	c.list = mapping.String()
	return err
}

// String returns the list that [Columns.UnmarshalText] reads.
func (c Columns) String() string { return c.list }

// chosen is the columns that the user has given to roles.
type chosen struct{ series.Mapping }

func (c chosen) name(r role) bool { return c.Names(roles[r].Name) }

// A layout says where one kind of file keeps each role.
type layout struct {
	// marks begin headings that every file of the layout has.
	marks string
	// guessed says that they do not tell it from all others, so its units are not known.
	guessed bool
	// stems lists each role's names. In a platoon, {i} stands for the number of a
	// car, {h} for that of the one ahead and {j} for that of the one behind.
	stems [roleCount]string
	// units hold where a column states none. Unless the layout is guessed, the others are SI.
	units [roleCount]string
	// quantities replace the roles' own.
	quantities [roleCount]*series.Quantity
}

const pairStems = "pairid pair tripid trip trajectoryid episode episodeid eventid runid"

func ngsim(clockStem, clockUnit string) layout {
	return layout{
		marks: "vehicleid vvel prece",
		stems: [roleCount]string{clock: clockStem, follower: "vvel", gap: "spaceheadway spacehdwy spacing",
			leadID: "preceding preceeding", vehicleID: "vehicleid", length: "vlength", pairID: "location"}, //nolint:misspell // as some releases spell it
		units: [roleCount]string{clock: clockUnit, follower: "ft/s", gap: "ft", length: "ft"},
	}
}

var platoonStems = [roleCount]string{clock: "time", leader: "speed{i}", follower: "speed{j}", gap: "ivs{i}", second: "speed{h}", secondGap: "ivs{h}"}

// layouts are tried in order.
var layouts = []layout{
	{marks: "speed ivs", stems: platoonStems}, // OpenACC and FHWA
	{marks: "speed", stems: platoonStems, guessed: true},
	ngsim("globaltime", "ms"),
	ngsim("frameid", "10Hz"),
	{ // highD. Cars on the upper carriageway drive against its x axis.
		marks:      "xvelocity precedingxvelocity",
		stems:      [roleCount]string{clock: "frame", leader: "precedingxvelocity", follower: "xvelocity", gap: "dhw", leadID: "precedingid", vehicleID: "id"},
		units:      [roleCount]string{clock: "25Hz"},
		quantities: [roleCount]*series.Quantity{leader: series.EitherWay, follower: series.EitherWay},
	},
	{ // ULTra-AV
		marks: "speedlv speedfav",
		stems: [roleCount]string{clock: "timeindex", leader: "speedlv", follower: "speedfav", gap: "spatialgap", pairID: "trajectoryid"},
	},
	{ // I-24 drives. SpaceGap lies ahead of the one car whose speed is known.
		marks: "spacegap distancegps",
		stems: [roleCount]string{clock: "time", leader: "velocity"},
		units: [roleCount]string{leader: "km/h"},
	},
	{marks: "cycsecs cycmps", stems: [roleCount]string{clock: "cycsecs", leader: "cycmps"}}, // drive cycles
	{guessed: true, stems: [roleCount]string{
		clock: series.TimeStems, leader: series.LeadSpeedStems, follower: series.EgoSpeedStems + " " + series.OwnSpeedStems,
		gap: series.GapStems, rangeRate: series.RangeRateStems,
		second: "secondspeed secondvelocity", secondGap: "secondgap secondspacing",
		leadID: "leadid leaderid precedingid", vehicleID: "vehicleid", pairID: pairStems,
	}},
	{guessed: true, stems: [roleCount]string{clock: series.TimeStems, leader: series.OwnSpeedStems, pairID: pairStems}},
}

// maxCars bounds the numbers of a platoon's cars.
const maxCars = 200

// A pair holds the columns of one leader and its follower; nil for those that the file lacks.
type pair struct {
	name    string
	columns [roleCount]*series.Column
}

// bind returns the first layout that fits a header, with its pairs.
func bind(header *series.Header, given chosen) (*layout, []pair) {
	for i := range layouts {
		if l := &layouts[i]; header.Has(l.marks) {
			if pairs := l.pairs(header.Fresh(), given); pairs != nil {
				return l, pairs
			}
		}
	}
	return nil, nil
}

// pairs returns those in a header. Of a platoon, that is each car that has a
// follower in the file, and the first in any case.
func (l *layout) pairs(header *series.Header, given chosen) (pairs []pair) {
	if !strings.Contains(l.stems[leader], "{i}") {
		if p, ok := l.find(header, given, 0); ok {
			return []pair{p}
		}
		return nil
	}
	if given.name(leader) || given.name(follower) || given.name(gap) { // they say which pair is meant
		return nil
	}
	for car := 1; car <= min(maxCars, header.Len()); car++ {
		if p, ok := l.find(header, given, car); ok && (p.columns[follower] != nil || pairs == nil) {
			p.name = fmt.Sprint("car ", car)
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// find returns the columns of a car's pair, and whether they make a drive.
func (l *layout) find(header *series.Header, given chosen, car int) (p pair, ok bool) {
	number := strings.NewReplacer("{h}", strconv.Itoa(car-1), "{i}", strconv.Itoa(car), "{j}", strconv.Itoa(car+1))
	wanted := roles
	for r := range wanted {
		w := &wanted[r]
		w.Stems, w.Quantity, w.Unit = number.Replace(l.stems[r]), cmp.Or(l.quantities[r], w.Quantity), l.units[r]
		if !l.guessed && w.Unit == "" {
			w.Unit = w.Quantity.SI()
		}
	}
	c := &p.columns
	copy(c[:], header.Find(wanted[:]))

	// Some columns serve only beside others. One that the user has named must serve.
	ok = true
	needs := func(r role, met bool) {
		if !met {
			c[r], ok = nil, ok && !given.name(r)
		}
	}
	needs(rangeRate, c[leader] == nil && c[follower] != nil && c[gap] != nil)
	needs(vehicleID, c[leadID] != nil && c[follower] != nil && (c[leader] == nil || !l.guessed || given.name(vehicleID)))
	needs(length, c[vehicleID] != nil)
	needs(secondGap, c[second] != nil)
	return p, ok && c[clock] != nil && cmp.Or(c[leader], c[rangeRate], c[vehicleID]) != nil
}
