// Package vehicle moves a car along one lane.
//
// A command u is held for one step and reaches the wheels through a lag,
// da/dt = (u − a)/τ, which is integrated exactly. A car never reverses: when
// its speed reaches zero, so does its acceleration. Units are SI, and braking
// is negative acceleration.
package vehicle

import (
	"cmp"
	"math"

	"github.com/headway/headway/internal/check"
)

// Params describes a car.
type Params struct {
	// Step is the time for which each command is held, in s.
	Step float64 `json:"step" yaml:"step"`
	// Lag is the time constant from command to acceleration, in s.
	Lag float64 `json:"lag" yaml:"lag"`
	// BrakeLag is the lag while the command is negative, in s; 0 means the same as lag.
	BrakeLag float64 `json:"brake_lag" yaml:"brake_lag"`
	// MinAccel is full braking, in m/s².
	MinAccel float64 `json:"min_accel" yaml:"min_accel" synonyms:"max_decel,max_braking: Braking is negative."`
	// MaxAccel is full throttle, in m/s².
	MaxAccel float64 `json:"max_accel" yaml:"max_accel"`
}

// Default returns a passenger car on a dry road.
func Default() Params {
	return Params{Step: 0.1, Lag: 0.5, MinAccel: -9, MaxAccel: 4}
}

// Validate reports the first impossible setting.
func (p Params) Validate() error {
	return cmp.Or(
		check.Range("step", p.Step, 0.01, 0.5),
		check.Range("lag", p.Lag, 0.01, 2),
		check.Range("brake_lag", p.Braking().Lag, 0.01, 2),
		check.Range("min_accel", p.MinAccel, -15, -1),
		check.Range("max_accel", p.MaxAccel, 0.1, 15),
	)
}

// Braking returns the car whose one lag is that of this car's brakes.
func (p Params) Braking() Params {
	if p.BrakeLag != 0 {
		p.Lag = p.BrakeLag
	}
	return p
}

// Clamp returns the nearest command within the car's limits.
func (p *Params) Clamp(u float64) float64 {
	switch {
	case u < p.MinAccel:
		return p.MinAccel
	case u > p.MaxAccel:
		return p.MaxAccel
	}
	return u
}

// Steps returns t seconds in whole steps, rounded up.
func (p *Params) Steps(t float64) int { return int(math.Ceil(t/p.Step - 1e-6)) }

// State is a car's motion at one instant.
type State struct {
	Position float64 // m
	Speed    float64 // m/s, never negative
	Accel    float64 // m/s²
}

// Hold returns the state after t seconds of constant acceleration, or at rest
// if that comes first. It is how a car without lag moves.
func (s State) Hold(t float64) State {
	if s.Accel < 0 && s.Speed+s.Accel*t <= 0 {
		return State{Position: s.Position - s.Speed*s.Speed/(2*s.Accel)}
	}
	return State{s.Position + t*(s.Speed+s.Accel*t/2), s.Speed + s.Accel*t, s.Accel}
}

// Follow returns the state after t seconds in which the acceleration follows u
// through a lag. It knows nothing of stopping, so the speed may turn negative.
func (s State) Follow(u, lag, t float64) State { return s.advance(u, lag, t, -math.Expm1(-t/lag)) }

// advance is [State.Follow], given response = 1 − exp(−t/τ).
func (s State) advance(u, lag, t, response float64) State {
	behind := lag * (s.Accel - u)
	return State{
		Position: s.Position + t*(s.Speed+u*t/2) + behind*(t-lag*response),
		Speed:    s.Speed + u*t + behind*response,
		Accel:    s.Accel + (u-s.Accel)*response,
	}
}

// A Model steps a car with the one lag, Lag. It holds no state of its own.
type Model struct {
	Params
	response float64
}

// New returns the model of a car with valid parameters.
func New(p Params) Model {
	return Model{Params: p, response: -math.Expm1(-p.Step / p.Lag)}
}

// Response is the share of u − a by which one step changes the acceleration a.
func (m *Model) Response() float64 { return m.response }

// Next returns the state one step after s, under the command u, which is first
// clamped to the car's limits.
func (m *Model) Next(s State, u float64) State { return m.Roll(s, m.Clamp(u)) }

// Roll is [Model.Next] without the limits, for a u that includes the pull of a grade.
func (m *Model) Roll(s State, u float64) State {
	if s.Speed <= 0 && s.Accel <= 0 {
		return m.fromRest(s.Position, u, m.Step)
	}
	// The acceleration stays between a and u, which rules out most stops.
	if s.Speed+min(s.Accel, u)*m.Step <= 0 {
		if t, stops := m.stopTime(s, u); stops {
			return m.fromRest(s.Follow(u, m.Lag, t).Position, u, m.Step-t)
		}
	}
	return s.advance(u, m.Lag, m.Step, m.response)
}

func (m *Model) fromRest(position, u, t float64) State {
	if u <= 0 {
		return State{Position: position}
	}
	s := State{}.Follow(u, m.Lag, t)
	// For a tiny t, rounding can leave these just below zero.
	return State{position + max(0, s.Position), max(0, s.Speed), s.Accel}
}

// stopTime returns the moment within the step at which the speed reaches zero.
func (m *Model) stopTime(s State, u float64) (t float64, stops bool) {
	end := m.Step
	if s.Accel < 0 && u > 0 { // the speed is least where the acceleration changes sign
		end = min(end, m.Lag*math.Log1p(-s.Accel/u))
	}
	if s.Follow(u, m.Lag, end).Speed > 0 {
		return 0, false
	}
	const stopHalvings = 48
	for range stopHalvings {
		if mid := (t + end) / 2; s.Follow(u, m.Lag, mid).Speed > 0 {
			t = mid
		} else {
			end = mid
		}
	}
	return t, true
}
