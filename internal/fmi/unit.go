package fmi

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/headway/headway/internal/unit"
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
	unit.Dimension
	others bool // whether that of any other base unit is not 0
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
			units[u.Name] = Unit{u.Name, cmp.Or(b.Factor, 1), b.Offset, Dimension{unit.Dimension{Metres: b.Metres, Seconds: b.Seconds}, others}}
		}
	}
	return units
}

// brackets may group a unit's parts, as in "m/(s^2)".
var brackets = strings.NewReplacer(" ", "", "(", "", ")", "")

// ParseUnit knows a unit by its name alone.
func ParseUnit(name string) Unit {
	if name == "1" || name == "-" {
		return Unit{Name: name, Factor: 1}
	}
	if u, ok := unit.Parse(brackets.Replace(name)); ok {
		return Unit{Name: name, Factor: u.ToSI(1), Dimension: Dimension{Dimension: u.Dimension}}
	}
	return Unit{Name: name}
}
