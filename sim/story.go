package sim

import (
	"slices"

	"github.com/headway/headway/safety"
)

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

// Shielded says whether the trace shows any sign of a shield.
func (t Trace) Shielded() bool {
	return slices.ContainsFunc(t, func(r Row) bool {
		return r.Guaranteed || r.Mode == safety.Recover || r.Mode == safety.Normal && r.Low < r.High && r.Interval != t[len(t)-1].Interval
	})
}

// SafeGap returns a function that gives the closest safe gap, in m, in a row that has
// a lead, by the shield of these valid settings. Threads may call it at the same time.
func (c Config) SafeGap() func(*Row) float64 {
	gap := safety.New(c.Shield, c.Vehicle).SafeGap
	if c.Flaws != (safety.Flaws{}) {
		gap = safety.NewRobust(c.Shield, c.Vehicle, c.Flaws).SafeGap
	}
	return func(r *Row) float64 {
		return gap(safety.State{Speed: r.Ego.Speed, Accel: r.Ego.Accel, HasLead: true, LeadSpeed: r.Lead.Speed, LeadAccel: r.Lead.Accel})
	}
}
