// Package proof bounds the gap that full braking will leave, from declared bounds
// alone. The shield's guarantee and its promise for cut-ins rest on nothing else.
//
// The car obeys da/dt = (u + d − a)/τ, for a command u that is late by a dead time,
// a disturbance d and a lag τ, each of which may vary within its bounds. It never
// reverses, and sheds its braking when it comes to rest.
//
// Let τ₀ be the slowest lag of the brakes, and
//
//	p = x + τ₀v,   q = dp/dt = v + τ₀a,   G = x_lead + τ₀·v_lead − p.
//
// Then x follows p through the lag τ₀, and the gap follows G. So an upper bound on
// p, put through that lag, bounds x, and wherever the gap that this leaves has a
// minimum, it equals G, and G is not falling. No true lag appears in either.
//
// [Bounds.Gap] bounds those minima for one plan: a command for one step, and full
// braking ever after. The shield admits a command only if that bound is k or more,
// and otherwise brakes in full, which is the rest of the plan that it admitted last.
// By induction a gap of k or more stays so, however loose a later bound may be.
package proof

import (
	"math"

	"github.com/headway/headway/vehicle"
)

// MaxDelay is the longest dead time, in steps.
const MaxDelay = 200

const forever = 1e6 // s

// A Lag is a time constant τ, in s, and 1 − exp(−step/τ).
type Lag struct{ Time, Response float64 }

// Bounds hold all that is assumed of a car and its sensors.
type Bounds struct {
	Step            float64 // s
	Soonest, Latest int     // the dead time, in steps
	Full            float64 // m/s², the command of full braking
	Push            float64 // m/s², the most that d can be; less than −Full

	// The lag lies from Fastest to Slowest, and under a negative command is at most Braking.
	Fastest, Braking, Slowest Lag

	// The largest errors of readings, in SI units.
	SpeedError, AccelError, GapError, LeadSpeedError float64
	// Slip is the most by which the odometer falls short, in m for each s.
	Slip float64
}

// Pending holds, for each step from now to the latest dead time, the highest of the
// commands already sent that can act in it.
type Pending struct{ highest [MaxDelay + 1]float64 }

// Fill starts with the same command on its way in every step.
func (b *Bounds) Fill(sent *Pending, u float64) {
	for i := range b.Latest {
		sent.highest[i] = u
	}
	sent.highest[b.Latest] = b.Full
}

// Send moves on by a step, at whose start u was sent. It returns the highest command
// that can have acted in that step.
func (b *Bounds) Send(sent *Pending, u float64) float64 {
	acted := b.acting(sent, u, 0)
	for i := range b.Latest {
		sent.highest[i] = b.acting(sent, u, i+1)
	}
	return acted
}

// acting bounds the command i steps from now, if u is sent now and full braking after it.
func (b *Bounds) acting(sent *Pending, u float64, i int) float64 {
	if i < b.Soonest {
		return sent.highest[i]
	}
	return max(sent.highest[i], u)
}

// Respond steps a car whose acceleration a bounds that of a true one that keeps
// rolling: it gets the most push, and the lag that keeps it highest. With w = u + d,
//
//	dq/dt = w + (τ₀/τ − 1)(w − a),
//
// whose last term is never negative for that lag, and shrinks. It returns the next a,
// and a bound on dq/dt in that step.
func (b *Bounds) Respond(a, u float64) (next, rate float64) {
	w, lag := u+b.Push, b.Slowest
	switch {
	case w > a:
		lag = b.Fastest
	case u < 0:
		lag = b.Braking
	}
	return a + lag.Response*(w-a), w + (b.Braking.Time/lag.Time-1)*(w-a)
}

// Floor returns the nearest and slowest lead that a reading allows: a lower bound on both.
func (b *Bounds) Floor(position, speed float64) vehicle.State {
	return vehicle.State{Position: position - b.GapError, Speed: max(0, speed-b.LeadSpeedError)}
}

// Age returns a floor t seconds on, for a lead that brakes at up to a rate in m/s².
func (b *Bounds) Age(floor vehicle.State, t, braking float64) vehicle.State {
	floor.Position -= b.Slip * t
	floor.Accel = -braking
	return floor.Hold(t)
}

// Shelters says whether a floor stays no further ahead than another that brakes alike,
// or stands. A plan that keeps a gap to the first then keeps it to both.
func Shelters(near, far vehicle.State) bool {
	return near.Position <= far.Position && near.Hold(forever).Position <= far.Hold(forever).Position
}

// Gap bounds every later minimum of the gap from below, if u or less is sent now and
// full braking after it. It takes the readings of the ego's speed and acceleration,
// and the lead's floor, placed from the ego's front and aged until now.
func (b *Bounds) Gap(speed, accel float64, sent *Pending, u float64, lead vehicle.State) float64 {
	lag, full := b.Braking.Time, b.Full+b.Push
	// From a ≥ full, no lag up to τ₀ lets dq/dt exceed full under full braking.
	v, a := speed+b.SpeedError, max(accel+b.AccelError, full)
	p, q := lag*v, max(0, v+lag*a)

	// A car that has come to rest starts afresh from q = a = 0. Its a then stays from
	// 0 to the top w so far, so that dq/dt ≤ top·τ₀/τ, and its q is at most restart.
	top, restart := 0.0, 0.0
	least, topRate := math.Inf(1), max(0, a)
	for i := range b.Latest + 1 {
		var rate float64
		command := b.acting(sent, u, i)
		a, rate = b.Respond(a, command)
		if top = max(top, command+b.Push); top > 0 {
			restart += b.Step * top * lag / b.Fastest.Time
			rate = max(rate, (restart-q)/b.Step)
		}
		least, topRate = min(least, b.lowest(p, q, rate, b.Step, lead)), max(topRate, rate)
		distance, _, next := Travel(q, rate, b.Step)
		p, q, lead = p+distance, next, lead.Hold(b.Step)
	}
	atRest := lead.Hold(forever).Position - p - b.stopping(q, topRate)
	return min(least, b.lowest(p, q, full, forever, lead), atRest)
}

// stopping bounds how far beyond p the car comes to rest under full braking B, if its
// acceleration is at most a at first. p peaks after q/B seconds. The car stops later,
// where x = p and q = τ₀a, by when p has fallen back by (τ₀a)²/2B.
func (b *Bounds) stopping(q, a float64) float64 {
	lag, braking := b.Braking.Time, -b.Full-b.Push
	y := q / (braking * lag)
	reached := lag * max(0, braking-(braking+a)/(1+y*(1+y*(0.5+y/6)))) // the cubic is at most exp(y)
	return (q*q - reached*reached) / (2 * braking)
}

// lowest bounds G wherever it is not falling, in t seconds in which dq/dt = rate.
// While both cars move G is a parabola. Once the ego is at rest it is concave, and
// once the lead is, the gap only shrinks to the one at rest.
func (b *Bounds) lowest(p, q, rate, t float64, lead vehicle.State) float64 {
	lag := b.Braking.Time
	gap := lead.Position + lag*lead.Speed - p
	closing, slowing := q-lead.Speed-lag*lead.Accel, lead.Accel-rate
	// The vertex comes after closing/slowing seconds, if the lead has not stopped by then.
	if closing > 0 && closing < slowing*t && closing*-lead.Accel < slowing*lead.Speed {
		return gap - closing*closing/(2*slowing)
	}
	return gap
}

// Travel returns how far p moves within t seconds of dq/dt = rate, for how long it
// does, and q afterwards. A q that falls to 0 stays there, as the car comes to rest.
func Travel(q, rate, t float64) (distance, time, next float64) {
	time = t
	if q >= 0 && q+rate*t < 0 {
		time = q / -rate
	}
	return time * (q + rate*time/2), time, max(0, q+rate*t)
}
