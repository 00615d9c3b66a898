package axis

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTicksAreRoundAndWithinTheRange(t *testing.T) {
	labels := func(lo, hi float64, n int) (all []string) {
		for _, tick := range Ticks(lo, hi, n) {
			all = append(all, tick.Label)
		}
		return all
	}
	assert.Equal(t, []string{"−8", "−6", "−4", "−2", "0", "2", "4"}, labels(-9, 4, 7))
	assert.Equal(t, []string{"0.0", "0.1", "0.2", "0.3"}, labels(0, 0.3, 3))
	assert.Equal(t, []string{"1000", "2000", "3000"}, labels(1, 3600, 5))
	assert.Empty(t, labels(1, 1, 5))
	assert.Empty(t, labels(0, math.Inf(1), 5))
	assert.LessOrEqual(t, len(labels(1e17, 1e17+16, 8)), 9, "a step lost in rounding must still end")
}

func TestNumberHasNoNegativeZero(t *testing.T) {
	assert.Equal(t, "0.0", Number(-0.04, 1))
	assert.Equal(t, "−0.1", Number(-0.06, 1))
	assert.Equal(t, "–", Number(math.NaN(), 1))
}
