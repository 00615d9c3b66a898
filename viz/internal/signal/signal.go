// Package signal names the quantities of a trace that charts and plots draw.
package signal

import (
	"math"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// A Signal reads one quantity from a row, in SI units. It is NaN where the row lacks it.
type Signal func(*sim.Row) float64

// The signals.
var (
	Speed    Signal = func(r *sim.Row) float64 { return r.Ego.Speed }
	Accel    Signal = func(r *sim.Row) float64 { return r.Ego.Accel }
	SetSpeed Signal = func(r *sim.Row) float64 { return r.SetSpeed }
	Request  Signal = func(r *sim.Row) float64 { return r.Request }
	Command  Signal = func(r *sim.Row) float64 { return r.Command }
	Low      Signal = func(r *sim.Row) float64 { return r.Low }
	High     Signal = func(r *sim.Row) float64 { return r.High }

	Gap         Signal = func(r *sim.Row) float64 { return withLead(r, max(0, r.Lead.Gap)) }
	GapToKeep   Signal = func(r *sim.Row) float64 { return withLead(r, r.GapToKeep) }
	ShortestGap Signal = func(r *sim.Row) float64 { return withLead(r, r.ShortestGap) }
	LeadSpeed   Signal = func(r *sim.Row) float64 { return withLead(r, r.Lead.Speed) }
)

func withLead(r *sim.Row, v float64) float64 {
	if !r.HasLead {
		return math.NaN()
	}
	return v
}

// Flanked says whether the trace has a real car beside the ego's lane.
func Flanked(trace sim.Trace) bool {
	for i := range trace {
		for j := range trace[i].Cars {
			if other := &trace[i].Cars[j]; !other.Ghost && !trace[i].InPath(other) {
				return true
			}
		}
	}
	return false
}

// ShieldDecidesGap says that the shield allows no gap as short as the driver's setting asks for.
func ShieldDecidesGap(r *sim.Row) bool { return r.HasLead && r.ShortestGap > r.GapToKeep }

// ShieldDecidesAnyGap says that it does so in some row.
func ShieldDecidesAnyGap(trace sim.Trace) bool {
	for i := range trace {
		if ShieldDecidesGap(&trace[i]) {
			return true
		}
	}
	return false
}

// ShieldDecidesSpeed says that the sensor's range, and not the set speed, keeps the car from going faster.
func ShieldDecidesSpeed(r *sim.Row) bool { return r.Cap == safety.BySight && r.HeldBack() }

// Limits says whether the car with an ID sets the high end of the interval.
func Limits(r *sim.Row, id int) bool { return r.Cap >= safety.ByGap && r.CappedBy == id }

// Tracks returns the cars as the controller saw them, if the row has that.
func Tracks(r *sim.Row) []safety.Track {
	if r.Seen == nil {
		return nil
	}
	return r.Seen.Objects
}
