package recording

import (
	"strings"
	"time"
)

// timeFormats may each end in a fraction of a second. None has a day and a month
// that could be taken for each other.
var timeFormats = []struct {
	layout string
	period time.Duration // after which it starts again, if it ever does
}{
	{layout: time.RFC3339},
	{layout: "2006-01-02T15:04:05"},
	{layout: "2006-01-02 15:04:05Z07:00"},
	{layout: time.DateTime},
	{layout: "2006/01/02 15:04:05"},
	{layout: "2.1.2006 15:04:05"},
	{time.TimeOnly, 24 * time.Hour},
	{"4:05", time.Hour}, // as a spreadsheet saves a time with a fraction
}

// A watch reads times that are written with colons, row after row.
type watch struct {
	last  float64 // s, as written
	turns float64 // s, of the periods that have passed
}

// read returns the time in a cell, in s. A time of day runs on past midnight.
func (w *watch) read(cell string) (seconds float64, ok bool) {
	if strings.Count(cell, ":") == 1 && !strings.ContainsAny(cell, ".,") {
		return 0, false // hours and minutes, or minutes and seconds
	}
	for _, format := range timeFormats {
		t, err := time.Parse(format.layout, cell)
		if err != nil {
			continue
		}
		if format.period > 0 {
			t = t.AddDate(1970, 0, 0)
		}
		seconds = float64(t.Unix()) + float64(t.Nanosecond())/1e9
		if period := format.period.Seconds(); seconds < w.last-period/2 {
			w.turns += period
		}
		w.last = seconds
		return w.turns + seconds, true
	}
	return 0, false
}
