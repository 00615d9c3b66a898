package safety

import "math"

// MaxObjects is the most objects that a reading holds.
const MaxObjects = 8

// nearest is how many cars in the path are kept in a full reading, or while they are
// missing: the lead, the car ahead of it, and a false target or a car at the path's edge.
const nearest = 3

// LeadID is the ID of the lead that a reading gives through its [State].
const LeadID = -1

// The size of a car that is given none, and the width of a lane, in m.
const (
	DefaultLength = 4.5
	DefaultWidth  = 1.8
	LaneWidth     = 3.5
)

// State is the motion of the car and its lead.
type State struct {
	Speed    float64 // m/s
	Accel    float64 // m/s²
	SetSpeed float64 // m/s

	HasLead   bool    // a lead is in range; without one, the fields below are ignored
	NewLead   bool    // it has just cut in, or been revealed by a cut-out
	Gap       float64 // m, bumper to bumper
	LeadSpeed float64 // m/s
	LeadAccel float64 // m/s²
}

// An Object is something on the road, as a sensor reports it.
type Object struct {
	ID      int     // the same for as long as the sensor follows it
	Gap     float64 // m, from the ego's front to its rear; negative alongside or behind
	Lateral float64 // m, centre to centre, left positive
	Speed   float64 // m/s, along the road
	Accel   float64 // m/s², along the road
	Length  float64 // m; 0 means DefaultLength
	Width   float64 // m; 0 means DefaultWidth

	// Confirmed says that it is known to be real. Any other object counts once it is
	// older than the declared life of a false target.
	Confirmed bool
	// Left says that it has been seen to leave the road; only its ID is read. A car
	// in the path that is merely missing from a reading is taken to be still there.
	Left bool
}

// A Reading is what the sensors and the driver say at one step. What it says of the
// road is as old as the [Flaws] declare. A drive's first reading may also be younger.
//
// A sensor that chooses the lead itself gives it in the State, where it is confirmed
// at once, and is gone once HasLead is false. Any other uses [Reading.Add].
type Reading struct {
	State
	TimeGap float64 // s, the driver's setting
	Blind   bool    // no reading of the road has arrived

	HasPedal bool    // the driver overrides controller and shield
	Pedal    float64 // m/s², what the driver then commands

	Length float64 // m, of the ego; 0 means DefaultLength
	Width  float64 // m, of the ego; 0 means DefaultWidth

	objects [MaxObjects + 1]Object // the last is room to choose in
	count   int
}

// Objects returns those that the reading holds.
func (r *Reading) Objects() []Object { return r.objects[:r.count] }

// Clear drops the objects, so that the reading can be filled again.
func (r *Reading) Clear() { r.count = 0 }

// Add reports an object, once the ego's speed and size are set. Past [MaxObjects] it
// keeps the three nearest in the ego's path, and those others that it could meet soonest.
func (r *Reading) Add(o Object) {
	if r.objects[r.count] = o; r.count < MaxObjects {
		r.count++
		return
	}
	// The newcomer is tried first, as in a crowd it is nearly always the one to go.
	drop, most := MaxObjects, math.Inf(-1)
	for i := MaxObjects; i >= 0; i-- {
		if far := r.remoteness(&r.objects[i]); far >= most && !r.essential(&r.objects[i]) {
			drop, most = i, far
		}
	}
	r.objects[drop] = r.objects[MaxObjects]
}

// essential says that a full reading must keep an object: one of the nearest in the
// ego's path, or one that makes the reading unusable.
func (r *Reading) essential(o *Object) bool {
	if sound := plausible(o.size()); !sound || !r.inPath(o) {
		return !sound
	}
	return r.nearer(o.Gap, MaxObjects+1) < nearest
}

// crowdsOut says that the reading is full, and need not hold a car in the path at a gap.
func (r *Reading) crowdsOut(gap float64) bool {
	return r.count == MaxObjects && r.nearer(gap, MaxObjects) >= nearest
}

// nearer counts those of the first objects that are in the path, short of a gap.
func (r *Reading) nearer(gap float64, first int) int {
	count := 0
	for i := range first {
		if r.objects[i].Gap < gap && r.inPath(&r.objects[i]) {
			count++
		}
	}
	return count
}

// remoteness says how little an object matters, in m.
func (r *Reading) remoteness(o *Object) float64 {
	const ahead, sideways = 4, 25 // s; m along the road that count as 1 m across it
	if o.Left {
		return 0
	}
	// The gaps that it will sweep through, from its rear to our front and the reverse.
	later := o.Gap + ahead*(o.Speed-r.Speed)
	apart := max(0, min(o.Gap, later), -max(o.Gap, later)-r.span(o))
	return apart + math.Abs(o.Gap)/ahead + sideways*max(0, math.Abs(o.Lateral)-r.reach(o))
}

func (r *Reading) inPath(o *Object) bool {
	return !o.Left && o.Gap > 0 && math.Abs(o.Lateral) < r.reach(o)
}

// reach returns the lateral distance, in m, under which an object overlaps the ego's width.
func (r *Reading) reach(o *Object) float64 {
	return (orDefault(r.Width, DefaultWidth)+orDefault(o.Width, DefaultWidth))/2 - rounding
}

// span returns the length of the ego and an object together, in m.
func (r *Reading) span(o *Object) float64 {
	return orDefault(r.Length, DefaultLength) + orDefault(o.Length, DefaultLength)
}

func orDefault(size, usual float64) float64 {
	if size > 0 {
		return size
	}
	return usual
}

// usable says whether every number that is read is a plausible one.
func (r *Reading) usable() bool {
	size := math.Abs(r.Speed) + math.Abs(r.Accel) + math.Abs(r.SetSpeed) + math.Abs(r.TimeGap) + math.Abs(r.Length) + math.Abs(r.Width)
	if r.HasLead {
		size += math.Abs(r.Gap) + math.Abs(r.LeadSpeed) + math.Abs(r.LeadAccel)
	}
	if r.HasPedal {
		size += math.Abs(r.Pedal)
	}
	for i := range r.count {
		size += r.objects[i].size()
	}
	return plausible(size)
}

// size sums the magnitudes of all that is read of an object.
func (o *Object) size() float64 {
	if o.Left {
		return 0
	}
	return math.Abs(o.Gap) + math.Abs(o.Lateral) + math.Abs(o.Speed) + math.Abs(o.Accel) + math.Abs(o.Length) + math.Abs(o.Width)
}

// plausible is false for NaN, and for a size whose arithmetic could overflow.
func plausible(size float64) bool { return size < 1e12 }
