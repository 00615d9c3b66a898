package series

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/headway/headway/internal/spelling"
)

// A heading is a column's name, taken apart: "Lead speed (km/h)" has the stem
// "leadspeed" and the unit "km/h". The unit is in the last brackets, and any others
// hold a remark: "Speed (lead) [km/h]" goes by "speed" and by "speedlead".
type heading struct{ name, stem, remark, unit string }

func newHeading(name string) heading {
	i := strings.IndexAny(name, "([")
	if i <= 0 {
		return heading{name: name, stem: spelling.Letters(name)}
	}
	remark := remarks.FindString(name[i:])
	unit := strings.TrimPrefix(strings.Trim(name[i+len(remark):], "()[] "), "in ")
	return heading{name, spelling.Letters(name[:i]), spelling.Letters(remark), unit}
}

// remarks matches up to the last opening bracket that follows a closing one.
var remarks = regexp.MustCompile(`^.*[)\]][^()[\]]*[([]`)

// is says whether the heading is the stem, alone or with a unit such as in "speed_kmh".
func (h heading) is(stem string, q *Quantity) (unit string, ok bool) {
	rest, ok := strings.CutPrefix(h.stem, stem)
	switch {
	case !ok:
		return h.unit, h.stem+h.remark == stem
	case rest == "" && q.size(stem) != 0:
		return cmp.Or(h.unit, stem), true
	case rest == "":
		return h.unit, true
	}
	rest = strings.TrimPrefix(rest, "in")
	// Else "t" and "s" would claim "ts", and "v" and "ms" "vms".
	return rest, q.size(rest) != 0 && (len(stem) > 1 || !unicode.IsLetter(rune(h.name[1])))
}

// statedUnit returns the unit in brackets or, failing that, at the end of the name.
func (h heading) statedUnit(role Role) string {
	q := role.Quantity
	if h.unit != "" || q.dimension == nil {
		return h.unit
	}
	if len(h.stem) > 1 && q.size(h.name) != 0 { // one letter is likelier a symbol, as g is for a gap
		return h.name
	}
	for stem := range strings.FieldsSeq(role.Stems + " " + OwnSpeedStems) {
		if unit, ok := h.is(stem, q); ok {
			return unit
		}
	}
	for _, end := range wordEnd.FindAllStringIndex(h.name, -1) {
		before, rest := h.name[:end[0]+1], strings.TrimLeft(h.name[end[0]+1:], "_ ./-")
		if q.size(rest) != 0 && !strings.HasSuffix(strings.ToLower(before), "of") { // a time of day is not in days
			return rest
		}
	}
	return ""
}

// wordEnd matches from the last letter of a word, as in "v1/kmh" or "FrontKmh".
var wordEnd = regexp.MustCompile(`[^_ ./-][_ ./-]|[a-z0-9][A-Z]`)

// A Header is a line that may name a log's columns.
type Header struct {
	headings []heading
	mapping  Mapping
	columns  map[columnKey]*Column // so that one which is found twice is read once
}

type columnKey struct {
	index    int
	quantity *Quantity
	unit     string
}

func newHeader(names []string, mapping Mapping) *Header {
	h := &Header{headings: make([]heading, len(names)), mapping: mapping, columns: map[columnKey]*Column{}}
	for i, name := range names {
		h.headings[i] = newHeading(name)
	}
	return h
}

// Fresh returns the header as it was before any column was found in it, to try other roles on.
func (h *Header) Fresh() *Header { return &Header{h.headings, h.mapping, map[columnKey]*Column{}} }

// Len returns the number of columns.
func (h *Header) Len() int { return len(h.headings) }

// Has says whether each of the stems, parted by spaces, begins some heading.
func (h *Header) Has(stems string) bool {
	for stem := range strings.FieldsSeq(stems) {
		if !slices.ContainsFunc(h.headings, func(h heading) bool { return strings.HasPrefix(h.stem, stem) }) {
			return false
		}
	}
	return true
}

// Find returns each role's column, or nil for one that has none. If a column of
// the mapping is absent, no role has one.
func (h *Header) Find(roles []Role) []*Column {
	found, free := make([]*Column, len(roles)), slices.Clone(h.headings)
	for _, c := range h.mapping.choices {
		r, index := slices.IndexFunc(roles, func(r Role) bool { return r.Name == c.role.Name }), h.locate(c)
		if r < 0 || index < 0 {
			return make([]*Column, len(roles))
		}
		found[r] = h.column(roles[r], index, cmp.Or(c.unit, h.headings[index].statedUnit(roles[r])))
		if _, numbered := c.index(); numbered {
			found[r].ambiguous = false
		}
		free[index] = heading{}
	}
	for r, role := range roles {
		for stem := range strings.FieldsSeq(role.Stems) {
			for index := 0; index < len(free) && found[r] == nil; index++ {
				if unit, ok := free[index].is(stem, role.Quantity); ok {
					found[r], free[index] = h.column(role, index, unit), heading{}
				}
			}
		}
	}
	return found
}

// locate returns the place of a column that the user has chosen, or −1.
func (h *Header) locate(c choice) int {
	if i := slices.IndexFunc(h.headings, func(h heading) bool { return strings.EqualFold(h.name, c.column) }); i >= 0 {
		return i
	}
	if i, ok := c.index(); ok && h.mapping.numbered() && i < len(h.headings) {
		return i
	}
	stem := spelling.Letters(c.column)
	return slices.IndexFunc(h.headings, func(h heading) bool { return h.stem == stem && stem != "" })
}

func (h *Header) column(role Role, index int, stated string) *Column {
	key := columnKey{index, role.Quantity, cmp.Or(stated, role.Unit)}
	if c := h.columns[key]; c != nil {
		return c
	}
	c := &Column{Name: h.headings[index].name, index: index, role: role.Name, quantity: role.Quantity, scale: 1, stated: stated != ""}
	if role.Quantity.dimension != nil {
		c.unit = key.unit
	}
	for i, other := range h.headings {
		c.ambiguous = c.ambiguous || i != index && strings.EqualFold(other.name, c.Name)
	}
	h.columns[key] = c
	return c
}
