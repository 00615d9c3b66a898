package scenarios

import (
	"fmt"
	"math"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/vehicle"
)

// A longitudinalMotion is a scripted car's motion along the road since its last event. It is a
// closed form, so it is the same at any step size.
type longitudinalMotion struct {
	since float64       // s
	from  vehicle.State // at that time
	span  float64       // s for which it holds that acceleration
	final float64       // m/s, its speed after that
	swing *Swing
}

// steady returns the motion of a car that keeps its speed from a time and position on.
func steady(time, position, speed float64) longitudinalMotion {
	return longitudinalMotion{since: time, from: vehicle.State{Position: position, Speed: speed}, final: speed}
}

// at returns the car's state at a time, in s.
func (m *longitudinalMotion) at(time float64) vehicle.State {
	t := max(0, time-m.since)
	if m.swing != nil {
		amplitude, frequency := float64(m.swing.Amplitude), 2*math.Pi/float64(m.swing.Period)
		sin, cos := math.Sincos(frequency * t)
		return vehicle.State{
			Position: m.from.Position + m.from.Speed*t + amplitude*(1-cos)/frequency,
			Speed:    m.from.Speed + amplitude*sin,
			Accel:    amplitude * frequency * cos,
		}
	}
	if t < m.span-instant {
		return m.from.Hold(t)
	}
	return vehicle.State{Position: m.from.Position + m.span*(m.from.Speed+m.final)/2 + (t-m.span)*m.final, Speed: m.final}
}

// change ends the motion at the event's time, and starts the event's own, if it has one.
func (m *longitudinalMotion) change(e *Event) error {
	now := m.at(float64(e.At))
	*m = steady(float64(e.At), now.Position, now.Speed)
	switch {
	case e.Accel != nil:
		return m.accelerate(float64(*e.Accel), e.UntilSpeed)
	case e.Swing != nil:
		m.swing = e.Swing
		return check.That(float64(e.Swing.Amplitude) <= now.Speed, "swing", "needs a car whose speed is at least the amplitude")
	}
	return nil
}

func (m *longitudinalMotion) accelerate(accel float64, until *Speed) error {
	const slack = 1e-6 // m/s
	switch {
	case accel == 0:
		return nil
	case until != nil:
		if left := float64(*until) - m.from.Speed; left*accel < 0 && math.Abs(left) > slack {
			return &check.Error{Key: "until_speed", Cause: fmt.Sprintf(
				"is never reached: the car is at %.4g m/s then, and accel is %.4g m/s² (braking is negative)", m.from.Speed, accel)}
		}
		m.final = float64(*until)
	case accel < 0:
		m.final = 0
	default:
		m.final = math.Inf(1)
	}
	m.from.Accel, m.span = accel, max(0, (m.final-m.from.Speed)/accel)
	return nil
}

// A lateralMotion is a scripted car's motion across the road since its last move, in closed form.
type lateralMotion struct {
	since        float64 // s
	from, to     float64 // m
	first, final float64 // m/s, at the start and after the ramp
	ramp         float64 // s
}

// at returns the lateral position and speed at a time, in s.
func (d *lateralMotion) at(time float64) (lateral, speed float64) {
	if d.from == d.to {
		return d.to, 0
	}
	t := max(0, time-d.since)
	lateral, speed = d.from+d.ramp*(d.first+d.final)/2+(t-d.ramp)*d.final, d.final
	if t < d.ramp {
		speed = d.first + (d.final-d.first)*t/d.ramp
		lateral = d.from + t*(d.first+speed)/2
	}
	if (d.to-lateral)/d.final <= instant {
		return d.to, 0
	}
	return lateral, speed
}

// change starts a move at a time, from the position and sideways speed that the car has then.
func (d *lateralMotion) change(time float64, m *Move) {
	lateral, speed := d.at(time)
	*d = lateralMotion{since: time, from: lateral, to: float64(m.Lateral), first: speed}
	d.final = math.Copysign(float64(m.Speed), d.to-d.from)
	d.ramp = math.Abs(d.final-d.first) / valueOr(m.Accel, math.Inf(1))
}
