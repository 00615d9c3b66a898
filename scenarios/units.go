package scenarios

import (
	"fmt"
	"strings"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/unit"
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

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Seconds) UnmarshalText(text []byte) error { return read(q, text, "a time", unit.Time) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Metres) UnmarshalText(text []byte) error { return read(q, text, "a distance", unit.Length) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Speed) UnmarshalText(text []byte) error { return read(q, text, "a speed", unit.Speed) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Accel) UnmarshalText(text []byte) error {
	return read(q, text, "an acceleration", unit.Acceleration)
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Jerk) UnmarshalText(text []byte) error { return read(q, text, "a jerk", unit.Jerk) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (q *Share) UnmarshalText(text []byte) error { return read(q, text, "a share", unit.Share) }

// read sets a quantity from text such as "90 km/h". Its error reads on from the key.
func read[T ~float64](q *T, text []byte, noun string, d unit.Dimension) error {
	w, err := parseQuantity(string(text), noun)
	if w.name != "" && (err != nil || w.unit.Dimension != d) {
		return fmt.Errorf("has the unknown unit %.20q; %s takes %s", w.name, noun, strings.Join(d.Symbols(), ", "))
	}
	*q = T(w.si())
	return err
}

// A quantity is a number of any dimension, in the unit that the file gave it.
type quantity struct {
	number float64
	unit   unit.Unit
	name   string // of the unit, as written; "" for a bare number
}

func (q quantity) si() float64 { return q.unit.ToSI(q.number) }

func (q *quantity) UnmarshalText(text []byte) (err error) {
	*q, err = parseQuantity(string(text), "a number")
	return err
}

func parseQuantity(text, noun string) (quantity, error) {
	text = strings.TrimSpace(text)
	digits, name := text, ""
	if i := strings.IndexFunc(text, func(r rune) bool { return !strings.ContainsRune("0123456789.,_eE+-−", r) }); i >= 0 {
		digits, name = text[:i], strings.TrimSpace(text[i:])
	}
	number, ok := yamlfile.Number(digits)
	switch {
	case !ok && strings.Contains(digits, ","):
		return quantity{}, fmt.Errorf("must be %s, not %.40q; decimals take a point", noun, text)
	case !ok && strings.Contains(text, "$"):
		return quantity{}, fmt.Errorf("is %.40q, but the file has no matrix", text)
	case !ok:
		return quantity{}, fmt.Errorf("must be %s, as a finite number, not %.40q", noun, text)
	case name == "":
		return quantity{number, unit.One, ""}, nil
	}
	u, ok := unit.Parse(name)
	if !ok {
		return quantity{name: name}, fmt.Errorf("has the unknown unit %.20q", name)
	}
	return quantity{number, u, name}, nil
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
