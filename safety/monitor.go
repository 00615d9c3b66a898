package safety

import "github.com/headway/headway/safety/internal/proof"

// A monitor withdraws the claim of a guarantee while readings contradict what was
// declared. The shield goes on braking by its assumptions all the same.
type monitor struct {
	fault Reason
	// The time since the last contradiction, and since the first of its spell, in s.
	quiet, spell float64
	// faults counts the car's contradictions, and decays.
	faults  float64
	lasting bool // the car has shown itself worse than declared

	speed, accel float64 // bounds on the true ones
}

// Real noise has tails, so a stray reading costs only a moment. One that keeps
// coming back does not.
const (
	strayTime                 = 0.45   // s; a spell no longer than this is a stray reading
	shortHoldOff, longHoldOff = 0.5, 5 // s without a guarantee after a stray reading, and after a spell
	spellEnd                  = 1      // s of quiet that end a spell
	mostFaults                = 2.5    // more end the guarantee for good
	faultLife                 = 2      // s in which that count falls by one
)

func (m *monitor) suspect(fault Reason) {
	if fault == NoReason || m.lasting {
		return
	}
	if m.fault == NoReason && m.quiet >= spellEnd {
		m.spell = 0
	} else {
		m.spell += m.quiet
	}
	m.fault, m.quiet = fault, 0
}

// trust starts the bounds on the car afresh, from a reading.
func (m *monitor) trust(b *proof.Bounds, r *Reading) {
	m.speed, m.accel = r.Speed+b.SpeedError, r.Accel+b.AccelError
}

// check takes a reading one step on, after at most the given command has acted. Only
// a car that is faster than declared counts: the proof assumes nothing of the reverse.
func (m *monitor) check(b *proof.Bounds, r *Reading, acted float64) {
	const tolerance = 1e-6                                  // m/s, m/s²
	if m.speed-2*b.SpeedError+(b.Full-b.Push)*b.Step <= 0 { // it may have stopped, and shed its braking
		m.accel, acted = max(0, m.accel), max(-b.Push, acted)
	}
	accel, _ := b.Respond(m.accel, acted)
	speed := m.speed + b.Step*max(m.accel, accel)
	m.trust(b, r)
	if r.Accel-b.AccelError <= accel+tolerance && r.Speed-b.SpeedError <= speed+tolerance {
		m.speed, m.accel = min(m.speed, speed), min(m.accel, accel)
		return
	}
	m.suspect(CarResponse)
	m.faults++
	m.lasting = m.lasting || m.faults > mostFaults
}

// wait lets a step pass.
func (m *monitor) wait(dt float64) {
	m.quiet += dt
	if m.faults > 0 {
		m.faults -= min(m.faults, dt/faultLife)
	}
}

// standing returns the contradiction that still stands. One lapses after a hold-off,
// at a step that proves the guarantee afresh.
func (m *monitor) standing(proved bool) Reason {
	holdOff := shortHoldOff
	if m.spell > strayTime {
		holdOff = longHoldOff
	}
	if proved && !m.lasting && m.quiet >= holdOff-rounding {
		m.fault = NoReason
	}
	return m.fault
}
