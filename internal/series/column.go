package series

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// A Column is a role's place in a file.
type Column struct {
	Name string // its heading

	index     int
	role      string
	quantity  *Quantity
	ambiguous bool    // another column has the same heading
	unit      string  // empty if neither the file, the mapping nor the role gives one
	stated    bool    // by the heading or the mapping
	scale     float64 // to SI

	value    float64
	possible int     // cells so far with a value
	highest  float64 // of those values
	faults   faults
	inKmh    error // the first speed that would be possible in km/h
}

// faults counts the cells or rows that were left out, and keeps the first.
type faults struct {
	count int
	line  int
	first string
}

func (f *faults) add(line int, cause func() string) {
	if f.count++; f.count == 1 {
		f.line, f.first = line, cause()
	}
}

func (f *faults) note(what string) string {
	return fmt.Sprintf("%s: %d (line %d: %s)", what, f.count, f.line, f.first)
}

// Value returns the cell of the present row in SI. It is NaN if the cell is empty
// or impossible, or if the column is nil.
func (c *Column) Value() float64 {
	if c == nil {
		return math.NaN()
	}
	return c.value
}

// Empty says whether no row so far had a value in the column, which may be nil.
func (c *Column) Empty() bool { return c != nil && c.possible == 0 }

// setUnit states the column's unit, unless that is empty.
func (c *Column) setUnit(unit string) error {
	if unit == "" {
		return nil
	}
	c.unit, c.scale = unit, c.quantity.size(unit)
	if c.scale != 0 {
		return nil
	}
	if !utf8.ValidString(unit) {
		return fmt.Errorf("the unit of column %q is not in UTF-8; save the file as \"CSV UTF-8\"", c.Name)
	}
	return fmt.Errorf("column %q has the unit %.20q; expected %s", c.Name, unit, c.quantity.units())
}

// flag returns the option that gives the column a unit.
func (c *Column) flag(unit string) string {
	name := c.Name
	if strings.Contains(name, ",") || name == fmt.Sprint("column ", c.index+1) {
		name = fmt.Sprint(c.index + 1)
	}
	return fmt.Sprintf("--columns %q", c.role+"="+name+":"+unit)
}

// Describe says which columns were read, and which units were guessed. It passes over nil.
func Describe(columns []*Column) string {
	var parts []string
	for _, c := range columns {
		if c == nil {
			continue
		}
		part := fmt.Sprintf("%s from %q", c.role, c.Name)
		if si := c.quantity.SI(); c.unit == "" && si != "" {
			part += " (no unit stated; taken as " + si + ")"
		}
		parts = append(parts, part)
	}
	return "read " + strings.Join(parts, ", ")
}
