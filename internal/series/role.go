package series

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/headway/headway/internal/spelling"
	"github.com/headway/headway/internal/table"
)

// A Role is what a column means to the caller.
type Role struct {
	// Name is the role's key in a [Mapping], and Aliases are other keys, parted by spaces.
	Name, Aliases string
	Quantity      *Quantity
	// Stems are the headings that it goes by, the best first and parted by spaces,
	// in lower-case letters and digits alone: "leadspeed" finds "Lead speed (km/h)"
	// and "lead_speed_mps". A stem that is a unit, such as "mph", also states it.
	Stems string
	// Unit holds where the file states none. Without it, that is SI, and a guess.
	Unit string
}

// Stems that logs of all kinds share.
const (
	TimeStems      = "time t timestamp elapsed elapsedtime secondselapsed testtime unixtime epoch datetime seconds secs millis"
	OwnSpeedStems  = "speed velocity v vel vehiclespeed vehspeed vehspd gpsspeed mps kph kmh mph"
	EgoSpeedStems  = "followerspeed egospeed followervelocity egovelocity speedfollower speedego vfollower vego egov follower ego"
	LeadSpeedStems = "leaderspeed leadspeed leadervelocity leadvelocity leadvehiclespeed speedleader speedlead vleader vlead leadv leader lead"
	GapStems       = "gap spacing spacegap distancetolead leaddistance range"
	RangeRateStems = "rangerate relativespeed relativevelocity relspeed vrel"
)

// A Mapping says which columns have which roles, where their headings do not.
// Its zero value leaves all to the headings.
type Mapping struct{ choices []choice }

type choice struct {
	role         Role
	column, unit string
}

// ParseMapping reads a list of ROLE=COLUMN or ROLE=COLUMN:UNIT, such as
// "time=t:ms,gap=3". A column goes by its heading, or by its number from 1.
func ParseMapping(text string, roles []Role) (Mapping, error) {
	var m Mapping
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		key, value, _ := strings.Cut(item, "=")
		name, unit := value, ""
		if i := strings.LastIndexByte(value, ':'); i >= 0 && !strings.HasSuffix(value[:i], ":") { // as in CAN1::ESP::Speed
			name, unit = value[:i], value[i+1:]
		}
		i := slices.IndexFunc(roles, func(r Role) bool {
			return slices.ContainsFunc(strings.Fields(r.Name+" "+r.Aliases), func(k string) bool { return spelling.Letters(k) == spelling.Letters(key) })
		})
		if i < 0 || strings.TrimSpace(name) == "" {
			var names []string
			for _, r := range roles {
				names = append(names, r.Name)
			}
			return m, fmt.Errorf("%q is not ROLE=NAME or ROLE=NAME:UNIT, with a role among %s", item, strings.Join(names, ", "))
		}
		if m.Names(roles[i].Name) {
			return m, fmt.Errorf("the role %s is given twice", roles[i].Name)
		}
		c := choice{roles[i], strings.TrimSpace(name), strings.TrimSpace(unit)}
		if err := (&Column{Name: c.column, quantity: c.role.Quantity}).setUnit(c.unit); err != nil {
			return m, err
		}
		m.choices = append(m.choices, c)
	}
	return m, nil
}

// String returns the list that [ParseMapping] reads.
func (m Mapping) String() string {
	var items []string
	for _, c := range m.choices {
		items = append(items, strings.TrimSuffix(c.role.Name+"="+c.column+":"+c.unit, ":"))
	}
	return strings.Join(items, ",")
}

// Names says whether the mapping gives a role its column.
func (m Mapping) Names(role string) bool {
	return slices.ContainsFunc(m.choices, func(c choice) bool { return c.role.Name == role })
}

// index returns the place from 0 that the choice gives by number, if it does.
func (c choice) index() (int, bool) {
	number, err := strconv.Atoi(c.column)
	return number - 1, err == nil
}

// numbered says whether columns go by number. A 0 shows that the numbers are
// headings, as pandas writes them for columns that have no names.
func (m Mapping) numbered() (numbered bool) {
	for _, c := range m.choices {
		if i, ok := c.index(); ok && i < 0 {
			return false
		} else if ok {
			numbered = true
		}
	}
	return numbered
}

// isData says whether each column of numbers or times that goes by number holds one, in
// the cells under some names. A number is a heading if the names have it.
func (m Mapping) isData(names, cells []string) bool {
	header, headings := newHeader(names, m), countsColumns(cells)
	for _, c := range m.choices {
		if _, ok := c.index(); !ok {
			continue
		}
		if i := header.locate(c); i < 0 || c.role.Quantity != Label && !looksLikeData(cells[i]) {
			return false
		}
		headings = headings && slices.Contains(cells, c.column)
	}
	return !headings
}

// countsColumns says whether a line is 0,1,2,… or 1,2,3,…, as programs head columns that have no names.
func countsColumns(cells []string) bool {
	if cells[0] == "" { // over an index
		cells = cells[1:]
	}
	first := max(0, slices.Index([]string{"0", "1"}, cells[0]))
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

func looksLikeData(cell string) bool {
	digits := strings.TrimLeft(cell, "+-−.,")
	return digits != "" && '0' <= digits[0] && digits[0] <= '9'
}

// explain names a column that the mapping misspells, or else adds those that it asks for.
func (m Mapping) explain(likeliest *table.HeaderError) error {
	if m.choices == nil {
		return likeliest
	}
	header := newHeader(likeliest.Names, m)
	var names []string
	for _, c := range m.choices {
		_, isNumber := c.index()
		if hint := spelling.Hint(c.column, likeliest.Names); hint != "" && !isNumber && header.locate(c) < 0 {
			return fmt.Errorf("%s:%d: there is no column %q%s", likeliest.File, likeliest.Line, c.column, hint)
		}
		names = append(names, strconv.Quote(c.column))
	}
	asked := strings.Join(names, ", ")
	if slices.Contains(names, `"0"`) {
		asked += " (columns are numbered from 1)"
	}
	return fmt.Errorf("%w; --columns asks for %s", likeliest, asked)
}
