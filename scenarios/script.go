package scenarios

import (
	"fmt"
	"math"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// instant is the difference between times, in s, that is put down to rounding.
const instant = 1e-9

// A script plays a scenario as [sim.Traffic].
type script struct {
	*Scenario
	preferred Controls // win over the ego's own
	order     []int    // of the events
	next      int      // index into order

	lead              leader
	setSpeed, timeGap float64
}

func (s *script) Start(*sim.Config) vehicle.State {
	s.next, s.lead = 0, leader{}
	s.lead.replace(0, 0, s.Lead)
	s.setSpeed, s.timeGap = max(sim.DefaultSetSpeed, float64(s.Ego.Speed)), sim.DefaultTimeGap
	s.adjust(s.Ego.Controls)
	s.adjust(s.preferred)
	return vehicle.State{Speed: float64(s.Ego.Speed)}
}

func (s *script) adjust(c Controls) { c.apply(&s.setSpeed, &s.timeGap) }

func (s *script) Scene(time float64, ego sim.Ego) sim.Scene {
	for ; s.next < len(s.order); s.next++ {
		e := &s.Events[s.order[s.next]]
		if float64(e.At) > time+instant {
			break
		}
		// Between steps the ego's position is known well enough by going back.
		late := max(0, time-float64(e.At))
		position := ego.Position - late*(ego.Speed-ego.Accel*late/2)
		if s.lead.present && s.lead.at(float64(e.At)).Position <= position && s.lead.at(time).Position <= ego.Position {
			break // nothing may hide a collision
		}
		_ = s.lead.apply(e, position) // its faults are those of Validate
		s.adjust(e.Controls)
	}

	scene := sim.Scene{HasLead: s.lead.present, SetSpeed: s.setSpeed, TimeGap: s.timeGap, Last: time > float64(s.Duration)-instant}
	if s.lead.present {
		car := s.lead.at(time)
		scene.Lead = sim.Lead{ID: s.lead.id, Gap: car.Position - ego.Position, Speed: car.Speed, Accel: car.Accel}
	}
	return scene
}

// A leader is the scripted lead. Its motion since the last event is a closed
// form, so it is the same at any step size.
type leader struct {
	present bool
	id      int

	since float64       // s
	from  vehicle.State // at that time
	span  float64       // s for which it holds that acceleration
	final float64       // m/s, its speed after that
	swing *Swing
}

// at returns the lead's state at a time, in s.
func (l *leader) at(time float64) vehicle.State {
	t := max(0, time-l.since)
	if l.swing != nil {
		amplitude, frequency := float64(l.swing.Amplitude), 2*math.Pi/float64(l.swing.Period)
		sin, cos := math.Sincos(frequency * t)
		return vehicle.State{
			Position: l.from.Position + l.from.Speed*t + amplitude*(1-cos)/frequency,
			Speed:    l.from.Speed + amplitude*sin,
			Accel:    amplitude * frequency * cos,
		}
	}
	if t < l.span-instant {
		return l.from.Hold(t)
	}
	return vehicle.State{Position: l.from.Position + l.span*(l.from.Speed+l.final)/2 + (t-l.span)*l.final, Speed: l.final}
}

// hold has the lead keep its speed from this position and time on.
func (l *leader) hold(time, position, speed float64) {
	l.since, l.from = time, vehicle.State{Position: position, Speed: speed}
	l.span, l.final, l.swing = 0, speed, nil
}

// replace puts the car, or none, ahead of an ego at the position.
func (l *leader) replace(time, position float64, car *Car) {
	if l.present = car != nil; l.present {
		l.id++
		l.hold(time, position+float64(car.Gap), float64(car.Speed))
	}
}

// apply carries out an event, with the ego at the position, or says why the lead cannot.
func (l *leader) apply(e *Event, position float64) error {
	time, moves := float64(e.At), e.Accel != nil || e.Swing != nil
	switch {
	case e.CutIn != nil:
		l.replace(time, position, e.CutIn)
	case e.CutOut != nil:
		l.replace(time, position, e.CutOut.car())
	case moves || time > l.since:
		now := l.at(time)
		l.hold(time, now.Position, now.Speed)
	}

	switch {
	case e.Accel != nil:
		if !l.present {
			return &check.Error{Key: "accel", Cause: "needs a lead, but the road is empty then"}
		}
		return l.accelerate(float64(*e.Accel), e.UntilSpeed)
	case e.Swing != nil:
		l.swing = e.Swing
		return check.That(l.present && float64(e.Swing.Amplitude) <= l.from.Speed,
			"swing", "needs a lead whose speed is at least the amplitude")
	}
	return nil
}

func (l *leader) accelerate(accel float64, until *Speed) error {
	const slack = 1e-6 // m/s
	switch {
	case accel == 0:
		return nil
	case until != nil:
		if left := float64(*until) - l.from.Speed; left*accel < 0 && math.Abs(left) > slack {
			return &check.Error{Key: "until_speed", Cause: fmt.Sprintf(
				"is never reached: the lead is at %.4g m/s then, and accel is %.4g m/s² (braking is negative)", l.from.Speed, accel)}
		}
		l.final = float64(*until)
	case accel < 0:
		l.final = 0
	default:
		l.final = math.Inf(1)
	}
	l.from.Accel, l.span = accel, max(0, (l.final-l.from.Speed)/accel)
	return nil
}
