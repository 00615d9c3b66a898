package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// instant is the difference between times, in s, that is put down to rounding.
const instant = 1e-9

// A script plays a scenario as [sim.Traffic].
type script struct {
	*Scenario
	order []int // of the events
	next  int   // index into order
	fault error // of an event that could not act

	actors     []actor
	lastID     int
	scene      sim.Scene // the last one
	cars       []sim.Car
	pedalUntil float64 // s
}

// An actor is a scripted car, or a ghost.
type actor struct {
	name   string
	id     int
	size   sim.Size
	along  longitudinalMotion
	across lateralMotion

	ghost       bool
	until       float64 // s; a ghost vanishes then
	hiddenUntil float64 // s
	// plain says that a [sim.Lead] tells all about it: it entered straight ahead,
	// at the default size, and has neither moved sideways nor been hidden.
	plain bool
}

func newScript(s *Scenario) *script { return &script{Scenario: s, order: s.eventOrder()} }

func (s *script) Start(cfg *sim.Config) vehicle.State {
	s.next, s.fault, s.actors, s.lastID, s.pedalUntil = 0, nil, s.actors[:0], 0, 0
	s.scene = sim.Scene{
		SetSpeed: max(sim.DefaultSetSpeed, float64(s.Ego.Speed)), TimeGap: sim.DefaultTimeGap,
	}
	if s.Ego.Size != (Size{}) {
		s.scene.EgoSize = s.Ego.orDefault()
	}
	s.adjust(s.Ego.Controls)
	if s.Lead != nil {
		s.enter(0, 0, Neighbour{Name: leadName, Car: *s.Lead})
	}
	for _, n := range s.Cars {
		s.enter(0, 0, n)
	}
	if s.AnyCar && s.Lead != nil && cfg != nil {
		s.widenGap(cfg)
	}
	return vehicle.State{Speed: float64(s.Ego.Speed)}
}

// widenGap moves the lead off by as much as the shield widens the gap to keep, or in
// proportion if it starts nearer than that. The cars beyond it move too.
func (s *script) widenGap(cfg *sim.Config) {
	if ideal := sim.DefaultConfig(); cfg.Safety() == ideal.Safety() || !cfg.Guarantees() {
		return
	}
	shield, err := safety.New(cfg.Safety())
	if err != nil {
		return // the episode has refused such settings already
	}
	speed, gap := float64(s.Ego.Speed), float64(s.Lead.Gap)
	keep := cfg.Spacing.Gap(speed, s.scene.TimeGap)
	extra := min(1, gap/keep) * max(0, shield.ShortestGap(speed)-keep)
	for i := range s.actors {
		if a := &s.actors[i]; a.along.at(0).Position >= gap {
			start := a.along.at(0)
			a.along = steady(0, start.Position+extra, start.Speed)
		}
	}
}

// Err returns the fault of an event that ended the episode because it could not act.
func (s *script) Err() error { return s.fault }

func (s *script) adjust(c Controls) { c.apply(&s.scene.SetSpeed, &s.scene.TimeGap) }

// enter puts a car on the road at a time, with the ego at a position.
func (s *script) enter(time, position float64, n Neighbour) *actor {
	s.lastID++
	s.actors = append(s.actors, actor{
		name: n.Name, id: s.lastID, size: n.orDefault(),
		along:  steady(time, position+float64(n.Gap), float64(n.Speed)),
		across: lateralMotion{from: float64(n.Lateral), to: float64(n.Lateral)},
		plain:  n.Gap > 0 && n.Lateral == 0 && n.Size == Size{},
	})
	return &s.actors[len(s.actors)-1]
}

func (s *script) Scene(time float64, ego sim.Ego) sim.Scene {
	for ; s.next < len(s.order) && s.fault == nil; s.next++ {
		e := &s.Events[s.order[s.next]]
		if float64(e.At) > time+instant {
			break
		}
		// Between steps the ego's position is known well enough by going back.
		late := max(0, time-float64(e.At))
		position := ego.Position - late*(ego.Speed-ego.Accel*late/2)
		if lead := s.lastLead(); lead != nil && lead.along.at(float64(e.At)).Position <= position {
			break // nothing may hide a collision
		}
		if err := s.apply(e, position); err != nil {
			s.fault = fmt.Errorf("the event at %v s: %w", e.At, err)
		}
	}

	scene := &s.scene
	scene.HasPedal, scene.Last = time < s.pedalUntil-instant, time > float64(s.Duration)-instant || s.fault != nil
	scene.HasLead, scene.Lead, scene.Cars = false, sim.Lead{}, nil
	if len(s.actors) == 1 && s.actors[0].plain {
		car := s.actors[0].along.at(time)
		scene.HasLead = true
		scene.Lead = sim.Lead{ID: s.actors[0].id, Gap: car.Position - ego.Position, Speed: car.Speed, Accel: car.Accel}
		return *scene
	}
	s.dropGhosts(time)
	scene.Cars = s.carsAt(time, ego.Position)
	scene.FindLead()
	return *scene
}

// dropGhosts removes those whose life is over at a time.
func (s *script) dropGhosts(time float64) {
	for i := len(s.actors) - 1; i >= 0; i-- {
		if a := &s.actors[i]; a.ghost && time > a.until-instant {
			s.actors = slices.Delete(s.actors, i, i+1)
		}
	}
}

// carsAt describes the actors at a time, for an ego at a position.
func (s *script) carsAt(time, position float64) []sim.Car {
	s.cars = s.cars[:0]
	for i := range s.actors {
		a := &s.actors[i]
		state := a.along.at(time)
		lateral, lateralSpeed := a.across.at(time)
		s.cars = append(s.cars, sim.Car{
			ID: a.id, Gap: state.Position - position, Speed: state.Speed, Accel: state.Accel,
			Lateral: lateral, LateralSpeed: lateralSpeed, Size: a.size,
			Ghost: a.ghost, Hidden: time < a.hiddenUntil-instant,
		})
	}
	return s.cars
}

// leadOf returns the actor that leads in a scene, or nil.
func (s *script) leadOf(scene *sim.Scene) *actor {
	return s.find(func(a *actor) bool { return scene.HasLead && a.id == scene.Lead.ID })
}

func (s *script) lastLead() *actor { return s.leadOf(&s.scene) }

// find returns the latest actor that matches, or nil.
func (s *script) find(matches func(*actor) bool) *actor {
	for i := len(s.actors) - 1; i >= 0; i-- {
		if matches(&s.actors[i]) {
			return &s.actors[i]
		}
	}
	return nil
}

// apply carries out an event, with the ego at a position, or says why it cannot.
func (s *script) apply(e *Event, position float64) error {
	time := float64(e.At)
	s.adjust(e.Controls)
	if e.Grade != nil {
		s.scene.HasGrade, s.scene.Grade = true, float64(*e.Grade)
	}
	if p := e.Pedal; p != nil {
		s.scene.Pedal, s.pedalUntil = float64(p.Accel), time+float64(p.For)
	}
	if g := e.Ghost; g != nil {
		if s.dropGhosts(time); len(s.actors) > maxCars {
			return &check.Error{Key: "ghost", Cause: fmt.Sprintf("makes more than %d cars and ghosts at once", maxCars)}
		}
		a := s.enter(time, position, Neighbour{Car: Car{Gap: g.Gap, Speed: g.Speed}, Lateral: g.Lateral})
		a.ghost, a.until, a.plain = true, time+float64(g.For), false
	}

	a := s.subject(e, position)
	switch key := e.carKey(); {
	case a == nil && e.Car != "":
		return &check.Error{Key: "car", Cause: fmt.Sprintf("is %.40q, which is not on the road then", e.Car)}
	case a == nil:
		return check.That(key == "", key, "needs a lead, but there is none then")
	}
	if e.MoveTo != nil {
		a.across.change(time, e.MoveTo)
		a.plain = false
	}
	if e.Lose != nil {
		a.hiddenUntil, a.plain = max(a.hiddenUntil, time+float64(*e.Lose)), false
	}
	// A motion that began at this very time is not ended: both events are meant to hold.
	if e.Accel != nil || e.Swing != nil || e.endsMotion() && time > a.along.since {
		return a.along.change(e)
	}
	return nil
}

// subject returns the car that an event acts on, or nil, having carried out its cut-in or cut-out.
func (s *script) subject(e *Event, position float64) *actor {
	if e.Car != "" {
		return s.find(func(a *actor) bool { return strings.EqualFold(a.name, e.Car) })
	}
	if !e.actsOnLead() {
		return nil
	}
	time := float64(e.At)
	lead := s.leadAt(time, position)
	if !e.replacesLead() {
		return lead
	}
	name := leadName
	if lead != nil {
		gone := lead.id
		name = lead.name
		s.actors = slices.DeleteFunc(s.actors, func(a actor) bool { return a.id == gone })
	}
	if car := cmp.Or(e.CutIn, e.CutOut.car()); car != nil {
		return s.enter(time, position, Neighbour{Name: name, Car: *car})
	}
	return s.leadAt(time, position)
}

// leadAt returns the actor that leads at a time an ego at a position, or nil.
func (s *script) leadAt(time, position float64) *actor {
	scene := sim.Scene{EgoSize: s.scene.EgoSize, Cars: s.carsAt(time, position)}
	scene.FindLead()
	return s.leadOf(&scene)
}
