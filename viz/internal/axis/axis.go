// Package axis chooses and writes the round numbers along an axis.
package axis

import (
	"math"
	"strconv"
	"strings"

	"github.com/headway/headway/internal/finite"
)

// A Tick is a round value and its label.
type Tick struct {
	Value float64
	Label string
}

// Ticks returns the multiples, from lo to hi, of the least round step that cuts
// that range into at most n parts.
func Ticks(lo, hi float64, n int) []Tick {
	const slack = 1e-9 // of a step, for rounding
	rough := (hi - lo) / float64(n)
	if !(rough > 0) || math.IsInf(rough, 0) {
		return nil
	}
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, digit := range []float64{5, 2, 1} {
		if digit*power >= rough*(1-slack) {
			step = digit * power
		}
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-slack)))

	var ticks []Tick
	first := math.Ceil(lo/step - slack)
	for i := range n + 1 {
		if v := (first + float64(i)) * step; v <= hi+slack*step {
			ticks = append(ticks, Tick{v, Number(v, decimals)})
		}
	}
	return ticks
}

// Number writes v with a true minus sign, which a value that rounds to zero does
// not get. A value that is not finite is a dash.
func Number(v float64, decimals int) string {
	if !finite.Is(v) {
		return "–"
	}
	digits := strconv.FormatFloat(math.Abs(v), 'f', decimals, 64)
	if v < 0 && strings.Trim(digits, "0.") != "" {
		return "−" + digits
	}
	return digits
}

// A Range holds the least and greatest of the finite values that it has seen.
// Its zero value has seen a zero.
type Range struct{ Min, Max float64 }

// Include widens the range to hold v.
func (r *Range) Include(v float64) {
	if (v < r.Min || v > r.Max) && finite.Is(v) {
		r.Min, r.Max = min(r.Min, v), max(r.Max, v)
	}
}

// Share returns where v lies, from 0 at the least value to 1 at the greatest.
func (r Range) Share(v float64) float64 { return (v - r.Min) / (r.Max - r.Min) }

// Padded returns the range with a share of its width added at each end.
func (r Range) Padded(share float64) Range {
	pad := share * (r.Max - r.Min)
	return Range{r.Min - pad, r.Max + pad}
}
