package openscenario

import (
	"cmp"
	"math"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// Many files never stop for a controller that simply follows.
const (
	// steadyTime, in s, ends an episode in which nothing changes and no trigger is on its way.
	steadyTime = 20
	// maxDuration, in s, ends any episode.
	maxDuration = 7200
	// Sensor noise and a controller's last approach stay within these, which count as no change.
	speedBand, gapBand = 0.25, 1.0 // m/s, m
)

// A Scenario is one combination of a [File], as [sim.Traffic].
type Scenario struct {
	SetSpeed float64 // m/s; at first, the ego's starting speed
	TimeGap  float64 // s; at first 0, which leaves it to the file

	world   *world
	rebuild func() *world

	spacing safety.Spacing
	timeGap float64 // s, as driven
	origin  float64 // m, the ego's first s
	touched bool
	stopped bool // by the storyboard's stop trigger
	// The ego's speed, in m/s, and its lead at the start of the present steady spell.
	steadySpeed float64
	steadyLead  sim.Lead
}

// Clone returns a scenario that can be played apart from this one.
func (s *Scenario) Clone() *Scenario {
	return &Scenario{SetSpeed: s.SetSpeed, TimeGap: s.TimeGap, rebuild: s.rebuild}
}

// SideContact returns the time, in s, at which the episode ended because an
// object moved in alongside the ego, or ran into it from behind.
func (s *Scenario) SideContact() (time float64, touched bool) { return s.world.time, s.touched }

// CutShort returns the name of an act or event that was about to start when the
// file's own stop trigger ended the episode, or "" if there is none.
func (s *Scenario) CutShort() string {
	if !s.stopped {
		return ""
	}
	return s.world.due(&s.world.storyboard)
}

// Err returns a fault in the file that ended the episode, having shown only in
// play: a change to a lane that does not exist.
func (s *Scenario) Err() error { return s.world.err }

// Start implements [sim.Traffic].
func (s *Scenario) Start(cfg *sim.Config) vehicle.State {
	if s.world == nil || s.world.storyboard.state == running {
		s.world = s.rebuild()
	}
	w := s.world
	w.step, s.origin, s.touched = cfg.Vehicle.Step, w.ego.Position, false
	s.spacing = cfg.Spacing
	w.storyboard.arm()
	w.storyboard.state = running
	for _, story := range w.storyboard.parts {
		story.arm()
	}
	return vehicle.State{Speed: w.ego.Speed}
}

// Scene implements [sim.Traffic].
func (s *Scenario) Scene(time float64, ego sim.Ego) sim.Scene {
	w := s.world
	for _, o := range w.objects {
		if o != w.ego && o.present && time > 0 {
			o.advance(time - w.time)
		}
	}
	w.ego.State, w.ego.travelled = ego.State, ego.Position
	w.ego.Position += s.origin
	w.time, w.transitionsBefore = time, w.transitions
	for _, o := range w.objects {
		o.update(time)
	}

	// No action may hide a collision.
	if lead := s.findLead(); time == 0 || lead == nil || w.ego.gapTo(lead) > 0 {
		for _, story := range w.storyboard.parts {
			w.play(story)
		}
	}
	s.stopped = w.storyboard.stop.fires(time)

	scene := sim.Scene{SetSpeed: s.SetSpeed, Manual: w.manual}
	s.locateObjects()
	if lead := s.findLead(); lead != nil {
		scene.HasLead = true
		scene.Lead = sim.Lead{ID: lead.id, Gap: w.ego.gapTo(lead), Speed: lead.Speed, Accel: lead.Accel}
	}
	if time == 0 {
		s.timeGap = cmp.Or(s.TimeGap, s.impliedTimeGap(&scene))
	}
	scene.TimeGap = s.timeGap
	scene.Last = s.stopped || s.touched || w.err != nil || s.settled(&scene) || time >= maxDuration-rounding
	return scene
}

// impliedTimeGap returns the default time gap, in s, unless dropping back to it
// could end the test before it begins. The ego then keeps the gap that it starts at.
func (s *Scenario) impliedTimeGap(first *sim.Scene) float64 {
	speed := s.world.ego.Speed
	if !s.world.paced || !first.HasLead || speed == 0 || math.Abs(first.Lead.Speed-speed) > speedBand {
		return sim.DefaultTimeGap
	}
	return min(max((first.Lead.Gap-s.spacing.Gap(speed, 0))/speed, sim.MinTimeGap), sim.DefaultTimeGap)
}

// locateObjects notes which objects are in the ego's path. One stays ahead, once
// it is, for as long as it is in the path: if the gap closes, that is a collision.
func (s *Scenario) locateObjects() {
	ego := s.world.ego
	for _, o := range s.world.objects {
		switch {
		case o == ego:
		case !o.present || ego.clearance(o) > -rounding:
			o.side = outOfPath
		case o.side == ahead:
		case o.side == outOfPath && ego.gapTo(o) > 0:
			o.side = ahead
		case o.gapTo(ego) > 0:
			o.side = behind
		default:
			s.touched = true
		}
	}
}

// findLead returns the nearest object that was ahead when last located, or nil.
func (s *Scenario) findLead() (lead *object) {
	ego := s.world.ego
	for _, o := range s.world.objects {
		if o.side == ahead && (lead == nil || ego.gapTo(o) < ego.gapTo(lead)) {
			lead = o
		}
	}
	return lead
}

// settled says whether the scene has long been steady, with nothing to come.
func (s *Scenario) settled(scene *sim.Scene) bool {
	w := s.world
	changing := w.time == 0 || w.transitions != w.transitionsBefore ||
		math.Abs(w.ego.Speed-s.steadySpeed) > speedBand ||
		scene.Lead.ID != s.steadyLead.ID || scene.Lead.Gap < s.steadyLead.Gap-gapBand
	for _, o := range w.objects {
		changing = changing || o.along != nil && !o.along.endless || o.across != nil && !o.across.endless
	}
	if changing {
		w.steadySince, s.steadySpeed, s.steadyLead = w.time, w.ego.Speed, scene.Lead
	}
	return w.time >= w.steadySince+steadyTime-rounding && !w.expecting(&w.storyboard)
}
