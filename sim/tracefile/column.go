package tracefile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A column says how one value of a row is written and read.
type column struct {
	name string
	// write appends the cell, or nothing for a row that has no such value.
	write func(b []byte, r *row) []byte
	// open, if set, is called for a cell that holds a value, before any is read. It
	// gives the row the part that the column belongs to.
	open func(r *row)
	read func(c cell, r *row)
}

// passive returns a column whose value alone gives a row no part.
func (c column) passive() column {
	c.open = nil
	return c
}

// A part is something that a row may have, such as a lead.
type part[T any] struct {
	in   func(*row) *T // nil if the row has none
	open func(*row)
}

func where[T any](has bool, v *T) *T {
	if has {
		return v
	}
	return nil
}

// element returns the part that is item i of a list in another part.
func element[T, V any](p part[T], i int, list func(*T) *[]V) part[V] {
	return part[V]{
		in: func(r *row) *V {
			if v := p.in(r); v != nil && i < len(*list(v)) {
				return &(*list(v))[i]
			}
			return nil
		},
		open: func(r *row) {
			if p.open != nil {
				p.open(r)
			}
			if items := list(p.in(r)); i >= len(*items) {
				*items = append(*items, make([]V, i+1-len(*items))...)
			}
		},
	}
}

// field returns the column of one field of a part.
func field[T, V any](p part[T], name string, of func(*T) *V, write func([]byte, V) []byte, read func(cell) V) column {
	return column{
		name: name, open: p.open,
		write: func(b []byte, r *row) []byte {
			if v := p.in(r); v != nil {
				return write(b, *of(v))
			}
			return b
		},
		read: func(c cell, r *row) {
			if v := p.in(r); v != nil {
				*of(v) = read(c)
			}
		},
	}
}

func appendNumber(b []byte, v float64) []byte { return strconv.AppendFloat(b, v, 'g', -1, 64) }

func (p part[T]) number(name string, of func(*T) *float64) column {
	return p.within(name, -maxValue, maxValue, of)
}

func (p part[T]) within(name string, low, high float64, of func(*T) *float64) column {
	rule := fmt.Sprintf("be a number from %g to %g", low, high)
	return field(p, name, of, appendNumber, func(c cell) float64 {
		v := c.number()
		c.check(low <= v && v <= high, rule)
		return v
	})
}

// setting returns a column of the driver's, which may be empty or infinite, but not negative.
func setting(name string, of func(*row) *float64) column {
	return field(whole, name, of, appendNumber, func(c cell) float64 {
		v := c.number()
		c.check(!(v < 0), "not be negative")
		return v
	})
}

// anyNumber returns a column that may be empty, which reads as NaN, or not finite.
func anyNumber(name string, of func(*row) *float64) column {
	return field(whole, name, of, appendNumber, cell.number)
}

func (p part[T]) integer(name string, of func(*T) *int) column {
	write := func(b []byte, v int) []byte { return strconv.AppendInt(b, int64(v), 10) }
	return field(p, name, of, write, func(c cell) int {
		v := c.number()
		c.check(v == math.Trunc(v) && math.Abs(v) <= maxValue, "be a whole number")
		return int(v)
	})
}

func (p part[T]) flag(name string, of func(*T) *bool) column {
	write := func(b []byte, v bool) []byte {
		if v {
			return append(b, '1')
		}
		return append(b, '0')
	}
	return field(p, name, of, write, func(c cell) bool {
		v := c.number()
		c.check(v == 0 || v == 1, "be 1 or 0")
		return v == 1
	})
}

// word returns a column of names, which an error describes as allowed.
func word[T, V any](p part[T], name string, of func(*T) *V, text func(V) string, parse func(string) (V, bool), allowed string) column {
	rule := "be " + allowed
	return field(p, name, of, func(b []byte, v V) []byte { return append(b, text(v)...) }, func(c cell) V {
		v, ok := parse(strings.ToLower(c.Cell(c.place)))
		c.check(ok, rule)
		return v
	})
}

// A cell is one of a reader's present row.
type cell struct {
	*reader
	place int
}

// number returns NaN for an empty cell.
func (c cell) number() float64 {
	v, err := c.Number(c.place)
	if c.fault == nil {
		c.fault = err
	}
	return v
}

func (c cell) check(ok bool, must string) {
	if !ok && c.fault == nil {
		c.fault = c.Errorf("%s is %.40q, but must %s", c.Header[c.place], c.Cell(c.place), must)
	}
}
