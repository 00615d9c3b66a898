package sim

import "math"

// A Contact is the first touch between the ego and another car. It is found in
// continuous time, so it does not depend on the step.
type Contact struct {
	Time  float64 // s
	Speed float64 // m/s, the ego's less the other car's
	ID    int     // of the other car
	// Side says that the car moved in alongside the ego, or ran into it from behind.
	// Otherwise the ego's front hit the car's rear, which is a collision.
	Side bool
}

// A road keeps the cars of an episode's last two rows, as traffic may reuse its slice.
type road struct{ now, before []Car }

// settle completes a row whose scene has just come from the traffic, with its lead
// and any contact since the row before. After a collision the lead is the car that
// was hit, at a gap of zero or less, wherever it has got to by the row's time.
func (r *road) settle(now, before *Row) {
	if len(now.Cars) == 0 {
		now.Cars = nil
		// Neither car covers enough in a step to have touched from farther off.
		if now.HasLead && (now.Lead.Gap <= 0 || now.Lead.Gap < (before.Ego.Speed+now.Lead.Speed)*(now.Time-before.Time)) {
			lead := now.Lead.AsCar()
			if now.Contact = findContact(now, before, &lead, 0); now.Contact == nil && lead.Gap <= 0 {
				now.Contact = &Contact{Time: now.Time, Speed: now.Ego.Speed - lead.Speed, ID: lead.ID}
			} else if now.Contact != nil && lead.Gap <= 0 {
				now.Contact.Side = false
			}
		}
	} else {
		r.now, r.before = r.before, r.now
		r.now = append(r.now[:0], now.Cars...)
		now.Cars = r.now
		for i := range now.Cars {
			car := &now.Cars[i]
			car.Size = car.OrDefault()
			if c := findContact(now, before, car, i); c != nil && (now.Contact == nil || c.Time < now.Contact.Time) {
				now.Contact = c
			}
		}
		now.FindLead()
	}

	if c := now.Contact; c != nil {
		if now.Last = true; !c.Side {
			hit, _ := now.Car(c.ID)
			now.HasLead, now.Lead = true, hit.AsLead()
			now.Lead.Gap = min(hit.Gap, 0)
		}
	}
}

// findContact returns the first contact with a car between two rows, or nil. The
// car is likely to have had the same index in the row before.
func findContact(now, before *Row, car *Car, index int) *Contact {
	if car.Ghost {
		return nil
	}
	was := findCar(before.Cars, car.ID, index)
	if was == nil && before.HasLead && before.Lead.ID == car.ID {
		was = new(before.Lead.AsCar())
	}
	length := now.EgoSize.OrDefault().Length + car.Length
	if was == nil {
		return contactOnArrival(now, before, car, length)
	}

	dt := now.Time - before.Time
	gap := cubic{was.Gap, car.Gap, dt * (was.Speed - before.Ego.Speed), dt * (car.Speed - now.Ego.Speed)}
	if !gap.mayEnter(-length, 0) {
		return nil
	}
	within := now.overlapWithin(car)
	lateral := cubic{was.Lateral, car.Lateral, dt * was.LateralSpeed, dt * car.LateralSpeed}
	if !lateral.mayEnter(-within, within) {
		return nil
	}

	// The paths are straight, to under a millimetre, within each of these parts of a step.
	const parts = 32
	for k := range parts {
		from, to := float64(k)/parts, float64(k+1)/parts
		alongIn, alongOut := crossing(gap.at(from), gap.at(to), -length, 0)
		acrossIn, acrossOut := crossing(lateral.at(from), lateral.at(to), -within, within)
		if first := max(alongIn, acrossIn, 0); first <= min(alongOut, acrossOut, 1) {
			share := from + first/parts
			return &Contact{
				Time: before.Time + share*dt, Speed: -gap.slope(share) / dt, ID: car.ID,
				Side: acrossIn > alongIn || gap.at(from) < -length/2,
			}
		}
	}
	return nil
}

// contactOnArrival returns the contact, or nil, with a car that was not in the row
// before. One that would then have been ahead has been run into since it arrived.
func contactOnArrival(now, before *Row, car *Car, length float64) *Contact {
	closing := now.Ego.Speed - car.Speed
	switch {
	case !(car.Gap <= 0) || !now.InPath(car):
		return nil
	case car.Gap+closing*(now.Time-before.Time) > 0:
		return &Contact{Time: now.Time + car.Gap/closing, Speed: closing, ID: car.ID}
	case car.Gap >= -length:
		return &Contact{Time: now.Time, Speed: closing, ID: car.ID, Side: true}
	}
	return nil
}

// crossing returns when a point that goes steadily from a, at time 0, to b, at
// time 1, enters the range from low to high, and when it leaves.
func crossing(a, b, low, high float64) (in, out float64) {
	switch {
	case a != b:
		s, t := (low-a)/(b-a), (high-a)/(b-a)
		return min(s, t), max(s, t)
	case low <= a && a <= high:
		return math.Inf(-1), math.Inf(1)
	}
	return math.Inf(1), math.Inf(-1)
}

// A cubic is the Hermite curve of a distance over one step, from time 0 to 1. It
// is exact for constant accelerations.
type cubic struct{ from, to, slopeFrom, slopeTo float64 }

// turns says whether the distance reverses. If not it stays between its ends,
// which the curve alone would overshoot where a car stops within the step.
func (c *cubic) turns() bool { return c.slopeFrom*c.slopeTo < 0 }

func (c *cubic) at(t float64) float64 {
	u := 1 - t
	v := c.from + (c.to-c.from)*t*t*(3-2*t) + t*u*(c.slopeFrom*u-c.slopeTo*t)
	if c.turns() {
		return v
	}
	return min(max(v, min(c.from, c.to)), max(c.from, c.to))
}

func (c *cubic) slope(t float64) float64 {
	u := 1 - t
	return 6*(c.to-c.from)*t*u + c.slopeFrom*u*(1-3*t) - c.slopeTo*t*(2-3*t)
}

// mayEnter is false if the curve is sure to stay outside the range from low to high.
func (c *cubic) mayEnter(low, high float64) bool {
	bulge := 0.0
	if c.turns() {
		bulge = math.Abs(c.slopeFrom-c.slopeTo) / 4
	}
	return (c.from-bulge <= high || c.to-bulge <= high) && (c.from+bulge >= low || c.to+bulge >= low)
}
