package sim

import (
	"cmp"
	"slices"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// A Row is the true state at one time, and the command applied from then on.
type Row struct {
	Time   float64 // s
	Ego    vehicle.State
	Energy float64 // Wh, used since time 0
	Scene
	GapToKeep   float64 // m
	ShortestGap float64 // m, about the least that the shield allows at this speed; 0 with the shield off
	safety.Decision
	Request float64 // m/s², from the controller
	Command float64 // m/s², to the car
	// Contact is set if the ego has touched a car since the row before. That ends the episode.
	Contact *Contact
	// Seen is what the controller saw, under [Config.KeepSeen].
	Seen *Observation
}

// Collision says whether the ego has run into its lead.
func (r *Row) Collision() bool { return r.HasLead && r.Lead.Gap <= 0 }

// LeadChanged says whether the lead is another car than in the row before, or has
// appeared or gone.
func (r *Row) LeadChanged(before *Row) bool {
	return r.HasLead != before.HasLead || r.HasLead && r.Lead.ID != before.Lead.ID
}

// CutIn says whether a car has come between the ego and its lead of the row
// before. Any other change of lead is a cut-out.
func (r *Row) CutIn(before *Row) bool {
	return r.HasLead && r.LeadChanged(before) && (!before.HasLead || r.Lead.Gap < before.Lead.Gap)
}

// A Trace is an episode's rows, from time 0 to its end.
type Trace []Row

// MaxTraceCars is the most cars that a trace keeps of one row: the lead, and the nearest.
const MaxTraceCars = 64

// Add appends a copy of the row that shares nothing with the episode, which
// overwrites its cars and observations as it moves on.
func (t *Trace) Add(row *Row) {
	*t = append(*t, *row)
	r := &(*t)[len(*t)-1]
	r.Cars = slices.Clone(r.nearestCars())
	if seen := r.Seen; seen != nil {
		r.Seen = &Observation{Time: seen.Time, Observation: seen.Observation, Objects: slices.Clone(seen.Objects)}
	}
}

func (r *Row) nearestCars() []Car {
	if len(r.Cars) <= MaxTraceCars {
		return r.Cars
	}
	squared := func(c *Car) float64 {
		if r.HasLead && c.ID == r.Lead.ID {
			return 0
		}
		return c.Gap*c.Gap + c.Lateral*c.Lateral
	}
	nearer := func(a, b Car) int { return cmp.Compare(squared(&a), squared(&b)) }
	return slices.SortedStableFunc(slices.Values(r.Cars), nearer)[:MaxTraceCars]
}

// Shielded says whether the trace shows any sign of a shield.
func (t Trace) Shielded() bool {
	var before safety.Interval // the last that left the controller a choice
	for _, r := range t {
		// Without a shield, only a request that is not finite is an emergency, and the interval never changes.
		if r.Guaranteed || r.ShortestGap > 0 || r.Mode == safety.Recover || r.Mode == safety.Emergency && finite.Is(r.Request) {
			return true
		}
		if r.Low < r.High {
			if before.Low < before.High && r.Interval != before {
				return true
			}
			before = r.Interval
		}
	}
	return false
}
