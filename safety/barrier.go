package safety

import (
	"cmp"

	"github.com/headway/headway/internal/check"
)

// Barriers are two control barrier functions for following a lead. With the lag
// τ removed, q = v + τa and room = gap − τv − the least gap, they are
//
//	h₁ = room − TimeGap·q
//	h₂ = room + (v_lead² − q²) / (2·Braking)
//
// and each must decay no faster than a rate λ that the controller chooses:
// dh/dt ≥ −λh. They shape how a controller drives. The guarantee does not rest
// on them, since they ignore sampling and the car's limits.
type Barriers struct {
	// TimeGap is in s. With the lag added, it should not exceed the driver's time gap.
	TimeGap float64 `json:"time_gap" yaml:"time_gap"`
	// Braking is the deceleration of both cars, in m/s², that h₂ leaves room for.
	Braking float64 `json:"braking" yaml:"braking"`
	// MinRate is the least decay rate, in 1/s.
	MinRate float64 `json:"min_rate" yaml:"min_rate"`
	// MaxRate is the greatest decay rate, in 1/s.
	MaxRate float64 `json:"max_rate" yaml:"max_rate"`
}

// DefaultBarriers returns barriers that leave room for comfortable braking.
func DefaultBarriers() Barriers {
	return Barriers{TimeGap: 0.3, Braking: 3.5, MinRate: 0.1, MaxRate: 1}
}

// Validate reports the first impossible setting.
func (b Barriers) Validate() error {
	return cmp.Or(
		check.Range("time_gap", b.TimeGap, 0.01, 3),
		check.Range("braking", b.Braking, 0.1, 15),
		check.Range("min_rate", b.MinRate, 0.001, 10),
		check.Range("max_rate", b.MaxRate, b.MinRate, 10),
	)
}

// A Row is the condition dh/dt + λh ≥ 0 for one barrier, under a command u.
type Row struct {
	H     float64 // m
	Drift float64 // dh/dt at u = 0, in m/s
	Gain  float64 // what each m/s² of u takes from dh/dt, in s; never negative
}

// Slack is dh/dt + λh, in m/s.
func (r Row) Slack(command, rate float64) float64 { return r.Drift - r.Gain*command + rate*r.H }

// Rows returns both conditions in a state with a lead, for a car with the given
// lag, in s, and a least gap in m.
func (b Barriers) Rows(x *State, lag, minGap float64) [2]Row {
	q, room := max(0, x.Speed+lag*x.Accel), x.Gap-lag*x.Speed-minGap
	opening := x.LeadSpeed - q
	return [2]Row{
		{H: room - b.TimeGap*q, Drift: opening, Gain: b.TimeGap},
		{
			H:     room + (x.LeadSpeed*x.LeadSpeed-q*q)/(2*b.Braking),
			Drift: opening + x.LeadSpeed*x.LeadAccel/b.Braking,
			Gain:  q / b.Braking,
		},
	}
}
