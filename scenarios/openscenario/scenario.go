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
	cars    []sim.Car
	stopped bool // by the storyboard's stop trigger
	// The ego's speed, in m/s, and its lead at the start of the present steady period.
	steadySpeed float64
	steadyLead  sim.Lead
}

// Clone returns a scenario that can be played apart from this one.
func (s *Scenario) Clone() *Scenario {
	return &Scenario{SetSpeed: s.SetSpeed, TimeGap: s.TimeGap, rebuild: s.rebuild}
}

// Note says how the file was read, where tools differ. It is empty if they do not.
func (s *Scenario) Note() string {
	if !s.world.turnedRound {
		return ""
	}
	return "positions in lanes that run against the road face that way, as in esmini; ASAM's text does not turn them round"
}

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
	w.step, s.spacing = cfg.Vehicle.Step, cfg.Spacing
	w.storyboard.arm(0)
	w.storyboard.state = running
	for _, story := range w.storyboard.parts {
		story.arm(0)
	}
	return vehicle.State{Speed: w.ego.Speed}
}

// Scene implements [sim.Traffic].
func (s *Scenario) Scene(time float64, ego sim.Ego) sim.Scene {
	w := s.world
	for _, o := range w.objects {
		if time == 0 {
			break
		}
		o.along.stopIfOrphaned()
		o.across.stopIfOrphaned()
		if o != w.ego && o.present {
			o.advance(time - w.time)
		}
	}
	w.ego.travel(ego.Position - w.ego.Position)
	w.ego.State = ego.State
	w.time, w.transitionsBefore, w.departed = time, w.transitions, w.departed[:0]
	for _, o := range w.objects {
		o.update(time)
	}
	for _, story := range w.storyboard.parts {
		w.play(story)
	}
	_, s.stopped = w.fires(w.storyboard.stop)

	scene := sim.Scene{SetSpeed: *cmp.Or(w.setSpeed, &s.SetSpeed), Manual: w.manual, EgoSize: w.ego.size()}
	s.cars = s.cars[:0]
	for _, o := range w.objects {
		if o != w.ego && o.present {
			s.cars = append(s.cars, o.seenFrom(w.ego))
		}
	}
	for i := range w.departed { // no action may hide a contact
		if car := w.departed[i].seenFrom(w.ego); car.Gap <= 0 && scene.InPath(&car) {
			s.cars = append(s.cars, car)
		}
	}
	scene.Cars = s.cars
	scene.FindLead()
	if time == 0 {
		s.timeGap = cmp.Or(s.TimeGap, s.impliedTimeGap(&scene))
	}
	scene.TimeGap = s.timeGap
	scene.Last = s.stopped || w.err != nil || s.settled(&scene) || time >= maxDuration-rounding
	return scene
}

// impliedTimeGap returns the default time gap, in s, unless dropping back to it
// could end the test before it begins. The ego then keeps the gap that it starts at.
func (s *Scenario) impliedTimeGap(first *sim.Scene) float64 {
	speed := s.world.ego.Speed
	if !s.world.stopsOnSpeeds || !first.HasLead || speed == 0 || math.Abs(first.Lead.Speed-speed) > speedBand {
		return sim.DefaultTimeGap
	}
	return min(max((first.Lead.Gap-s.spacing.Gap(speed, 0))/speed, sim.MinTimeGap), sim.DefaultTimeGap)
}

// size is never the zero value, which would mean the default one.
func (o *object) size() sim.Size {
	return sim.Size{Length: max(o.front-o.rear, rounding), Width: o.left - o.right}
}

func (o *object) seenFrom(ego *object) sim.Car {
	forward, velocity := ego.direction(), o.velocity()
	return sim.Car{
		ID: o.id, Size: o.size(), Gap: ego.gapTo(o, forward),
		Speed: forward * velocity.s, Accel: forward * o.Accel * o.course.s,
		Lateral:      forward * (o.t + (o.left+o.right)/2 - ego.t - (ego.left+ego.right)/2),
		LateralSpeed: forward * (velocity.t - ego.sideways),
	}
}

// settled says whether the scene has long been steady, with nothing to come.
func (s *Scenario) settled(scene *sim.Scene) bool {
	w := s.world
	changing := w.time == 0 || w.transitions != w.transitionsBefore ||
		math.Abs(w.ego.Speed-s.steadySpeed) > speedBand ||
		scene.Lead.ID != s.steadyLead.ID || scene.Lead.Gap < s.steadyLead.Gap-gapBand
	for _, o := range w.objects {
		crossing := o.present && o.Speed*o.course.t*(w.ego.t-o.t) > 0 // towards the ego's path
		changing = changing || crossing || o.along != nil && !o.along.endless || o.across != nil && !o.across.endless
	}
	if changing {
		w.steadySince, s.steadySpeed, s.steadyLead = w.time, w.ego.Speed, scene.Lead
	}
	return w.time >= w.steadySince+steadyTime-rounding && !w.expecting(&w.storyboard)
}
