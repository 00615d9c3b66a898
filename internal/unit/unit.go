// Package unit holds the units that Headway reads, wherever they are written: in a
// scenario, a column's heading, a flag or an FMU.
package unit

import (
	"strings"
	"sync"

	"github.com/headway/headway/internal/spelling"
)

// A Dimension holds the exponents of metres and seconds.
type Dimension struct{ Metres, Seconds int }

// The dimensions that have units.
var (
	Share        = Dimension{}
	Time         = Dimension{0, 1}
	Length       = Dimension{1, 0}
	Speed        = Dimension{1, -1}
	Acceleration = Dimension{1, -2}
	Jerk         = Dimension{1, -3}
)

// A Unit is worth times/per of the SI unit of its dimension. To divide keeps 90 km/h exact.
type Unit struct {
	Dimension
	// Symbol is its usual spelling.
	Symbol     string
	times, per float64
}

// One is the unit of a bare number.
var One = Unit{times: 1, per: 1}

// ToSI converts a number of the unit.
func (u Unit) ToSI(number float64) float64 { return number * u.times / u.per }

// The spellings of the units that others are made of.
const (
	second    = "s sec secs second seconds"
	hour      = "h hr hour hours"
	metre     = "m meter meters metre metres"
	kilometre = "km kilometer kilometers kilometre kilometres"
	foot      = "ft foot feet"
	mile      = "mi mile miles"
)

// A definition gives a unit's spellings: the names, and each quotient of one above and one below.
type definition struct {
	Unit
	names, above, below string
}

// definitions lists each dimension's SI unit first.
var definitions = []definition{
	{Unit: Unit{Share, "%", 1, 100}, names: "%"},

	{Unit: Unit{Time, "s", 1, 1}, names: second},
	{Unit: Unit{Time, "ms", 1, 1e3}, names: "ms msec millis milliseconds"},
	{Unit: Unit{Time, "us", 1, 1e6}, names: "us µs μs usec micros microseconds"},
	{Unit: Unit{Time, "ns", 1, 1e9}, names: "ns nsec nanos nanoseconds"},
	{Unit: Unit{Time, "min", 60, 1}, names: "min minute minutes"},
	{Unit: Unit{Time, "h", 3600, 1}, names: hour},
	{Unit: Unit{Time, "days", 86400, 1}, names: "day days"},

	{Unit: Unit{Length, "m", 1, 1}, names: metre},
	{Unit: Unit{Length, "cm", 1, 100}, names: "cm"},
	{Unit: Unit{Length, "mm", 1, 1000}, names: "mm"},
	{Unit: Unit{Length, "km", 1000, 1}, names: kilometre},
	{Unit: Unit{Length, "ft", 0.3048, 1}, names: foot},
	{Unit: Unit{Length, "mi", 1609.344, 1}, names: mile},

	{Unit: Unit{Speed, "m/s", 1, 1}, above: metre, below: second},
	{Unit: Unit{Speed, "km/h", 1, 3.6}, above: kilometre, below: hour, names: "kph kmh"},
	{Unit: Unit{Speed, "mph", 0.44704, 1}, above: mile, below: hour, names: "mph"},
	{Unit: Unit{Speed, "ft/s", 0.3048, 1}, above: foot, below: second, names: "fps"},
	{Unit: Unit{Speed, "cm/s", 1, 100}, above: "cm", below: second},
	{Unit: Unit{Speed, "mm/s", 1, 1000}, above: "mm", below: second},

	{Unit: Unit{Acceleration, "m/s²", 1, 1}, above: metre, below: second},
	{Unit: Unit{Acceleration, "g", 9.80665, 1}, names: "g"},
	{Unit: Unit{Acceleration, "ft/s²", 0.3048, 1}, above: foot, below: second, names: "fps2"},
	{Unit: Unit{Acceleration, "cm/s²", 1, 100}, above: "cm", below: second},
	{Unit: Unit{Acceleration, "mm/s²", 1, 1000}, above: "mm", below: second},

	{Unit: Unit{Jerk, "m/s³", 1, 1}, above: "m", below: "s"},
}

func (d *definition) spellings() []string {
	order := -d.Seconds
	endings := map[int][]string{1: {""}, 2: {"2", "/s", "squared"}, 3: {"3"}}[order]
	names := strings.Fields(d.names)
	for a := range strings.FieldsSeq(d.above) {
		for b := range strings.FieldsSeq(d.below) {
			names = append(names, a+"."+b+"-"+string(rune('0'+order))) // as Modelica writes it
			for _, end := range endings {
				names = append(names, a+"/"+b+end, a+"p"+b+end, a+"per"+b+end)
			}
		}
	}
	return names
}

var powers = strings.NewReplacer("^", "", "²", "2", "³", "3")

var bySpelling = sync.OnceValue(func() map[string]Unit {
	units := map[string]Unit{}
	for _, d := range definitions {
		for _, name := range d.spellings() {
			units[name] = d.Unit
		}
	}
	return units
})

// Parse returns the unit of a name such as "km/h" or "m/s^2", in any letter case.
func Parse(name string) (Unit, bool) {
	u, ok := bySpelling()[powers.Replace(strings.ToLower(name))]
	return u, ok
}

type looseKey struct {
	Dimension
	letters string
}

var byLetters = sync.OnceValue(func() map[looseKey]Unit {
	units := map[looseKey]Unit{}
	for name, u := range bySpelling() {
		units[looseKey{u.Dimension, spelling.Letters(name)}] = u
	}
	return units
})

// Find is [Parse] for a name that may have lost its punctuation, as in the heading
// "speed_m_s". Only the dimension can then tell m/s from ms.
func (d Dimension) Find(name string) (Unit, bool) {
	if u, ok := Parse(name); ok && (u.Dimension == d || strings.Contains(name, "/")) {
		return u, u.Dimension == d
	}
	u, ok := byLetters()[looseKey{d, spelling.Letters(name)}]
	return u, ok
}

// Symbols returns those of the dimension's units, the SI unit's first.
func (d Dimension) Symbols() (symbols []string) {
	for _, u := range definitions {
		if u.Dimension == d {
			symbols = append(symbols, u.Symbol)
		}
	}
	return symbols
}
