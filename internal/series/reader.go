package series

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/headway/headway/internal/table"
)

// A Reader steps through the rows of a log. After [Reader.Next], each column has its [Column.Value].
type Reader struct {
	rows    *table.Reader
	file    string
	columns []*Column
	clock   clock
	count   int // of rows
	broken  faults
	err     error
}

// NewReader starts after the first line in which bind finds the columns to read.
// For any other line bind returns none. Among the columns, which may be nil or
// repeated, is one of [Time]. If no line fits, the error holds a [table.HeaderError].
// The file's name is for errors.
func NewReader(file string, source io.Reader, mapping Mapping, bind func(*Header) []*Column) (*Reader, error) {
	r := &Reader{file: file}
	isHeader := func(names []string) bool {
		r.columns = nil
		for _, c := range bind(newHeader(names, mapping)) {
			if c != nil && !slices.Contains(r.columns, c) {
				r.columns = append(r.columns, c)
			}
		}
		return r.columns != nil
	}
	var err error
	if mapping.numbered() {
		r.rows, err = table.NewReaderAtRow(file, source, func(names, cells []string) bool { return mapping.isData(names, cells) && isHeader(names) })
	} else {
		r.rows, err = table.NewReader(file, source, isHeader)
	}
	if likeliest, ok := errors.AsType[*table.HeaderError](err); ok {
		return nil, mapping.explain(likeliest)
	} else if err != nil {
		return nil, err
	}

	for _, c := range r.columns {
		if err := r.setUnit(c, c.unit); err != nil {
			return nil, err
		} else if c.ambiguous {
			return nil, r.Errorf("two columns are named %q; choose one by its number, as in --columns %s=%d", c.Name, c.role, c.index+1)
		} else if c.quantity == Time {
			r.clock.Column = c
		}
	}
	r.rows.OnBrokenRow = func(cause string) { r.broken.add(r.rows.Line(), func() string { return cause }) }
	return r, nil
}

// Stop is [table.Reader.Stop].
func (r *Reader) Stop() { r.rows.Stop() }

// Next moves to the next row. After the last, or a fault, it returns false: then call [Reader.Finish].
func (r *Reader) Next() bool {
	for r.err == nil && r.rows.Next() {
		if r.count++; r.clock.possible == 0 && slices.ContainsFunc(r.columns, r.holdsUnit) {
			r.takeUnits()
			continue
		}
		before := r.clock.value
		for _, c := range r.columns {
			if c.quantity != Label {
				c.value = r.read(c)
			}
		}
		if rise := r.clock.value - before; rise > 0 && r.clock.possible > 1 && len(r.clock.rises) < 1000 {
			r.clock.rises = append(r.clock.rises, rise)
		}
		const giveUpAfter = 1000 // rows; a long file in a format that is not known is refused at once
		return r.err == nil && (r.clock.possible > 0 || r.clock.faults.count < giveUpAfter)
	}
	return false
}

func (r *Reader) holdsUnit(c *Column) bool { return c.quantity.size(r.Cell(c)) != 0 }

// takeUnits gives the units in a row under the header to the columns whose headings state none.
func (r *Reader) takeUnits() {
	for _, c := range r.columns {
		if c.quantity.dimension != nil && !c.stated {
			r.err = cmp.Or(r.err, r.setUnit(c, r.Cell(c)))
		}
	}
}

// setUnit states a column's unit. In its place a clock may have a format or a zone, such as
// "hh:mm:ss" or "UTC", which is a fault only once a time is a bare number.
func (r *Reader) setUnit(c *Column, unit string) error {
	err := c.setUnit(unit)
	if err != nil && c.quantity == Time {
		r.clock.noUnit = r.Errorf("%w; to give one, pass %s", err, c.flag("s"))
	} else if err != nil {
		return r.Errorf("%w; to give one, pass %s", err, c.flag("UNIT"))
	}
	return nil
}

// read returns a column's cell in SI, or NaN.
func (r *Reader) read(c *Column) float64 {
	if c.quantity == Time && strings.Contains(r.Cell(c), ":") {
		seconds, ok := r.clock.parse(r.Cell(c))
		if !ok {
			return r.reject(c, "but a time is written as a number, or as in 2024-05-31 14:03:07.25")
		}
		c.possible++
		return seconds
	}
	v, err := r.rows.Number(c.index)
	if err != nil { // perhaps a number and its unit, as MATLAB writes a duration
		cell := r.Cell(c)
		if i := strings.IndexFunc(cell, unicode.IsLetter); i > 0 && c.quantity.size(cell[i:]) != 0 {
			v, err = r.rows.NumberIn(c.index, strings.TrimSpace(cell[:i]))
			v *= c.quantity.size(cell[i:]) / c.scale
			c.unit = cmp.Or(c.unit, cell[i:])
		}
	}
	switch {
	case err != nil && errors.Is(err, table.ErrNotANumber):
		return r.reject(c, "which is not a number")
	case err != nil:
		r.err = err
		return math.NaN()
	case math.IsNaN(v):
		return v
	case c.scale == 0:
		r.err = r.clock.noUnit
		return math.NaN()
	case c.possible == 0 && c.quantity == Time:
		r.clock.detectUnixTime(v)
	}
	v, fault := c.quantity.admit(v * c.scale)
	if fault == "" {
		if c.possible++; v > c.highest {
			c.highest = v
		}
		return v
	}
	if fault == tooFast && c.inKmh == nil && c.scale == 1 && v < 2*3.6*topSpeed {
		c.inKmh = r.Errorf("%s is %.40s, %s in m/s; if it is km/h, pass %s", c.Name, r.Cell(c), tooFast, c.flag("km/h"))
	}
	return r.reject(c, fault)
}

func (r *Reader) reject(c *Column, fault string) float64 {
	c.faults.add(r.rows.Line(), func() string { return fmt.Sprintf("%s is %.40q, %s", c.Name, r.Cell(c), fault) })
	return math.NaN()
}

// Finish returns notes on what was assumed or left out, or else why the values read cannot be used.
func (r *Reader) Finish() (notes []string, _ error) {
	if err := errors.Join(r.err, r.rows.Err()); err != nil {
		return nil, err
	}
	if f := &r.broken; f.count >= r.count && f.count > 0 {
		return nil, fmt.Errorf("%s:%d: %s", r.file, f.line, f.first)
	} else if f.count > 0 {
		notes = append(notes, f.note("broken rows, left out"))
	}
	for _, c := range r.columns {
		// Speeds that climb through the limit are in another unit. A glitch leaps past it.
		const nearTheLimit = topSpeed - 10
		switch f, mostly := &c.faults, c.faults.count > c.possible; {
		case c.inKmh != nil && (mostly || c.highest >= nearTheLimit):
			return nil, c.inKmh
		case mostly:
			return nil, fmt.Errorf("%s:%d: %s; %d of that column's %d cells cannot be used", r.file, f.line, f.first, f.count, f.count+c.possible)
		case f.count > 0:
			notes = append(notes, f.note("impossible cells, taken as missing"))
		}
	}
	if err := r.clock.checkRate(); err != nil {
		return nil, fmt.Errorf("%s: %w", r.file, err)
	}
	if r.clock.unixUnit != "" {
		notes = append(notes, "took the time as Unix time in "+r.clock.unixUnit)
	}
	return notes, nil
}

// Cell returns the text of a column in the present row.
func (r *Reader) Cell(c *Column) string { return r.rows.Cell(c.index) }

// Errorf returns an error at the present line.
func (r *Reader) Errorf(format string, args ...any) error { return r.rows.Errorf(format, args...) }
