package sim

import (
	"math"
	"slices"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/vehicle"
)

// How often the sensor fails, in s after the time before.
const (
	soonestDropout, lastDropout = 2, 18
	soonestGhost, lastGhost     = 5, 45
)

// A sensor turns the true rows into readings, with its flaws. That of the ideal car has none.
type sensor struct {
	rng
	flaws        safety.Flaws
	car          vehicle.Params
	sight        float64 // m, ahead and behind
	noisy        bool
	confirmation int // steps for which a car that comes into range could still be a ghost

	// readings is a ring of those on their way, free of noise until they arrive.
	readings []safety.Reading
	next     int // the index of the oldest, whose place the next one takes
	arrivals []arrival
	left     []int // the IDs of cars whose leaving was in a reading that got lost
	// The readings due from the first of these steps until the second are lost.
	blindFrom, blindUntil int
	// A false target is there from the first of these steps until the second.
	ghostFrom, ghostUntil int
	ghost                 safety.Object
}

// An arrival is a car that has come into range, and is confirmed at a step.
type arrival struct{ id, confirmed int }

func newSensor(car vehicle.Params, flaws safety.Flaws, sight float64) sensor {
	s := sensor{
		flaws: flaws, car: car, sight: sight, confirmation: flaws.Confirmation(car.Step),
		noisy:    flaws.GapNoise+flaws.SpeedNoise+flaws.LateralNoise > 0 || flaws.EstimateLeadAccel,
		readings: make([]safety.Reading, car.Steps(flaws.SensorDelay)+1),
		arrivals: make([]arrival, 0, safety.MaxObjects), left: make([]int, 0, safety.MaxObjects),
	}
	if sight == 0 {
		s.sight = math.Inf(1)
	}
	return s
}

func (s *sensor) reset(seed uint64) {
	const stream = 0x5e45 // apart from the traffic and the car, which are drawn from the same seed
	s.seed = EpisodeSeed(seed, stream)
	s.rewind()
	s.arrivals, s.left, s.ghostFrom, s.ghostUntil = s.arrivals[:0], s.left[:0], 0, 0
	s.blindFrom, s.blindUntil = 1, len(s.readings) // the first reading comes at once; the second takes its time
	s.ghost.ID = -1000
}

// read takes in the row of a step, and returns the reading that arrives then.
func (s *sensor) read(step int, now, before *Row) *safety.Reading {
	r := &s.readings[s.next]
	s.detect(r, step, now, before)
	if s.next++; s.next == len(s.readings) {
		s.next = 0
	}
	if step > 0 {
		if r = &s.readings[s.next]; step < len(s.readings) {
			r.Clear() // it is the first, which has arrived already, or from before the start
		}
	}

	f := &s.flaws
	r.Speed, r.Accel, r.SetSpeed, r.TimeGap = now.Ego.Speed, now.Ego.Accel, now.SetSpeed, now.TimeGap
	r.Length, r.Width = now.EgoSize.Length, now.EgoSize.Width
	if r.HasPedal, r.Pedal = now.HasPedal || now.Manual, 0; now.HasPedal {
		r.Pedal = now.Pedal
	}
	if f.EgoSpeedNoise+f.AccelNoise > 0 {
		r.Speed, r.Accel = r.Speed+s.noise(f.EgoSpeedNoise), r.Accel+s.noise(f.AccelNoise)
	}
	if f.Dropout > 0 && step >= s.blindUntil {
		s.blindFrom, s.blindUntil = s.drawSpell(step, soonestDropout, lastDropout, int(f.Dropout/s.car.Step+1e-6))
	}
	if r.Blind = s.blindFrom <= step && step < s.blindUntil; r.Blind {
		s.lose(r)
	} else if s.noisy || len(s.left) > 0 {
		s.deliver(r)
	}
	return r
}

func (s *sensor) noise(bound float64) float64 { return s.uniform(-bound, bound) }

// drawSpell returns the first step of the next fault, which begins within so many
// seconds and lasts up to so many steps, and the step after its last.
func (s *sensor) drawSpell(step int, soonest, last float64, longest int) (from, until int) {
	from = step + s.car.Steps(s.uniform(soonest, last))
	return from, from + min(longest, 1+int(s.uniform(0, float64(longest))))
}

// lose empties a reading that does not arrive. A later one will tell who left.
func (s *sensor) lose(r *safety.Reading) {
	for _, o := range r.Objects() {
		if o.Left {
			s.left = append(s.left, o.ID)
		}
	}
	r.Clear()
}

// deliver completes a reading that arrives.
func (s *sensor) deliver(r *safety.Reading) {
	f, objects := &s.flaws, r.Objects()
	for i := range objects {
		o := &objects[i]
		o.Gap, o.Speed, o.Lateral = o.Gap+s.noise(f.GapNoise), o.Speed+s.noise(f.SpeedNoise), o.Lateral+s.noise(f.LateralNoise)
		if f.EstimateLeadAccel {
			o.Accel = 0
		}
	}
	for _, id := range s.left {
		r.Add(safety.Object{ID: id, Left: true})
	}
	s.left = s.left[:0]
}

// detect fills a reading with what is truly in range at a step, and who has left.
func (s *sensor) detect(r *safety.Reading, step int, now, before *Row) {
	r.Clear()
	r.Speed, r.Length, r.Width = now.Ego.Speed, now.EgoSize.Length, now.EgoSize.Width
	if len(s.arrivals) > 0 {
		s.arrivals = slices.DeleteFunc(s.arrivals, func(a arrival) bool { return a.confirmed <= step })
	}

	if lead := &now.Lead; len(now.Cars)+len(before.Cars)+len(s.arrivals) == 0 && now.HasLead && before.HasLead &&
		lead.ID == before.Lead.ID && lead.Gap <= s.sight && before.Lead.Gap <= s.sight {
		// Most steps follow one lead, with no change to look for.
		r.Add(safety.Object{ID: lead.ID, Gap: lead.Gap, Speed: lead.Speed, Accel: lead.Accel, Confirmed: true})
	} else {
		var lone [2]Car
		s.detectCars(r, step, now.AllCars(lone[:0:1]), before.AllCars(lone[1:1]))
	}
	if s.flaws.GhostTime > 0 {
		s.addGhost(r, step)
	}
}

func (s *sensor) detectCars(r *safety.Reading, step int, cars, before []Car) {
	for i := range cars {
		c := &cars[i]
		if c.Hidden || !s.inRange(c) {
			continue
		}
		if s.confirmation > 0 {
			if was := findCar(before, c.ID, i); was != nil && !s.inRange(was) {
				s.arrivals = append(s.arrivals, arrival{c.ID, step + s.confirmation})
			}
		}
		r.Add(safety.Object{
			ID: c.ID, Gap: c.Gap, Lateral: c.Lateral, Speed: c.Speed, Accel: c.Accel, Length: c.Length, Width: c.Width,
			Confirmed: !c.Ghost && !slices.ContainsFunc(s.arrivals, func(a arrival) bool { return a.id == c.ID }),
		})
	}
	// Only a car that could pass for the lead is missed. A ghost just vanishes.
	for i := range before {
		if was := &before[i]; !was.Ghost && s.inRange(was) && math.Abs(was.Lateral) < was.Width/2+LaneWidth {
			if c := findCar(cars, was.ID, i); c == nil || !s.inRange(c) {
				r.Add(safety.Object{ID: was.ID, Left: true})
			}
		}
	}
}

// inRange is true of a gap that is NaN, which the shield must get to see.
func (s *sensor) inRange(c *Car) bool { return !(math.Abs(c.Gap) > s.sight) }

// addGhost adds a false target now and then, in or near the ego's path.
func (s *sensor) addGhost(r *safety.Reading, step int) {
	if step >= s.ghostUntil {
		s.ghostFrom, s.ghostUntil = s.drawSpell(step, soonestGhost, lastGhost, max(1, s.confirmation-1))
	}
	switch g := &s.ghost; {
	case step == s.ghostFrom:
		*g = safety.Object{ID: g.ID - 1, Gap: s.uniform(5, min(100, s.sight)), Lateral: s.noise(2), Speed: r.Speed * max(0, s.uniform(-1, 1))}
		r.Add(*g)
	case step > s.ghostFrom:
		g.Gap += (g.Speed - r.Speed) * s.car.Step
		r.Add(*g)
	}
}
