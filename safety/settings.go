package safety

import (
	"cmp"

	"github.com/headway/headway/internal/check"
)

// A LeadModel is what the shield assumes of the lead.
type LeadModel string

const (
	// WorstCase assumes that the lead may brake in full at any moment.
	WorstCase LeadModel = "worst-case"
	// Constant is the ConstraintNet paper's rule: the lead holds its present
	// acceleration, and the ego never brakes beyond comfort. A lead that starts
	// to brake can defeat it, so it guarantees nothing.
	Constant LeadModel = "constant"
)

const slowSpeed, fastSpeed = 5, 20 // m/s

// A Limit is a magnitude that depends on speed as those of ISO 15622 do:
// constant up to 5 m/s and from 20 m/s, and linear between.
type Limit struct {
	// Slow is the limit up to 5 m/s.
	Slow float64 `json:"slow" yaml:"slow"`
	// Fast is the limit from 20 m/s.
	Fast float64 `json:"fast" yaml:"fast"`
}

// At returns the limit at a speed in m/s.
func (l Limit) At(speed float64) float64 {
	switch {
	case speed <= slowSpeed:
		return l.Slow
	case speed >= fastSpeed:
		return l.Fast
	}
	return l.Slow + (l.Fast-l.Slow)*(speed-slowSpeed)*(1.0/(fastSpeed-slowSpeed))
}

func (l Limit) share(of float64) Limit { return Limit{of * l.Slow, of * l.Fast} }

func (l Limit) least() float64 { return min(l.Slow, l.Fast) }

func (l Limit) validate() error {
	return cmp.Or(check.Range("slow", l.Slow, 0.1, 100), check.Range("fast", l.Fast, 0.1, 100))
}

// Settings are the shield's limits and assumptions.
type Settings struct {
	// LeadModel is worst-case, or constant for the paper's rule.
	LeadModel LeadModel `json:"lead_model" yaml:"lead_model"`
	// MinGap is the gap that the guarantee keeps, in m.
	MinGap float64 `json:"min_gap" yaml:"min_gap"`
	// LastGap is the gap, in m, for which the car brakes in full after a cut-in.
	LastGap float64 `json:"last_gap" yaml:"last_gap"`
	// LeadBraking is the hardest braking of a lead that the guarantee covers, in m/s².
	LeadBraking float64 `json:"lead_braking" yaml:"lead_braking"`
	// CutInBraking is the braking of a new lead, in m/s², that is survived from its first step; 0 means two thirds of the car's surest full braking.
	CutInBraking float64 `json:"cut_in_braking" yaml:"cut_in_braking"`
	// OrdinaryBraking is the braking of a lead, in m/s², that must cause no emergency.
	OrdinaryBraking float64 `json:"ordinary_braking" yaml:"ordinary_braking"`
	// SensorRange is how far ahead a lead is seen, in m; 0 means no limit.
	SensorRange float64 `json:"sensor_range" yaml:"sensor_range"`
	// Braking limits deceleration outside an emergency, in m/s².
	Braking Limit `json:"braking" yaml:"braking"`
	// Accel limits acceleration, in m/s².
	Accel Limit `json:"accel" yaml:"accel"`
	// Jerk limits jerk of both signs outside an emergency, in m/s³.
	Jerk Limit `json:"jerk" yaml:"jerk"`
	// RecoveryTime is the time constant with which too short a gap reopens, in s.
	RecoveryTime float64 `json:"recovery_time" yaml:"recovery_time"`
	// CruiseGain is the rate at which the speed closes on the set speed, in 1/s.
	CruiseGain float64 `json:"cruise_gain" yaml:"cruise_gain"`
	// CruiseBraking is the most braking used to slow to the set speed, in m/s².
	CruiseBraking float64 `json:"cruise_braking" yaml:"cruise_braking"`
}

// DefaultSettings returns the comfort limits of ISO 15622, and a guarantee of 2 m
// against a lead that brakes at 10 m/s².
func DefaultSettings() Settings {
	return Settings{
		LeadModel:       WorstCase,
		MinGap:          2,
		LastGap:         0.5,
		LeadBraking:     10,
		OrdinaryBraking: 3.5,
		SensorRange:     200,
		Braking:         Limit{Slow: 5, Fast: 3.5},
		Accel:           Limit{Slow: 4, Fast: 2},
		Jerk:            Limit{Slow: 5, Fast: 2.5},
		RecoveryTime:    4,
		CruiseGain:      0.5,
		CruiseBraking:   1.1,
	}
}

// Validate reports the first impossible setting.
func (s Settings) Validate() error {
	return cmp.Or(
		check.OneOf("lead_model", s.LeadModel, WorstCase, Constant),
		check.Range("min_gap", s.MinGap, 0.1, 50),
		check.Range("last_gap", s.LastGap, 0.01, s.MinGap),
		check.Range("lead_braking", s.LeadBraking, 0.5, 30),
		check.Range("cut_in_braking", s.CutInBraking, 0, 30),
		check.Range("ordinary_braking", s.OrdinaryBraking, 0.1, 30),
		check.That(s.SensorRange == 0 || s.SensorRange >= s.MinGap+10 && s.SensorRange <= 1e4,
			"sensor_range", "must be from min_gap + 10 to 10000, or 0 for no limit"),
		check.In("braking", s.Braking.validate()),
		check.In("accel", s.Accel.validate()),
		check.In("jerk", s.Jerk.validate()),
		check.Range("recovery_time", s.RecoveryTime, 0.5, 60),
		check.Range("cruise_gain", s.CruiseGain, 0.01, 2),
		check.Range("cruise_braking", s.CruiseBraking, 0.1, 10),
	)
}
