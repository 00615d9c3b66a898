package fmi

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
)

// A Unit relates a variable to SI: the SI value is Factor × its own + Offset.
// A Factor of 0 means that only the name is known, or not even that.
type Unit struct {
	Name           string
	Factor, Offset float64
	Dimension      Dimension
}

// A Dimension holds the exponents of a unit.
type Dimension struct {
	metres, seconds int
	others          bool // whether any other is not 0
}

type xmlUnit struct {
	Name string `xml:"name,attr"`
	Base *struct {
		Metres  int        `xml:"m,attr"`
		Seconds int        `xml:"s,attr"`
		Factor  float64    `xml:"factor,attr"`
		Offset  float64    `xml:"offset,attr"`
		Others  []xml.Attr `xml:",any,attr"`
	} `xml:"BaseUnit"`
}

// defineUnits returns the units that a description relates to SI, by name.
func defineUnits(all []xmlUnit) map[string]Unit {
	units := map[string]Unit{}
	for _, u := range all {
		if b := u.Base; b != nil {
			others := slices.ContainsFunc(b.Others, func(a xml.Attr) bool { return a.Value != "0" })
			units[u.Name] = Unit{u.Name, cmp.Or(b.Factor, 1), b.Offset, Dimension{b.Metres, b.Seconds, others}}
		}
	}
	return units
}

var (
	metres  = map[string]float64{"m": 1, "mm": 1e-3, "cm": 1e-2, "km": 1e3, "ft": 0.3048, "mi": 1609.344}
	seconds = map[string]float64{"s": 1, "sec": 1, "ms": 1e-3, "min": 60, "h": 3600, "hr": 3600}
	// spellings turns the usual ways to write a unit into one, which is LENGTH/TIME or LENGTH/TIME2.
	spellings = strings.NewReplacer(" ", "", "^", "", "(", "", ")", "", "²", "2", "/s/s", "/s2", ".s-1", "/s", ".s-2", "/s2",
		"mps", "m/s", "kph", "km/h", "kmh", "km/h", "kmph", "km/h", "mph", "mi/h")
	quotient = regexp.MustCompile(`^([a-z]+)/([a-z]+)(2?)$`)
)

// ParseUnit knows the units of time, length, speed and acceleration by their names.
func ParseUnit(name string) Unit {
	u, plain := Unit{Name: name}, spellings.Replace(strings.ToLower(name))
	switch parts := quotient.FindStringSubmatch(plain); {
	case plain == "1" || plain == "-":
		u.Factor = 1
	case plain == "g":
		u.Factor, u.Dimension = 9.80665, Dimension{metres: 1, seconds: -2}
	case seconds[plain] != 0:
		u.Factor, u.Dimension = seconds[plain], Dimension{seconds: 1}
	case metres[plain] != 0:
		u.Factor, u.Dimension = metres[plain], Dimension{metres: 1}
	case parts == nil || seconds[parts[2]] == 0:
	case parts[3] == "":
		u.Factor, u.Dimension = metres[parts[1]]/seconds[parts[2]], Dimension{metres: 1, seconds: -1}
	default:
		u.Factor, u.Dimension = metres[parts[1]]/seconds[parts[2]]/seconds[parts[2]], Dimension{metres: 1, seconds: -2}
	}
	return u
}
