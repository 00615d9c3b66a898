package falsify

import (
	"math"
	"slices"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// An attack is a plan for the traffic. Whatever its values, it is fair: the lead
// brakes no harder than the shield assumes, and each new lead is avoidable.
type attack struct {
	speed, setSpeed, timeGap float64
	lead                     arrival
	moves                    []move
}

// An arrival is a new lead.
type arrival struct {
	speed float64 // m/s
	spare float64 // m beyond the least gap at which it is avoidable
}

// A move is a change of the lead's acceleration, or a new lead.
type move struct {
	wait    float64 // s after the move before it
	arrives bool
	accel   float64 // m/s²
	arrival
}

// A knob is one number of an attack, and its range.
type knob struct {
	value  *float64
	lo, hi float64
}

func (a *attack) knobs(cfg *sim.Config) []knob {
	const top = 45 // m/s
	knobs := []knob{
		{&a.speed, 0, top}, {&a.setSpeed, 5, top}, {&a.timeGap, sim.MinTimeGap, sim.MaxTimeGap},
		{&a.lead.speed, 0, top}, {&a.lead.spare, 0, 100},
	}
	for i := range a.moves {
		m := &a.moves[i]
		if knobs = append(knobs, knob{&m.wait, 0.1, 12}); m.arrives {
			knobs = append(knobs, knob{&m.speed, 0, top}, knob{&m.spare, 0, 30})
		} else {
			knobs = append(knobs, knob{&m.accel, -cfg.Shield.LeadBraking, 4})
		}
	}
	return knobs
}

func (a attack) clone() attack {
	a.moves = slices.Clone(a.moves)
	return a
}

// An adversary is the traffic of an attack. It writes a scenario as it goes and
// plays that, so the scenario alone repeats the episode exactly.
type adversary struct {
	*scenarios.Improvisation
	attack attack
	cfg    *sim.Config

	made     int     // moves so far
	last     float64 // s, the time of the latest
	settling bool    // the lead is new, and must hold its speed
}

const (
	aftermath = 12   // s that an episode lasts after its last move
	instant   = 1e-9 // s that are put down to rounding
	patience  = 25   // s for which a move waits for the ego to be safe
)

func (a *adversary) Start(cfg *sim.Config) vehicle.State {
	a.cfg, a.made, a.last, a.settling = cfg, 0, 0, true
	speed := hundredths(a.attack.speed)
	a.Improvisation = scenarios.Improvise(scenarios.Scenario{
		Duration: aftermath + patience,
		Ego: scenarios.Ego{Speed: scenarios.Speed(speed), Controls: scenarios.Controls{
			SetSpeed: new(scenarios.Speed(hundredths(a.attack.setSpeed))),
			TimeGap:  new(scenarios.Seconds(hundredths(a.attack.timeGap))),
		}},
		Lead: a.place(vehicle.State{Speed: speed}, a.attack.lead),
	})
	return a.Improvisation.Start(cfg)
}

func (a *adversary) Scene(time float64, ego sim.Ego) sim.Scene {
	if a.made < len(a.attack.moves) && time > 0 {
		car := a.LeadAt(time)
		lead := sim.Lead{Gap: car.Position - ego.Position, Speed: car.Speed}
		a.settling = a.settling && (ego.Recovering || !a.covered(ego.State, lead))
		if m := a.attack.moves[a.made]; time > a.last+m.wait-instant && !a.settling && lead.Gap > 0 {
			a.make(m, time, ego.State, lead)
		}
	}
	return a.Improvisation.Scene(time, ego)
}

// covered says whether full braking would keep the least gap, whatever the lead did.
func (a *adversary) covered(ego vehicle.State, lead sim.Lead) bool {
	lead.Accel = -a.cfg.Shield.LeadBraking
	least, _ := a.cfg.BrakeInFull(ego, lead)
	return least >= a.cfg.Shield.MinGap
}

func (a *adversary) make(m move, time float64, ego vehicle.State, lead sim.Lead) {
	e := scenarios.Event{At: scenarios.Seconds(time)}
	if !m.arrives {
		e.Accel = new(scenarios.Accel(max(hundredths(m.accel), -a.cfg.Shield.LeadBraking)))
	} else if car := a.place(ego, m.arrival); float64(car.Gap) < lead.Gap {
		e.CutIn = car
	} else {
		e.CutOut = &scenarios.Revealed{Gap: &car.Gap, Speed: &car.Speed}
	}
	a.Add(e)
	a.made, a.last, a.settling = a.made+1, time, m.arrives

	a.Duration = scenarios.Seconds(math.Ceil(time + aftermath))
	if a.made < len(a.attack.moves) {
		a.Duration += patience
	}
}

// place returns a car that full braking would miss by the shield's last gap or more.
func (a *adversary) place(ego vehicle.State, car arrival) *scenarios.Car {
	speed := hundredths(car.speed)
	gap := max(a.cfg.GapUsed(ego, sim.Lead{Speed: speed})+a.cfg.Shield.LastGap, a.cfg.Shield.MinGap) + car.spare
	return &scenarios.Car{Gap: scenarios.Metres(math.Ceil(100*gap) / 100), Speed: scenarios.Speed(speed)}
}

func hundredths(v float64) float64 { return math.Round(100*v) / 100 }
