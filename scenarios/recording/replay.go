package recording

import (
	"math"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// secondIDs is added to the ID of a second car, to keep it apart from every lead's.
const secondIDs = 1_000_000_000

type replay struct {
	*Drive
	guaranteed   bool // no lead appears where the shield cannot guarantee the gap
	cfg          *sim.Config
	index        int // of the last sample that is not in the future
	lead, second replayed
	cars         [2]sim.Car
}

// A replayed car is on the road. Its Position is that of its rear.
type replayed struct {
	id float64 // 0 if there is none
	vehicle.State
}

func (r *replay) Start(cfg *sim.Config) vehicle.State {
	r.cfg, r.index, r.lead, r.second = cfg, 0, replayed{}, replayed{}
	return vehicle.State{Speed: or(r.samples[0].follower, r.samples[0].lead.speed)}
}

func (r *replay) Scene(time float64, ego sim.Ego) sim.Scene {
	dt, now := r.cfg.Vehicle.Step, r.samples[0].time+time
	entry := &r.samples[r.index] // the first sample with the latest lead
	for r.index+1 < len(r.samples) && r.samples[r.index+1].time <= now+tick {
		if r.index++; r.samples[r.index].lead.id != entry.lead.id {
			entry = &r.samples[r.index]
		}
	}
	present := &r.samples[r.index]
	scene := r.settings(present)
	scene.Last = time+dt > r.Duration()+tick

	r.lead.State = r.lead.Hold(dt)
	// No change of lead may hide a collision.
	if crashed := r.lead.id != 0 && r.lead.Position <= ego.Position; entry.lead.id != r.lead.id && !crashed {
		r.lead = replayed{entry.lead.id, vehicle.State{Position: ego.Position + r.entryGap(entry, ego.State, scene.TimeGap), Speed: entry.lead.speed}}
	}
	if r.lead.id == 0 {
		return scene
	}
	r.matchSpeed(&r.lead, now, func(s *sample) *car { return &s.lead })
	scene.HasLead = true
	scene.Lead = sim.Lead{ID: int(r.lead.id), Gap: r.lead.Position - ego.Position, Speed: r.lead.Speed, Accel: r.lead.Accel}

	if c := &present.second; c.id == 0 {
		r.second.id = 0
		return scene
	} else if c.id != r.second.id {
		r.second = replayed{c.id, vehicle.State{Position: r.lead.Position + sim.DefaultLength + c.gap, Speed: c.speed}}
	} else {
		r.second.State = r.second.Hold(dt)
	}
	r.matchSpeed(&r.second, now, func(s *sample) *car { return &s.second })
	r.cars[0] = scene.Lead.AsCar()
	r.cars[1] = sim.Car{ID: secondIDs + int(r.second.id), Gap: r.second.Position - ego.Position, Speed: r.second.Speed, Accel: r.second.Accel}
	scene.Cars = r.cars[:]
	return scene
}

// entryGap returns the gap, in m, at which a new lead appears.
func (r *replay) entryGap(s *sample, ego vehicle.State, timeGap float64) float64 {
	gap := or(s.lead.gap, r.cfg.Spacing.Gap(ego.Speed, timeGap)) + extraRoom(r.cfg, ego, s.follower, s.lead.speed)
	if r.guaranteed { // with a step and a least gap to spare, since the shield errs on the safe side
		used := r.cfg.GapUsed(vehicle.State{Speed: ego.Speed, Accel: ego.Accel}, sim.Lead{Speed: s.lead.speed, Accel: -r.cfg.Shield.LeadBraking})
		gap = max(gap, used+ego.Speed*r.cfg.Vehicle.Step+2*r.cfg.Shield.MinGap)
	}
	return gap
}

// extraRoom returns the gap, in m, that an ego which is faster than the recorded
// follower needs beyond the recorded one, so that a cut-in is never harder than the real one.
func extraRoom(cfg *sim.Config, ego vehicle.State, follower, lead float64) float64 {
	if !(ego.Speed > follower) {
		return 0
	}
	closes := func(speed float64) float64 { // m, under full braking
		return cfg.GapUsed(vehicle.State{Speed: speed, Accel: ego.Accel}, sim.Lead{Speed: lead})
	}
	return closes(ego.Speed) - closes(follower)
}

// matchSpeed picks the acceleration that brings a car to its recorded speed in one
// step. Past its last sample, a car holds its acceleration.
func (r *replay) matchSpeed(c *replayed, now float64, of func(*sample) *car) {
	i, dt := r.index, r.cfg.Vehicle.Step
	stays := func() bool { return i+1 < len(r.samples) && of(&r.samples[i+1]).id == c.id }
	for stays() && r.samples[i+1].time <= now+dt+tick {
		i++
	}
	switch s := &r.samples[i]; {
	case of(s).id != c.id:
	case math.Abs(s.time-now-dt) <= tick:
		c.Accel = (of(s).speed - c.Speed) / dt
	case stays():
		next := &r.samples[i+1]
		target := of(s).speed + (of(next).speed-of(s).speed)*(now+dt-s.time)/(next.time-s.time)
		c.Accel = (target - c.Speed) / dt
	}
	if c.Speed == 0 {
		c.Accel = max(0, c.Accel)
	}
}
