// Package signal names the quantities of a trace that charts and plots draw.
package signal

import (
	"math"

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

	Gap       Signal = func(r *sim.Row) float64 { return withLead(r, max(0, r.Lead.Gap)) }
	GapToKeep Signal = func(r *sim.Row) float64 { return withLead(r, r.GapToKeep) }
	LeadSpeed Signal = func(r *sim.Row) float64 { return withLead(r, r.Lead.Speed) }
)

func withLead(r *sim.Row, v float64) float64 {
	if !r.HasLead {
		return math.NaN()
	}
	return v
}

// Cars returns all the traffic of a row, which need not list a lone lead.
func Cars(r *sim.Row) []sim.Car {
	if len(r.Cars) == 0 && r.HasLead {
		return []sim.Car{r.Lead.AsCar()}
	}
	return r.Cars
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
