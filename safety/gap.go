package safety

import (
	"math"

	"github.com/headway/headway/safety/internal/proof"
	"github.com/headway/headway/vehicle"
)

// The shortest gap is tabled at so many speeds, so far apart in m/s.
const gapSpeeds, gapSpacing = 32, 2.5

// TopSpeed returns the speed, in m/s, that the sensor's range allows. It is infinite
// if that has no limit.
func (s *Shield) TopSpeed() float64 { return s.topSpeed }

// ShortestGap returns the least gap, in m, at which the shield lets the car follow a
// steady lead on a level road. It can be a little less once braking has shown the lag.
func (s *Shield) ShortestGap(speed float64) float64 {
	at := max(0, speed) * (1 / gapSpacing)
	i := int(min(at, gapSpeeds-2))
	return s.shortestGaps[i] + (at-float64(i))*(s.shortestGaps[i+1]-s.shortestGaps[i])
}

// SafeGap returns the closest safe gap, in m: the least from which full braking keeps
// the guarantee, whatever the lead does. It ignores the state's own gap. The guarantee
// rests on the readings, so this is its edge only to within their errors.
func (s *Shield) SafeGap(x State) float64 {
	var sent proof.Pending
	b := &s.bounds
	b.Fill(&sent, x.Accel)
	lead := b.Age(b.Floor(-x.Speed*s.sensorDelay, x.LeadSpeed), s.sensorDelay, s.set.LeadBraking)
	return s.set.MinGap + max(0, -b.Gap(x.Speed, x.Accel, &sent, b.Full, lead))
}

// tabulate finds the shortest gaps and the top speed of a shield that has yet to drive.
func (s *Shield) tabulate() {
	for i := range gapSpeeds {
		x := State{Speed: float64(i) * gapSpacing, HasLead: true, LeadSpeed: float64(i) * gapSpacing}
		room := min(s.room(comfortRoom, x), s.room(worstRoom, x))
		if s.uncertain {
			room = min(room, s.room(clearRoom, x))
		}
		s.shortestGaps[i] = -room
	}
	if s.topSpeed = math.Inf(1); s.set.SensorRange == 0 {
		return
	}
	// At its worst the car pulls up a hill that may turn into a descent, and reads high.
	const spare, fastest = 1, 1000 // m, so that cruising and not the guarantee limits the speed; m/s
	b, age := &s.bounds, s.sensorDelay+s.flaws.Dropout
	b.Fill(&s.pending, b.Push)
	f := largest(Interval{0, fastest})
	for !f.done {
		speed := f.at + b.SpeedError
		unseen := b.Age(vehicle.State{Position: s.sight - s.travel(s.unconfirmed, speed) - speed*age}, age, 0)
		f.take(b.Gap(speed, b.AccelError, &s.pending, b.Push, unseen) - s.set.MinGap - spare)
	}
	s.topSpeed = f.at
}
