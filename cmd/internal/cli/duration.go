package cli

import (
	"fmt"
	"strconv"
	"time"
)

// A Duration is a flag's positive time. Like every bare number, one without a unit is SI.
type Duration time.Duration

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	withUnit := string(text)
	if _, err := strconv.ParseFloat(withUnit, 64); err == nil {
		withUnit += "s"
	}
	parsed, err := time.ParseDuration(withUnit)
	if err != nil || parsed <= 0 {
		return fmt.Errorf("must be a positive time, such as 30s or 2m, not %q", text)
	}
	*d = Duration(parsed)
	return nil
}

func (d Duration) String() string { return time.Duration(d).String() }
