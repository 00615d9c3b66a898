package platoon

import (
	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// steadyStart is traffic with the ego moved to the lead's speed and the gap to keep.
type steadyStart struct {
	sim.Traffic
	shield  *safety.Shield // nil unless it can widen that gap
	hasLead bool
	offset  float64 // m; where the traffic takes the ego to have started
}

func (l *steadyStart) Start(cfg *sim.Config) vehicle.State {
	scene := l.Traffic.Scene(0, sim.Ego{State: l.Traffic.Start(cfg)})
	scene.FindLead()
	gap := cfg.Spacing.Gap(scene.Lead.Speed, scene.TimeGap)
	if l.shield != nil {
		gap = max(gap, l.shield.ShortestGap(scene.Lead.Speed))
	}
	l.hasLead, l.offset = scene.HasLead, scene.Lead.Gap-gap
	l.Traffic.Start(cfg)
	return vehicle.State{Speed: scene.Lead.Speed}
}

func (l *steadyStart) Scene(time float64, ego sim.Ego) sim.Scene {
	ego.Position += l.offset
	return l.Traffic.Scene(time, ego)
}

func (l *steadyStart) Err() error { return scenarios.FaultOf(l.Traffic) }

// A replay is the traffic behind a car that has driven already: that car and its
// own lead, on the same road and with the same driver's settings.
type replay struct {
	ahead    sim.Trace
	next     int
	secondID int
	cars     [2]sim.Car
}

func (w *replay) Start(*sim.Config) vehicle.State {
	w.next, w.secondID = 0, 1
	return vehicle.State{Speed: w.ahead[0].Ego.Speed}
}

func (w *replay) Scene(_ float64, ego sim.Ego) sim.Scene {
	row := &w.ahead[w.next]
	if w.next > 0 && row.LeadChanged(&w.ahead[w.next-1]) {
		w.secondID++
	}
	w.next++

	lead, second := &w.cars[0], &w.cars[1]
	*lead = sim.Car{
		Gap:   w.ahead[0].Lead.Gap + row.Ego.Position - ego.Position,
		Speed: row.Ego.Speed, Accel: row.Ego.Accel, Size: row.EgoSize.OrDefault(),
	}
	scene := row.Scene
	scene.Cars, scene.HasPedal = w.cars[:1], false
	if row.HasLead {
		*second, _ = row.Car(row.Lead.ID)
		second.ID, second.Gap, second.Hidden = w.secondID, lead.Gap+lead.Length+second.Gap, false
		scene.Cars = w.cars[:]
	}
	return scene
}
