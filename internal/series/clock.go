package series

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// timeFormats may each have a fraction of a second. None has a day and a month
// that could be taken for each other.
var timeFormats = []struct {
	layout string
	period time.Duration // after which it starts again, if it ever does
}{
	{layout: time.RFC3339},
	{layout: "2006-01-02T15:04:05"},
	{layout: "2006-01-02T15:04:05Z0700"},
	{layout: "2006-01-02T15:04:05Z07"},
	{layout: time.DateTime},
	{layout: "2006-01-02 15:04:05Z07:00"},
	{layout: "2006-01-02 15:04:05Z0700"},
	{layout: "2006-01-02 15:04:05Z07"},
	{layout: "2006-01-02 15:04:05 Z07:00"},
	{layout: "2006-01-02 15:04:05 Z0700"},
	{layout: "2006-01-02 15:04:05 Z0700 MST"},
	{layout: "2006-01-02 15:04:05 UTC"},
	{layout: "2006/1/2 15:04:05"},
	{layout: "2.1.2006 15:04:05"},
	{layout: "2-Jan-2006 15:04:05"},
	{layout: "2 Jan 2006 15:04:05"},
	{time.TimeOnly, 24 * time.Hour},
	{"15:04:05Z0700", 24 * time.Hour},
	{"15:04:05Z07:00", 24 * time.Hour},
	{"3:04:05 PM", 24 * time.Hour},
	{"4:05", time.Hour}, // as a spreadsheet saves a time with a fraction
}

// A clock reads a log's times, row after row.
type clock struct {
	*Column
	format   int       // the one that fitted last
	last     float64   // s, as written
	turns    float64   // s, of the periods that have passed
	date     string    // the last with slashes
	unixUnit string    // if the size of the first time gave it away
	rises    []float64 // s, from row to row, near the start
	noUnit   error     // why a bare number cannot be read, if the column's scale is 0
}

// parse returns a time that is written with colons, in s. A time of day runs on past midnight.
func (c *clock) parse(cell string) (seconds float64, ok bool) {
	if date, rest, _ := strings.Cut(cell, " "); strings.Count(date, "/") == 2 && strings.Index(date, "/") <= 2 {
		if cell = rest; date != c.date && !c.changeDate(date) {
			return 0, false
		}
	}
	if strings.Count(cell, ":") == 1 && !strings.ContainsAny(cell, ".,") {
		return 0, false // hours and minutes, or minutes and seconds
	}
	for range timeFormats {
		format := timeFormats[c.format]
		t, err := time.Parse(format.layout, cell)
		if err != nil {
			c.format = (c.format + 1) % len(timeFormats)
			continue
		}
		if format.period > 0 {
			t = t.AddDate(1970, 0, 0)
		}
		seconds = float64(t.Unix()) + float64(t.Nanosecond())/1e9
		if period := format.period.Seconds(); seconds < c.last-period/2 && c.date == "" {
			c.turns += period
		}
		c.last, c.unit = seconds, "s"
		return c.turns + seconds, true
	}
	return 0, false
}

// changeDate moves the clock on to a date such as 5/6/2024. Which number is the
// month matters only to whether it is the next day, so it takes the nearer reading.
func (c *clock) changeDate(date string) (ok bool) {
	shift := math.Inf(1) // s
	for _, layout := range []string{"2/1/2006", "1/2/2006", "2/1/06", "1/2/06"} {
		from, fromErr := time.Parse(layout, cmp.Or(c.date, date))
		to, toErr := time.Parse(layout, date)
		if s := to.Sub(from).Seconds(); fromErr == nil && toErr == nil && math.Abs(s) < math.Abs(shift) {
			shift, ok = s, true
		}
	}
	if ok {
		c.date, c.turns = date, c.turns+shift
	}
	return ok
}

// detectUnixTime takes a first time that is too late in seconds for a smaller unit.
func (c *clock) detectUnixTime(first float64) {
	if c.scale != 1 || math.IsInf(first, 0) {
		return
	}
	for _, unit := range []string{"ms", "us", "ns"} {
		if first*c.scale > latest {
			c.unit, c.scale, c.unixUnit = unit, Time.size(unit), unit
		}
	}
}

// checkRate refuses to take times for seconds if no logger would then write rows at that rate.
func (c *clock) checkRate() error {
	const fastest, slowest = 2e-4, 10 // s
	if c.unit != "" || len(c.rises) == 0 {
		return nil
	}
	slices.Sort(c.rises)
	switch usual := c.rises[(len(c.rises)-1)/2]; {
	case usual >= slowest:
		return fmt.Errorf("%s rises by %.6g a row and states no unit; pass %s, or end that in :s", c.Name, usual, c.flag("ms"))
	case usual < fastest:
		return fmt.Errorf("%s rises by %.3g a row and states no unit; if it counts days, as spreadsheets do, pass %s, or else end that in :s",
			c.Name, usual, c.flag("days"))
	}
	return nil
}
