package sim

import (
	"math"

	"github.com/headway/headway/vehicle"
)

const (
	everydayDuration = 100 // s
	kmh              = 1 / 3.6
)

// everydayTraffic decides which car leads; a driver decides how that car moves.
type everydayTraffic struct {
	dice
	cfg      *Config
	setSpeed float64 // m/s
	timeGap  float64 // s

	hasLead  bool
	id       int
	lead     driver
	settling bool    // a new lead holds its speed until the ego is safe behind it
	nextSwap float64 // s
}

func (t *everydayTraffic) Start(cfg *Config) vehicle.State {
	t.rewind()
	t.cfg, t.id, t.hasLead = cfg, 0, false
	t.setSpeed, t.timeGap = t.setting(30*kmh, 160*kmh), t.setting(1, 2.5)
	t.lead.start(t.pcg.Uint64(), t.setSpeed)
	t.nextSwap = t.uniform(10, 120)

	leadSpeed := t.lead.pace()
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
		ego.Speed, t.nextSwap = t.setSpeed*t.uniform(0.7, 1.05), t.uniform(0, 5)
		return ego
	}
	t.place(0, ego, gap, leadSpeed)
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
	if t.hasLead && time > 0 {
		t.settling = t.settling && ego.Recovering
		t.lead.drive(time, dt, t.settling)
	}
	gap := t.lead.Position - ego.Position
	switch {
	case t.hasLead && gap <= 0: // nothing may hide a collision
	case time >= t.nextSwap:
		t.swap(time, ego.State)
	case t.hasLead && gap > 1.25*t.horizon(): // it has driven away
		t.hasLead, t.nextSwap = false, time+5
	}

	scene := Scene{HasLead: t.hasLead, SetSpeed: t.setSpeed, TimeGap: t.timeGap, Last: time > everydayDuration-dt/2}
	if t.hasLead {
		scene.Lead = Lead{ID: t.id, Gap: t.lead.Position - ego.Position, Speed: t.lead.Speed, Accel: t.lead.Accel}
	}
	return scene
}

// horizon is the distance, in m, at which cars come into play.
func (t *everydayTraffic) horizon() float64 { return max(200, t.cfg.Shield.SensorRange) }

// swap changes the lead: one comes into sight, cuts in, or cuts out.
func (t *everydayTraffic) swap(time float64, ego vehicle.State) {
	// Drawn whether used or not, so that every controller meets the same dice.
	kind, near, pace := t.uniform(0, 1), t.uniform(0, 1), t.uniform(0, 1)
	t.nextSwap = time + t.uniform(15, 90)
	keep, gap := t.cfg.Spacing.Gap(ego.Speed, t.timeGap), t.lead.Position-ego.Position
	stoppedOrSlow := ego.Speed * max(0, 1.5*pace-0.5)

	switch {
	case !t.hasLead:
		t.place(time, ego, min(t.horizon(), (4+8*near)*(ego.Speed+2)), stoppedOrSlow)
	case kind < 0.5: // cut-in
		closing := min(10*pace-6, 0.5*ego.Speed)
		t.place(time, ego, min(gap, 1.5*keep)*(0.25+0.7*near), ego.Speed-closing)
	case kind < 0.8: // cut-out, to the next car in the flow
		t.place(time, ego, gap+5+near*keep, max(0, t.lead.Speed+8*pace-4))
	case kind < 0.9: // cut-out, to the tail of a queue
		t.place(time, ego, max(gap+5, (3+4*near)*ego.Speed), stoppedOrSlow)
	default:
		t.hasLead, t.nextSwap = false, time+3+10*near
	}
}

// place puts a new lead at the gap, or as much further on as makes it avoidable.
func (t *everydayTraffic) place(time float64, ego vehicle.State, gap, speed float64) {
	gap = max(gap, 1.2*t.cfg.GapUsed(ego, Lead{Speed: speed})+t.cfg.Shield.MinGap+0.5)
	t.id++
	t.hasLead, t.settling = true, true
	t.lead.appear(time, vehicle.State{Position: ego.Position + gap, Speed: speed})
}
