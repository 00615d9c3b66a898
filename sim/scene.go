package sim

import (
	"math"

	"github.com/headway/headway/safety"
)

// LaneWidth is the distance between the centres of two lanes, in m.
const LaneWidth = safety.LaneWidth

// The size of a car that is given none, in m.
const (
	DefaultLength = safety.DefaultLength
	DefaultWidth  = safety.DefaultWidth
)

// A Scene is the true state of the traffic at one instant.
//
// Traffic with one car on the ego's centre line may set HasLead and Lead alone.
// Any other lists all its cars, and the episode derives the lead from them.
type Scene struct {
	HasLead  bool
	HasGrade bool // Grade replaces the random hills
	HasPedal bool // the driver overrides controller and shield with Pedal
	Manual   bool // the controller is not engaged: the car holds its speed, unshielded
	Last     bool // the episode ends here

	Lead     Lead
	Cars     []Car   // in any order, the lead among them
	EgoSize  Size    // the zero value is the default size
	SetSpeed float64 // m/s
	TimeGap  float64 // s
	Grade    float64 // rise over run
	Pedal    float64 // m/s²
}

// A Lead is the nearest car ahead that overlaps the ego's width.
type Lead struct {
	ID    int     // changes when another car takes its place
	Gap   float64 // m; zero or less is a collision
	Speed float64 // m/s
	Accel float64 // m/s², from this instant on
}

// A Car is anything on the road but the ego: a box that faces along it.
//
// One that joins the scene within the sensor's range has cut in or been revealed,
// and is confirmed at once. One that is taken from the scene is seen to leave.
type Car struct {
	ID           int     // unique in the scene; a car that jumps needs a new one
	Gap          float64 // m, from the ego's front to its rear; negative alongside or behind
	Speed        float64 // m/s
	Accel        float64 // m/s², from this instant on
	Lateral      float64 // m, centre to centre, left positive
	LateralSpeed float64 // m/s
	Size                 // the zero value is the default size
	Ghost        bool    // only the sensor sees it
	Hidden       bool    // the sensor has lost it
}

// Size is that of a car, in m.
type Size struct{ Length, Width float64 }

// OrDefault returns the size, or the default one in place of the zero value.
func (s Size) OrDefault() Size {
	if s == (Size{}) {
		return Size{DefaultLength, DefaultWidth}
	}
	return s
}

// AsLead returns the car's motion along the road.
func (c *Car) AsLead() Lead { return Lead{c.ID, c.Gap, c.Speed, c.Accel} }

// AsCar returns the lead as a car of the default size, on the ego's centre line.
func (l Lead) AsCar() Car {
	return Car{ID: l.ID, Gap: l.Gap, Speed: l.Speed, Accel: l.Accel, Size: Size{DefaultLength, DefaultWidth}}
}

// InPath says whether a car is real, and overlaps the ego's width.
func (s *Scene) InPath(c *Car) bool { return !c.Ghost && math.Abs(c.Lateral) < s.overlapWithin(c) }

// overlapWithin returns the lateral distance, in m, under which a car overlaps the
// ego's width. Sides that are flush, but for rounding, do not overlap.
func (s *Scene) overlapWithin(c *Car) float64 {
	const rounding = 1e-9 // m
	return (s.EgoSize.OrDefault().Width+c.OrDefault().Width)/2 - rounding
}

// FindLead sets HasLead and Lead from the cars, if the scene lists any. The
// episode calls it; traffic may too, to know its own lead.
func (s *Scene) FindLead() {
	if len(s.Cars) == 0 {
		return
	}
	s.HasLead, s.Lead = false, Lead{}
	for i := range s.Cars {
		if c := &s.Cars[i]; c.Gap > 0 && (!s.HasLead || c.Gap < s.Lead.Gap) && s.InPath(c) {
			s.HasLead, s.Lead = true, c.AsLead()
		}
	}
}

// Car returns the car with an ID, which may be a lead that the scene does not list.
func (s *Scene) Car(id int) (car Car, ok bool) {
	if c := findCar(s.Cars, id, 0); c != nil {
		return *c, true
	}
	return s.Lead.AsCar(), s.HasLead && s.Lead.ID == id
}

// AllCars returns the cars. A lead that the scene does not list is appended to room,
// which may be nil.
func (s *Scene) AllCars(room []Car) []Car {
	if len(s.Cars) == 0 && s.HasLead {
		return append(room, s.Lead.AsCar())
	}
	return s.Cars
}

// findCar returns the car with an ID, or nil. It looks first at a likely index.
func findCar(cars []Car, id, likely int) *Car {
	if likely < len(cars) && cars[likely].ID == id {
		return &cars[likely]
	}
	for i := range cars {
		if cars[i].ID == id {
			return &cars[i]
		}
	}
	return nil
}
