package sim

import (
	"math"
	"slices"

	"github.com/headway/headway/vehicle"
)

const (
	everydayDuration = 100 // s
	hardestBraking   = 10  // m/s²
	kmh              = 1 / 3.6
	// mostMovers is a line of three, a car that cuts in, and room to spare.
	mostMovers = 6
)

// everydayTraffic decides which cars are on the road; their drivers decide how they move.
type everydayTraffic struct {
	rng
	cfg      *Config
	setSpeed float64 // m/s
	timeGap  float64 // s
	flow     flow
	lined    bool // the lead follows a car of its own

	movers []mover
	lastID int
	lead   int // the ID of the last scene's, or 0
	// Until the ego is safe behind a new lead, which is next looked at then, in s, no car
	// brakes harder than the shield's cut-in braking.
	settling     bool
	nextLook     float64
	cutInBraking float64 // m/s²
	nextEvent    float64 // s

	room [mostMovers]mover
	cars [mostMovers]Car
}

// A mover is a car of the default size, and its driver.
type mover struct {
	driver
	id int
	laneChange
	// unlisted is a car too far up the line to matter, but for how it moves those behind it.
	unlisted bool
}

func (t *everydayTraffic) Start(cfg *Config) vehicle.State {
	t.rewind()
	t.cfg, t.movers, t.lastID, t.lead = cfg, t.room[:0], 0, 0
	t.cutInBraking = cfg.Safety().CutInBraking()
	t.setSpeed, t.timeGap = t.setting(30*kmh, 160*kmh), t.setting(1, 2.5)
	t.flow, t.lined, t.nextEvent = drawFlow(&t.rng, t.setSpeed), t.chance(0.3), t.uniform(5, 120)
	t.lined = t.lined || t.flow.platoon

	leadSpeed := t.flow.pace(&t.rng)
	ego := vehicle.State{Speed: min(leadSpeed, t.setSpeed+t.uniform(0, 5))}
	gap := cfg.Spacing.Gap(ego.Speed, t.timeGap)
	switch kind := t.uniform(0, 1); {
	case kind < 0.3: // following already
		gap *= t.uniform(0.9, 1.1)
	case kind < 0.7: // out of place
		ego.Speed = max(0, ego.Speed+t.uniform(-5, 5))
		gap *= math.Exp(t.uniform(-0.6, 0.7))
	case kind < 0.8: // in a queue
		ego.Speed, leadSpeed, gap = 0, 0, cfg.Spacing.Standstill*math.Exp(t.uniform(-0.3, 3))
	default: // on an empty road
		ego.Speed, t.nextEvent = t.setSpeed*t.uniform(0.7, 1.05), t.uniform(0, 5)
		return ego
	}
	t.place(t.split(), 0, ego, gap, leadSpeed)
	return ego
}

// setting draws a driver's setting. Drivers like the ends of a range, and a
// learner needs to see them.
func (t *everydayTraffic) setting(least, most float64) float64 {
	beyond := (most - least) / 10
	return min(max(t.uniform(least-beyond, most+beyond), least), most)
}

func (t *everydayTraffic) Scene(time float64, ego Ego) Scene {
	dt := t.cfg.Vehicle.Step
	if time > 0 {
		t.move(time, dt, ego.State)
	}
	switch lead := t.mover(t.lead); {
	case lead != nil && lead.Position <= ego.Position: // nothing may hide a collision
	case time >= t.nextEvent:
		t.event(time, ego.State, lead)
	case lead != nil && lead.Position-ego.Position > 1.25*t.horizon(): // it has driven away
		t.movers, t.nextEvent = t.movers[:0], time+5
	}

	scene := Scene{SetSpeed: t.setSpeed, TimeGap: t.timeGap, Last: time > everydayDuration-dt/2}
	if len(t.movers) == 1 && !t.movers[0].steers() {
		m := &t.movers[0]
		scene.HasLead, scene.Lead = true, Lead{ID: m.id, Gap: m.Position - ego.Position, Speed: m.Speed, Accel: m.Accel}
	} else {
		scene.Cars = t.list(ego.Position)
		scene.FindLead()
	}
	t.watch(time, ego.State, &scene)
	return scene
}

// watch notes a new lead, and later that the ego could stop behind it whatever it did.
func (t *everydayTraffic) watch(time float64, ego vehicle.State, scene *Scene) {
	const recovery, again = 10, 2 // s
	if lead := scene.Lead; lead.ID != t.lead {
		t.lead, t.settling, t.nextLook = lead.ID, true, time+recovery
	} else if t.settling && scene.HasLead && time >= t.nextLook {
		lead.Accel = -hardestBraking
		t.settling, t.nextLook = lead.Gap < t.cfg.GapUsed(ego, lead)+t.cfg.Shield.MinGap, time+again
	}
}

// list describes the cars, for an ego at a position.
func (t *everydayTraffic) list(position float64) []Car {
	cars := t.cars[:0]
	for i := range t.movers {
		if m := &t.movers[i]; !m.unlisted {
			cars = append(cars, Car{
				ID: m.id, Gap: m.Position - position, Speed: m.Speed, Accel: m.Accel,
				Lateral: m.lateral, LateralSpeed: m.lateralSpeed,
			})
		}
	}
	return cars
}

// move takes every car on by dt, to the time, and lets its driver choose again.
func (t *everydayTraffic) move(time, dt float64, ego vehicle.State) {
	for i := range t.movers {
		m := &t.movers[i]
		m.State = m.Hold(dt)
		if m.steers() {
			t.steer(m, time, dt, ego)
		}
	}
	var gone *mover
	for i := range t.movers {
		m := &t.movers[i]
		if ahead := t.ahead(m); ahead == nil {
			m.choose(time, dt, nil, 0)
		} else if gap := ahead.Position - m.Position - DefaultLength; gap > 0 {
			m.choose(time, dt, &ahead.State, gap)
		} else { // it gets out of the way, as cars do not crash here
			gone = ahead
		}
		hardest := t.cutInBraking
		if !t.settling && m.lateral == 0 {
			hardest = hardestBraking
		}
		if m.Accel = max(m.Accel, -hardest); m.done(time) {
			gone = m
		}
	}
	if gone != nil {
		id := gone.id
		t.movers = slices.DeleteFunc(t.movers, func(m mover) bool { return m.id == id })
	}
}

// ahead returns the nearest car in front of one, in its path, or nil.
func (t *everydayTraffic) ahead(of *mover) (nearest *mover) {
	for i := range t.movers {
		m := &t.movers[i]
		if m.Position > of.Position && math.Abs(m.lateral-of.lateral) < DefaultWidth && (nearest == nil || m.Position < nearest.Position) {
			nearest = m
		}
	}
	return nearest
}

// mover returns the car with an ID, or nil.
func (t *everydayTraffic) mover(id int) *mover {
	for i := range t.movers {
		if t.movers[i].id == id {
			return &t.movers[i]
		}
	}
	return nil
}

// horizon is the distance, in m, at which cars come into play.
func (t *everydayTraffic) horizon() float64 { return max(200, t.cfg.Shield.SensorRange) }

// event changes the cars: one comes into sight, cuts in, cuts out, or passes in the next lane.
func (t *everydayTraffic) event(time float64, ego vehicle.State, lead *mover) {
	d := t.split() // so that every controller meets the same events, whatever is drawn for this one
	t.nextEvent = time + t.uniform(15, 70)
	kind, near, pace := d.uniform(0, 1), d.uniform(0, 1), d.uniform(0, 1)
	keep, stoppedOrSlow := t.cfg.Spacing.Gap(ego.Speed, t.timeGap), ego.Speed*max(0, 1.8*pace-0.8)
	if lead == nil {
		t.place(d, time, ego, min(t.horizon(), (4+8*near)*(ego.Speed+2)), stoppedOrSlow)
		return
	}

	switch gap := lead.Position - ego.Position; {
	case kind < 0.5 && ego.Speed > 3:
		if kind < 0.2 && lead.Speed > 3 { // it makes room for the car that cuts in
			t.cutOut(&d, time+approach-2, lead)
		}
		t.addNeighbour(d, time, ego, kind < 0.35)
	case kind < 0.7: // a cut-in that the sensor did not see coming
		closing := min(10*pace-6, 0.5*ego.Speed)
		t.place(d, time, ego, min(gap, 1.5*keep)*(0.25+0.7*near), ego.Speed-closing)
	case kind < 0.88 && t.ahead(lead) != nil && lead.Speed > 3:
		t.cutOut(&d, time, lead)
	case kind < 0.88: // a cut-out, to the next car in the flow
		t.place(d, time, ego, gap+5+near*keep, max(0, lead.Speed+8*pace-4))
	case kind < 0.94: // a cut-out, to the tail of a queue
		t.place(d, time, ego, max(gap+5, (3+4*near)*ego.Speed), stoppedOrSlow)
	default:
		t.movers, t.nextEvent = t.movers[:0], time+3+10*near
	}
}

// avoidableGap returns the least gap, in m, at which a car of a speed may become the
// lead, and brake at once.
func (t *everydayTraffic) avoidableGap(ego vehicle.State, speed float64) float64 {
	return 1.2*t.cfg.GapUsed(ego, Lead{Speed: speed, Accel: -t.cutInBraking}) + t.cfg.Shield.MinGap + 0.5
}

// place clears the road for a new lead, at the gap or as much further on as makes
// it avoidable, and for the cars that it follows.
func (t *everydayTraffic) place(d rng, time float64, ego vehicle.State, gap, speed float64) {
	car := vehicle.State{Position: ego.Position + max(gap, t.avoidableGap(ego, speed)), Speed: speed}
	line := 1
	if t.lined {
		line = 2 + int(d.uniform(0, 2))
	}
	t.movers = t.movers[:0]
	for i := range line {
		m := t.add(&d, i < line-1, time, car)
		m.unlisted = i >= 2
		car.Position += DefaultLength + m.follower.gap(speed)*d.uniform(0.85, 1.15)
	}
}

// add puts a car on the road, in the ego's lane.
func (t *everydayTraffic) add(d *rng, follows bool, time float64, car vehicle.State) *mover {
	t.lastID++
	t.movers = append(t.movers, mover{id: t.lastID, driver: newDriver(d.pcg.Uint64(), t.flow, follows, time, t.cfg.Vehicle.Step, car)})
	return &t.movers[len(t.movers)-1]
}
