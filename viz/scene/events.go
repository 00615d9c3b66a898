package scene

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/viz/internal/axis"
)

// An event is a moment worth a mark on the timeline.
type event struct {
	time  float64 // s
	label string
	ink   color.NRGBA
}

// findEvents returns what the traffic and the driver did, and every collision, in order.
func (s *Scene) findEvents() []event {
	const (
		braking = -2.0  // m/s², the lead's gentlest braking that is an event
		far     = 120.0 // m; a car that appears beyond it has not cut in
		calm    = 3.0   // s without it, after which it is a new event
	)
	var events []event
	trace := s.longest().Trace
	braked, entered := trace[0].Time-calm, trace[0].Time-calm
	for i := range trace {
		row, before := &trace[i], &trace[max(0, i-1)]
		add := func(label string, ink color.NRGBA) { events = append(events, event{row.Time, label, ink}) }
		switch {
		case row.CutIn(before) && row.Lead.Gap > far:
			add("new lead", warning)
		case row.CutIn(before):
			add("cut-in", warning)
		case row.LeadChanged(before):
			add("cut-out", warning)
		}
		if row.HasLead && row.Lead.Accel <= braking {
			if row.Time-braked >= calm {
				add("lead brakes", bright)
			}
			braked = row.Time
		}
		for _, other := range row.Cars {
			switch was, _ := before.Car(other.ID); {
			case other.Ghost && !was.Ghost:
				add("false target", belief)
			case other.Hidden && !was.Hidden && other.ID == row.Lead.ID:
				add("lead lost", belief)
			}
		}
		if row.Cap == safety.ByEntering && before.Cap != row.Cap {
			if row.Time-entered >= calm {
				add("car moves in", warning)
			}
			entered = row.Time
		}
		if row.HasPedal && !before.HasPedal {
			add("pedal", dim)
		}
		if row.SetSpeed != before.SetSpeed && finite.Is(row.SetSpeed) {
			add("set speed "+axis.Number(row.SetSpeed, 0)+" m/s", dim)
		}
		if row.TimeGap != before.TimeGap && finite.Is(row.TimeGap) {
			add("time gap "+axis.Number(row.TimeGap, 1)+" s", dim)
		}
	}
	for _, c := range s.cars {
		if c.row(c.end()).Collision() {
			events = append(events, event{c.end(), "collision", danger})
		} else if c.row(c.end()).Contact != nil {
			events = append(events, event{c.end(), "side contact", warning})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.time, b.time) })
	return events
}

// NextEvent returns the time of the first mark on the timeline after a time, or the end.
func (s *Scene) NextEvent(time float64) float64 {
	for _, e := range s.events {
		if e.time > time+instant {
			return e.time
		}
	}
	return s.end
}
