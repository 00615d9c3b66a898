package falsify

import (
	"math"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// rules hold what the traffic may do to one car.
type rules struct {
	cfg                       sim.Config
	nominal                   sim.Config     // the same car, with only the flaws that it always has
	shield                    *safety.Shield // asked about gaps, and never driven
	topSpeed                  float64        // m/s that the car's sight allows
	leadBraking, cutInBraking float64        // m/s²
}

func newRules(cfg sim.Config) (*rules, error) {
	shield, err := safety.New(cfg.Safety())
	if err != nil {
		return nil, err
	}
	nominal := cfg
	nominal.Flaws = safety.Flaws{Grip: cfg.Flaws.Grip, SensorDelay: cfg.Flaws.SensorDelay, DeadTime: cfg.Flaws.DeadTime}
	return &rules{
		cfg: cfg, nominal: nominal, shield: shield, topSpeed: math.Floor(100*shield.TopSpeed()) / 100,
		leadBraking: cfg.Shield.LeadBraking, cutInBraking: cfg.Safety().CutInBraking(),
	}, nil
}

// safeGap is that from which full braking keeps the least gap, in m, whatever the lead does.
func (r *rules) safeGap(ego vehicle.State, leadSpeed float64) float64 {
	return r.shield.SafeGap(safety.State{Speed: ego.Speed, Accel: ego.Accel, HasLead: true, LeadSpeed: leadSpeed})
}

// avoidableGap estimates the gap, in m, from which full braking leaves the shield's last gap
// behind a lead that holds its acceleration. A replay decides whether it really does.
func (r *rules) avoidableGap(ego vehicle.State, lead sim.Lead) float64 {
	return r.nominal.GapUsed(ego, lead) + r.cfg.Shield.LastGap
}

// An adversary is the traffic of an attack. It writes a scenario as it goes and
// plays that, so the scenario alone repeats the episode exactly.
type adversary struct {
	*scenarios.Improvisation
	*rules
	attack attack
	driven func() sim.Trace // the episode's rows so far

	made int     // moves so far
	last float64 // s, the time of the latest
	// The lead is settled once the ego could survive its hardest braking. Until then it is new.
	leadID  int
	settled bool
	unfair  bool // a new lead has braked harder than it may
}

const (
	aftermath = 12   // s that an episode lasts after its last move
	instant   = 1e-9 // s that are put down to rounding
	otherName = "other"
	otherID   = 2
)

func (a *adversary) Start(cfg *sim.Config) vehicle.State {
	plan := &a.attack
	ego := vehicle.State{Speed: hundredths(plan.speed)}
	s := scenarios.Scenario{
		Duration: aftermath,
		Ego: scenarios.Ego{Speed: scenarios.Speed(ego.Speed), Controls: scenarios.Controls{
			SetSpeed: new(scenarios.Speed(hundredths(plan.setSpeed))),
			TimeGap:  new(scenarios.Seconds(hundredths(plan.timeGap))),
		}},
		Lead: plan.lead.at(a.safeGap(ego, plan.lead.speed)),
	}
	for _, m := range plan.moves {
		s.Duration += scenarios.Seconds(math.Ceil(m.wait))
	}
	switch plan.lane {
	case sameLane:
		beyond := max(float64(s.Lead.Gap)+sim.DefaultLength+1, a.safeGap(ego, plan.other.speed))
		s.Cars = []scenarios.Neighbour{{Name: otherName, Car: *plan.other.at(beyond)}}
	case nextLane:
		s.Cars = []scenarios.Neighbour{{Name: otherName, Car: *plan.other.at(0), Lateral: sim.LaneWidth}}
	case absent:
	}
	a.Improvisation = scenarios.Improvise(s)
	return a.Improvisation.Start(cfg)
}

// at returns the car, its spare beyond a gap in m.
func (e entrant) at(gap float64) *scenarios.Car {
	return &scenarios.Car{Gap: scenarios.Metres(math.Ceil(100*(gap+e.spare)) / 100), Speed: scenarios.Speed(hundredths(e.speed))}
}

func (a *adversary) Scene(time float64, ego sim.Ego) sim.Scene {
	if rows := a.driven(); len(rows) > 0 {
		a.watch(&rows[len(rows)-1])
		if a.made < len(a.attack.moves) && time > a.last+a.attack.moves[a.made].wait-instant {
			a.make(a.attack.moves[a.made], time, ego.State)
		}
	}
	return a.Improvisation.Scene(time, ego)
}

func (a *adversary) watch(row *sim.Row) {
	if !row.HasLead || row.Lead.ID != a.leadID {
		a.leadID, a.settled = row.Lead.ID, false
	}
	if row.HasLead && !a.settled {
		recovering := row.Reason != safety.NoReason && !row.Reason.Contradicts()
		a.settled = !recovering && row.Lead.Gap >= a.safeGap(row.Ego, row.Lead.Speed)
		a.unfair = a.unfair || row.Lead.Accel < -a.cutInBraking
	}
}

func (a *adversary) make(m move, time float64, ego vehicle.State) {
	e := scenarios.Event{At: scenarios.Seconds(time)}
	onOther := m.isOthers()
	if onOther {
		e.Car = otherName
	} else if a.attack.lane != absent {
		e.Car = "lead"
	}
	hardest := a.cutInBraking
	if a.settled && m.kind != newLead && onOther == (a.attack.lane != absent && a.leadID == otherID) {
		hardest = a.leadBraking
	}
	accel := max(hundredths(m.accel), -math.Floor(100*hardest)/100)

	switch m.kind {
	case leadAccel, otherAccel:
		e.Accel = new(scenarios.Accel(accel))
	case moveIn:
		e.MoveTo = &scenarios.Move{Speed: scenarios.Speed(hundredths(m.sideways))}
	case moveOut:
		e.MoveTo = &scenarios.Move{Lateral: sim.LaneWidth, Speed: scenarios.Speed(hundredths(m.sideways))}
	case newLead:
		car := m.at(a.avoidableGap(ego, sim.Lead{Speed: m.speed, Accel: accel}))
		car.Gap = max(car.Gap, scenarios.Metres(a.cfg.Shield.MinGap+0.001)) // or rounding would put it under that gap
		if float64(car.Gap) < a.LeadAt(time).Position-ego.Position {
			e.CutIn = car
		} else {
			e.CutOut = &scenarios.Revealed{Gap: &car.Gap, Speed: &car.Speed}
		}
		if accel != 0 {
			e.Accel = new(scenarios.Accel(accel))
		}
	}
	a.Add(e)
	a.made, a.last = a.made+1, time
}

func hundredths(v float64) float64 { return math.Round(100*v) / 100 }
