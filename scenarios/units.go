package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/yamlfile"
)

// Quantities are SI. In a file, each may carry a unit.
type (
	// Seconds is a time, in s.
	Seconds float64
	// Metres is a distance, in m.
	Metres float64
	// Speed is in m/s.
	Speed float64
	// Accel is in m/s².
	Accel float64
	// Jerk is in m/s³.
	Jerk float64
	// Share is a fraction of 1.
	Share float64
)

// A unit is worth times/per of the SI unit. To divide keeps 90 km/h exact.
type unit struct {
	name       string
	times, per float64
}

// A dimension is what a quantity measures, and the units in which it may come.
type dimension struct {
	noun  string
	units []unit
}

var (
	times     = dimension{"a time", []unit{{"s", 1, 1}, {"sec", 1, 1}, {"ms", 1, 1000}, {"min", 60, 1}, {"h", 3600, 1}}}
	distances = dimension{"a distance", []unit{{"m", 1, 1}, {"cm", 1, 100}, {"km", 1000, 1}, {"ft", 0.3048, 1}}}
	speeds    = dimension{"a speed", []unit{{"m/s", 1, 1}, {"km/h", 1, 3.6}, {"kph", 1, 3.6}, {"kmh", 1, 3.6}, {"mph", 0.44704, 1}}}
	accels    = dimension{"an acceleration", []unit{{"m/s2", 1, 1}, {"m/s^2", 1, 1}, {"m/s²", 1, 1}, {"g", 9.80665, 1}}}
	jerks     = dimension{"a jerk", []unit{{"m/s3", 1, 1}, {"m/s^3", 1, 1}, {"m/s³", 1, 1}}}
	shares    = dimension{"a share", []unit{{"%", 1, 100}}}

	anyDimension = dimension{"a number", slices.Concat(times.units, distances.units, speeds.units, accels.units, jerks.units, shares.units)}
)

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Seconds) UnmarshalText(text []byte) error { return times.into((*float64)(q), text) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Metres) UnmarshalText(text []byte) error { return distances.into((*float64)(q), text) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Speed) UnmarshalText(text []byte) error { return speeds.into((*float64)(q), text) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Accel) UnmarshalText(text []byte) error { return accels.into((*float64)(q), text) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Jerk) UnmarshalText(text []byte) error { return jerks.into((*float64)(q), text) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Share) UnmarshalText(text []byte) error { return shares.into((*float64)(q), text) }

func (d dimension) into(value *float64, text []byte) error {
	number, u, err := d.parse(string(text))
	*value = u.toSI(number)
	return err
}

func (u unit) toSI(number float64) float64 { return number * u.times / u.per }

// parse splits text such as "90 km/h". Its error reads on from the key.
func (d dimension) parse(text string) (float64, unit, error) {
	text = strings.TrimSpace(text)
	digits, name := text, ""
	if i := strings.IndexFunc(text, func(r rune) bool { return !strings.ContainsRune("0123456789.,_eE+-−", r) }); i >= 0 {
		digits, name = text[:i], strings.TrimLeftFunc(text[i:], unicode.IsSpace)
	}
	number, ok := yamlfile.Number(digits)
	switch {
	case !ok && strings.Contains(digits, ","):
		return 0, unit{}, fmt.Errorf("must be %s, not %.40q; decimals take a point", d.noun, text)
	case !ok && strings.Contains(text, "$"):
		return 0, unit{}, fmt.Errorf("is %.40q, but the file has no matrix", text)
	case !ok:
		return 0, unit{}, fmt.Errorf("must be %s, as a finite number, not %.40q", d.noun, text)
	case name == "":
		return number, unit{"", 1, 1}, nil
	}
	if i := slices.IndexFunc(d.units, func(u unit) bool { return strings.EqualFold(u.name, name) }); i >= 0 {
		return number, d.units[i], nil
	}
	var names []string
	for _, u := range d.units {
		names = append(names, u.name)
	}
	return 0, unit{}, fmt.Errorf("has the unknown unit %.20q; %s takes %s", name, d.noun, strings.Join(names, ", "))
}

// The greatest values that a file may hold.
const (
	maxDuration Seconds = 36_000
	maxGap      Metres  = 100_000
	maxSpeed    Speed   = 100
	maxAccel    Accel   = 50
	maxLateral  Metres  = 100
	maxGrade    Share   = 0.5
	maxCars             = 1000
)

func checkSpeed(key string, v Speed) error {
	if v > maxSpeed {
		return &check.Error{Key: key, Cause: fmt.Sprintf("must be at most %v m/s, not %.6g; a bare number is in m/s, so write km/h if that is meant", maxSpeed, v)}
	}
	return check.Range(key, v, 0, maxSpeed)
}

// ifSet checks a value that may be left out.
func ifSet[T ~float64](key string, v *T, lo, hi T) error {
	if v == nil {
		return nil
	}
	return check.Range(key, *v, lo, hi)
}

// valueOr returns a value that may be left out, or what it then is.
func valueOr[T ~float64](v *T, otherwise float64) float64 {
	if v == nil {
		return otherwise
	}
	return float64(*v)
}

func speedIfSet(key string, v *Speed) error {
	if v == nil {
		return nil
	}
	return checkSpeed(key, *v)
}
