package recording

import (
	"cmp"
	"math"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A sample is one row of a drive. What the file does not say is NaN.
type sample struct {
	time             float64 // s
	leader, follower float64 // m/s
	gap              float64 // m
	id               float64 // of the lead; 0 on an empty road
	setSpeed         float64 // m/s
	timeGap          float64 // s
}

// A Drive is an unbroken stretch of a recording: a leader, and perhaps its follower.
type Drive struct {
	// Name tells the drive from the others in its file, as in "pair 17" or "car 2, part 1".
	Name string
	// SetSpeed, in m/s, and TimeGap, in s, replace the driver's settings unless they are 0.
	SetSpeed, TimeGap float64

	samples  []sample
	setSpeed float64 // m/s, where the samples give none
}

func newDrive(samples []sample) *Drive {
	const spare = 5 // m/s
	d := &Drive{samples: samples, setSpeed: sim.DefaultSetSpeed}
	for i := range samples {
		if s := &samples[i]; s.leader+spare > d.setSpeed {
			d.setSpeed = s.leader + spare
		}
	}
	d.setSpeed = max(d.setSpeed, or(samples[0].follower, 0))
	return d
}

// or returns v if it is known.
func or(v, otherwise float64) float64 {
	if known(v) {
		return v
	}
	return otherwise
}

// Duration returns the length of the drive, in s.
func (d *Drive) Duration() float64 { return d.samples[len(d.samples)-1].time - d.samples[0].time }

// settings returns a scene that holds only the driver's settings at a sample.
func (d *Drive) settings(s *sample) sim.Scene {
	return sim.Scene{
		SetSpeed: cmp.Or(d.SetSpeed, or(s.setSpeed, d.setSpeed)),
		TimeGap:  cmp.Or(d.TimeGap, or(s.timeGap, sim.DefaultTimeGap)),
	}
}

// Follower returns the figures of the recorded follower, if there is one. It is
// measured no more often than the settings' control step, as a controller is.
func (d *Drive) Follower(cfg *sim.Config) (result sim.Result, ok bool) {
	if !known(d.samples[0].follower) {
		return sim.Result{}, false
	}
	var meter sim.Meter
	var row sim.Row
	for i, next := 0, 0; i < len(d.samples); i = next {
		s := &d.samples[i]
		for next < len(d.samples) && d.samples[next].time < s.time+0.9*cfg.Vehicle.Step {
			next++
		}
		if next < len(d.samples) { // else the last acceleration holds
			row.Ego.Accel = (d.samples[next].follower - s.follower) / (d.samples[next].time - s.time)
		}
		row.Time, row.Ego.Speed, row.Scene = s.time, s.follower, d.settings(s)
		row.HasLead, row.Lead = known(s.gap), sim.Lead{Gap: s.gap, Speed: s.leader}
		row.GapToKeep = cfg.Spacing.Gap(s.follower, row.TimeGap)
		meter.Add(&row)
	}
	return meter.Result(), true
}

// Followers returns the score of the recorded followers in the drives, or nil if there are none.
func Followers(cfg *sim.Config, drives []*Drive) *sim.Score {
	var results []sim.Result
	for _, d := range drives {
		if result, ok := d.Follower(cfg); ok {
			results = append(results, result)
		}
	}
	if len(results) == 0 {
		return nil
	}
	return new(sim.Summarize(results))
}

// Traffic returns the leader, for a car that starts as the recorded follower did,
// or else at the leader's speed and the gap to keep. The set speed is above the
// leader's top speed, unless the recording has its own.
func (d *Drive) Traffic() sim.Traffic { return &replay{Drive: d} }

type replay struct {
	*Drive
	cautious bool // no lead appears where the shield cannot guarantee the gap
	cfg      *sim.Config
	index    int     // of the last sample that is not in the future
	id       float64 // of the lead on the road
	lead     vehicle.State
}

func (r *replay) Start(cfg *sim.Config) vehicle.State {
	r.cfg, r.index, r.id = cfg, 0, 0
	return vehicle.State{Speed: or(r.samples[0].follower, r.samples[0].leader)}
}

func (r *replay) Scene(time float64, ego sim.Ego) sim.Scene {
	dt, now := r.cfg.Vehicle.Step, r.samples[0].time+time
	entry := &r.samples[r.index] // the first sample with the latest lead
	for r.index+1 < len(r.samples) && r.samples[r.index+1].time <= now+tick {
		if r.index++; r.samples[r.index].id != entry.id {
			entry = &r.samples[r.index]
		}
	}
	scene := r.settings(&r.samples[r.index])
	scene.Last = time+dt > r.Duration()+tick

	r.lead = r.lead.Hold(dt)
	// No change of lead may hide a collision.
	if crashed := r.id != 0 && r.lead.Position <= ego.Position; entry.id != r.id && !crashed {
		r.id = entry.id
		r.lead = vehicle.State{Position: ego.Position + r.entryGap(entry, ego.State, scene.TimeGap), Speed: entry.leader}
	}
	if r.id == 0 {
		return scene
	}
	r.steer(now, dt)
	scene.HasLead = true
	scene.Lead = sim.Lead{ID: int(r.id), Gap: r.lead.Position - ego.Position, Speed: r.lead.Speed, Accel: r.lead.Accel}
	return scene
}

// entryGap returns the gap, in m, at which a new lead appears. It is the recorded
// one, plus what the ego needs if it is faster than the follower was, so that
// a cut-in is never harder than the real one.
func (r *replay) entryGap(s *sample, ego vehicle.State, timeGap float64) float64 {
	closes := func(speed, leadAccel float64) float64 { // m, under full braking
		return r.cfg.GapUsed(vehicle.State{Speed: speed, Accel: ego.Accel}, sim.Lead{Speed: s.leader, Accel: leadAccel})
	}
	gap := or(s.gap, r.cfg.Spacing.Gap(ego.Speed, timeGap))
	if ego.Speed > s.follower {
		gap += closes(ego.Speed, 0) - closes(s.follower, 0)
	}
	if r.cautious { // with a step and a least gap to spare, since the shield errs on the safe side
		gap = max(gap, closes(ego.Speed, -r.cfg.Shield.LeadBraking)+ego.Speed*r.cfg.Vehicle.Step+2*r.cfg.Shield.MinGap)
	}
	return gap
}

// steer picks the acceleration that brings the lead to its recorded speed in one
// step. Past its last sample, a lead holds its acceleration.
func (r *replay) steer(now, dt float64) {
	i := r.index
	stays := func() bool { return i+1 < len(r.samples) && r.samples[i+1].id == r.id }
	for stays() && r.samples[i+1].time <= now+dt+tick {
		i++
	}
	switch s := &r.samples[i]; {
	case s.id != r.id:
	case math.Abs(s.time-now-dt) <= tick:
		r.lead.Accel = (s.leader - r.lead.Speed) / dt
	case stays():
		next := &r.samples[i+1]
		target := s.leader + (next.leader-s.leader)*(now+dt-s.time)/(next.time-s.time)
		r.lead.Accel = (target - r.lead.Speed) / dt
	}
	if r.lead.Speed == 0 {
		r.lead.Accel = max(0, r.lead.Accel)
	}
}
