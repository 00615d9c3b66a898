package series

import (
	"strconv"
	"strings"

	"github.com/headway/headway/internal/table"
)

// A dimension lists the size of each unit in SI, by the letters of its name.
type dimension struct {
	si    string
	hint  string
	units map[string]float64
}

// The spellings of the units that others are made of.
const (
	second    = "s sec secs second seconds"
	hour      = "h hr hour hours"
	metre     = "m meter meters metre metres"
	kilometre = "km kilometer kilometers kilometre kilometres"
	foot      = "ft foot feet"
	mile      = "mi mile miles"
)

var (
	duration = newDimension("s", "s, ms, us, ns, min, h, days, or a frame rate such as 25Hz", map[string]float64{
		second: 1, "ms msec millis milliseconds": 1e-3, "us µs μs usec micros microseconds": 1e-6, "ns nsec nanos nanoseconds": 1e-9,
		"min minutes": 60, hour: 3600, "day days": 86400,
	})
	length = newDimension("m", "m, cm, mm or ft", map[string]float64{
		metre: 1, "cm": 0.01, "mm": 0.001, foot: 0.3048,
	})
	velocity = newDimension("m/s", "m/s, km/h, mph or ft/s", map[string]float64{
		per(metre, second, "", "1"): 1, per(kilometre, hour, "", "1") + " kph": 1 / 3.6,
		per(mile, hour, "") + " mph": 0.44704, per(foot, second, "", "1") + " fps": 0.3048,
	})
	acceleration = newDimension("m/s²", "m/s², ft/s² or g", map[string]float64{
		per(metre, second, "2", "s", "squared"): 1, per(foot, second, "2", "s", "squared") + " fps2": 0.3048, "g": 9.80665,
	})
)

func newDimension(si, hint string, spellings map[string]float64) *dimension {
	d := &dimension{si, hint, map[string]float64{}}
	for names, size := range spellings {
		for name := range strings.FieldsSeq(names) {
			d.units[name] = size
		}
	}
	return d
}

// per spells a quotient in every way, such as "ms", "mps" and "metrespersecond", with each ending.
func per(above, below string, endings ...string) string {
	var names []string
	for a := range strings.FieldsSeq(above) {
		for b := range strings.FieldsSeq(below) {
			for _, end := range endings {
				names = append(names, a+b+end, a+"p"+b+end, a+"per"+b+end)
			}
		}
	}
	return strings.Join(names, " ")
}

// size returns that of a unit in SI, or 0 if it is none of this dimension's.
func (d *dimension) size(unit string) float64 {
	if d == nil {
		return 0
	}
	if number, ok := strings.CutSuffix(strings.ToLower(unit), "hz"); ok && d == duration {
		if rate, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && rate > 1e-3 && rate < 1e9 {
			return 1 / rate
		}
	}
	return d.units[table.Letters(unit)]
}
