package safety

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// The lead filter's memory, in readings unless said otherwise.
const (
	longestMemory  = 1 // s; a longer one is calmer, but trails the lead, so that speed waves grow
	firstMemory    = 6 // as if a new lead had held its speed for a moment
	shortestMemory = 3
)

// plainly is the number of standard errors beyond which noise is not the cause.
const plainly = 2.5

// A leadFilter follows one lead through noisy readings. Positions are on the
// ego's odometer, and both states are for the time of the last reading.
//
// The estimate is a straight line through the recent speeds, fitted recursively.
// Its memory grows while the line explains the readings, which keeps steady
// following calm, and shrinks when noise cannot be the cause, which catches hard
// braking within a few steps.
type leadFilter struct {
	flaws   *Flaws
	longest float64 // the most memory

	fit      vehicle.State
	memory   float64
	readings float64 // of this lead so far
	// worst bounds the true position and speed from below, and brakes as hard as a
	// lead may. The guarantee rests on it alone.
	worst vehicle.State
}

func (f *leadFilter) start(reading vehicle.State) {
	f.fit, f.memory, f.readings = reading, firstMemory, 1
	f.fit.Speed = max(0, reading.Speed)
	if f.flaws.EstimateLeadAccel {
		f.fit.Accel = 0
	}
	f.worst = f.least(reading)
}

func (f *leadFilter) least(reading vehicle.State) vehicle.State {
	return vehicle.State{Position: reading.Position - f.flaws.GapNoise, Speed: max(0, reading.Speed-f.flaws.SpeedNoise)}
}

// update takes a reading made some time after the last, and returns what it
// contradicts, if the lead may brake at b.
func (f *leadFilter) update(reading vehicle.State, elapsed, b float64) Reason {
	f.refit(reading, elapsed)

	const tolerance = 1e-6 // m, m/s
	floor := f.floor(elapsed, b)
	f.worst = f.least(reading)
	switch {
	case reading.Speed+f.flaws.SpeedNoise < floor.Speed-tolerance:
		return LeadBraking
	case reading.Position+f.flaws.GapNoise < floor.Position-tolerance:
		return LeadJumped
	}
	f.worst.Position, f.worst.Speed = max(f.worst.Position, floor.Position), max(f.worst.Speed, floor.Speed)
	return NoReason
}

func (f *leadFilter) refit(reading vehicle.State, elapsed float64) {
	s := f.fit.Hold(elapsed)
	miss := reading.Speed - s.Speed
	if noise := f.flaws.SpeedNoise; math.Abs(miss) > 2*noise {
		f.memory = max(shortestMemory, f.memory*noise*noise/(miss*miss))
	} else {
		f.memory = min(f.memory+1, f.longest)
	}
	n := f.memory
	gain := 2 * (2*n - 1) / (n * (n + 1))
	s.Accel += 6 / (n * (n + 1)) * miss / elapsed
	if !f.flaws.EstimateLeadAccel {
		s.Accel = reading.Accel
	}
	if f.flaws.SpeedNoise == 0 {
		gain = 1
	}
	s.Speed = max(0, s.Speed+gain*miss)
	s.Position += (reading.Position - s.Position) / n
	s.Position = Interval{reading.Position - f.flaws.GapNoise, reading.Position + f.flaws.GapNoise}.Clamp(s.Position)
	f.fit = s
	f.readings++
}

// floor bounds the lead's state t seconds after the last reading, if it may brake at b.
func (f *leadFilter) floor(t, b float64) vehicle.State {
	s := f.worst
	s.Accel = -b
	return s.Hold(t)
}

// predict returns the likely state t seconds after the last reading. Motion that
// the noise could account for is left out: a stopped lead stays stopped, and
// braking counts as more than ordinary only when it plainly is.
func (f *leadFilter) predict(t, dt, ordinary float64) vehicle.State {
	const resting = 0.75 // noises
	s := f.fit
	if s.Speed < resting*f.flaws.SpeedNoise {
		return vehicle.State{Position: s.Position}
	}
	if f.flaws.EstimateLeadAccel {
		doubt := f.doubt(f.memory, dt)
		s.Accel -= Interval{-doubt, doubt}.Clamp(s.Accel)
		s.Accel = max(s.Accel, min(-ordinary, s.Accel+plainly*doubt))
	}
	return s.Hold(t)
}

// doubt returns the standard error of the acceleration, in m/s², from n readings dt apart.
func (f *leadFilter) doubt(n, dt float64) float64 {
	if !f.flaws.EstimateLeadAccel {
		return 0
	}
	return 2 * f.flaws.SpeedNoise / (dt * n * math.Sqrt(n))
}
