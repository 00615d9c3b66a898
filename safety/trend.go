package safety

import "math"

// A trend is a straight line through the recent readings of a signal, fitted
// recursively. Its memory grows while the line explains the readings, which keeps it
// calm, and shrinks when noise cannot be the cause, which catches a change within a
// few steps.
type trend struct {
	value, slope float64
	memory       float64 // readings
}

// A trend's memory, in readings.
const (
	firstMemory    = 6 // as if the signal had been steady for a moment
	shortestMemory = 3
)

// update takes a reading, some time after the last, that errs by at most the noise.
func (t *trend) update(reading, elapsed, noise, longest float64) {
	if noise == 0 {
		t.value, t.slope = reading, (reading-t.value)/elapsed
		return
	}
	t.value += t.slope * elapsed
	miss := reading - t.value
	if math.Abs(miss) > 2*noise {
		t.memory = max(shortestMemory, t.memory*noise*noise/(miss*miss))
	} else {
		t.memory = min(t.memory+1, longest)
	}
	share := miss / (t.memory * (t.memory + 1))
	t.value += 2 * (2*t.memory - 1) * share
	t.slope += 6 * share / elapsed
}

// slopeError returns the standard error of the slope, for readings dt apart.
func (t *trend) slopeError(noise, dt float64) float64 {
	return 2 * noise / (dt * t.memory * math.Sqrt(t.memory))
}
