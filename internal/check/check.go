// Package check reports impossible settings by key, so that whoever read them
// from a file can point at the line.
package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Error is a fault in the value of one key.
type Error struct {
	Key   string // dotted path, such as "vehicle.lag" or "events.2.at"
	Cause string // reads on from the key: "must be positive"
}

func (e *Error) Error() string { return e.Key + " " + e.Cause }

// That returns an [Error] unless ok.
func That(ok bool, key, cause string) error {
	if ok {
		return nil
	}
	return &Error{Key: key, Cause: cause}
}

// Range requires lo ≤ v ≤ hi, which NaN never meets.
func Range[T ~int | ~float64](key string, v, lo, hi T) error {
	if lo <= v && v <= hi {
		return nil
	}
	bound := func(b T) string { return strconv.FormatFloat(float64(b), 'f', -1, 64) }
	return &Error{Key: key, Cause: fmt.Sprintf("must be from %s to %s, not %v", bound(lo), bound(hi), v)}
}

// OneOf requires v to be among the allowed names.
func OneOf[T ~string](key string, v T, allowed ...T) error {
	if slices.Contains(allowed, v) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return &Error{Key: key, Cause: fmt.Sprintf("must be one of %s, not %q", strings.Join(names, ", "), v)}
}

// In puts the key of err, if it has one, under section.
func In(section string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return &Error{Key: section + "." + e.Key, Cause: e.Cause}
	}
	return err
}
