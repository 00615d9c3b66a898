package unit

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]struct {
		Dimension
		size float64
	}{
		"KPH": {Speed, 1000.0 / 3600}, "mi/h": {Speed, 1609.344 / 3600}, "mph": {Speed, 1609.344 / 3600}, "m.s-1": {Speed, 1}, "mps": {Speed, 1},
		"m/s^2": {Acceleration, 1}, "m/s²": {Acceleration, 1}, "m/s/s": {Acceleration, 1}, "ft/sec2": {Acceleration, 0.3048}, "m/s³": {Jerk, 1},
		"ms": {Time, 0.001}, "mi": {Length, 5280 * 0.3048}, "%": {Share, 0.01},
	} {
		u, ok := Parse(name)
		assert.True(t, ok, name)
		assert.Equal(t, want.Dimension, u.Dimension, name)
		assert.InDelta(t, want.size, u.ToSI(1), 1e-12, name)
	}
	for _, name := range []string{"", "N", "rad/s", "m/s - 2", "m / 2"} {
		_, ok := Parse(name)
		assert.False(t, ok, name)
	}
}

func TestEveryUnitIsKnownByItsSymbolAndNoSpellingHasTwoMeanings(t *testing.T) {
	for _, d := range definitions {
		for _, name := range append(d.spellings(), d.Symbol) {
			exact, _ := Parse(name)
			loose, _ := d.Find("[" + name + "]")
			assert.Equal(t, []Unit{d.Unit, d.Unit}, []Unit{exact, loose}, name)
		}
	}
}

func TestFindTellsMetresPerSecondFromMilliseconds(t *testing.T) {
	speed, _ := Speed.Find("ms")
	time, _ := Time.Find("ms")
	assert.Equal(t, []string{"m/s", "ms"}, []string{speed.Symbol, time.Symbol})
	_, ok := Time.Find("m/s")
	assert.False(t, ok)
	_, ok = Speed.Find("miles")
	assert.False(t, ok)
}
