package safety

// A crawl tells a car that moves more slowly than the noise in its speed from one
// at rest. Its speed cannot, but over seconds the position gives it away.
type crawl struct {
	mean           float64 // m/s, of the speed's readings
	travel, smooth float64 // m/s: the position's rise through one lag, and through two
}

// update takes a reading of the speed that errs by at most the noise, and the way in m
// that the car seems to have come in the time since the last.
func (c *crawl) update(speed, moved, elapsed, noise float64) {
	const lag = 2 // s
	share := min(1, elapsed/lag)
	c.mean = around(speed, noise).Clamp(c.mean + (speed-c.mean)*share)
	if c.mean > noise { // plainly moving; a stop must not pass for a crawl
		c.travel, c.smooth = 0, 0
		return
	}
	c.travel += (moved/elapsed - c.travel) * share
	c.smooth += (c.travel - c.smooth) * share
}

// withinNoise says that the readings of the speed may be noise alone.
func (c *crawl) withinNoise(f *Flaws) bool { return c.mean < f.SpeedNoise/2 }

// speed returns that of such a car, in m/s, which is 0 unless it has plainly moved.
func (c *crawl) speed(f *Flaws) float64 {
	const plainly = 0.12 // m/s, for up to 1 m of noise in the gap
	if c.smooth > plainly*max(1, f.GapNoise) {
		return min(c.smooth, f.SpeedNoise)
	}
	return 0
}
