package recording

import (
	"cmp"

	"github.com/headway/headway/sim"
)

// A sample is one row of a drive. What the file does not say is NaN.
type sample struct {
	time         float64 // s
	follower     float64 // m/s
	lead, second car
	setSpeed     float64 // m/s
	timeGap      float64 // s
}

// A car is one of the two ahead of the follower, at one sample.
type car struct {
	speed float64 // m/s
	gap   float64 // m, from the car behind it
	id    float64 // 0 if there is none
}

// A Drive is an unbroken stretch of a recording: a leader, and perhaps its follower.
type Drive struct {
	// Name tells the drive from the others in its file, as in "pair 17" or "car 2, part 1".
	Name string
	// SetSpeed, in m/s, and TimeGap, in s, replace the driver's settings unless they are 0.
	SetSpeed, TimeGap float64

	samples  []sample
	scenes   sim.Trace // one for each sample, if a trace had more to replay than its lead
	setSpeed float64   // m/s, where the samples give none
}

func newDrive(samples []sample) *Drive {
	const spare = 5 // m/s
	d := &Drive{samples: samples, setSpeed: sim.DefaultSetSpeed}
	for i := range samples {
		if s := &samples[i]; s.lead.speed+spare > d.setSpeed {
			d.setSpeed = s.lead.speed + spare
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
	load := cfg.Body.RoadLoad()
	for i, next := 0, 0; i < len(d.samples); i = next {
		s := &d.samples[i]
		for next < len(d.samples) && d.samples[next].time < s.time+0.9*cfg.Vehicle.Step {
			next++
		}
		if next < len(d.samples) { // else the last acceleration holds
			row.Ego.Accel = (d.samples[next].follower - s.follower) / (d.samples[next].time - s.time)
		}
		if before := row.Ego; i > 0 {
			row.Ego.Position, row.Ego.Speed = before.Position+(before.Speed+s.follower)/2*(s.time-row.Time), s.follower
			row.Energy += load.Energy(before, row.Ego, 0)
		}
		row.Time, row.Ego.Speed, row.Scene = s.time, s.follower, d.settings(s)
		row.HasLead, row.Lead = known(s.lead.gap), sim.Lead{Gap: s.lead.gap, Speed: s.lead.speed}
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

// Traffic returns the recorded cars, for an ego that starts as the follower did,
// or else at the leader's speed and the gap to keep. The set speed is above the
// leader's top speed, unless the recording has its own.
func (d *Drive) Traffic() sim.Traffic {
	if d.scenes != nil {
		return &sceneReplay{Drive: d}
	}
	return &replay{Drive: d}
}
