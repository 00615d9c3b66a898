package sim

import (
	"github.com/headway/headway/vehicle"
)

// Traffic is everything outside the ego car: the lead, and the driver's settings.
type Traffic interface {
	// Start rewinds the traffic and returns the ego's first state, at position 0.
	// The settings stay valid until the next call.
	Start(cfg *Config) vehicle.State
	// Scene moves the traffic on to a time, in s, and describes it. It is called
	// for time 0 and then once after each step.
	Scene(time float64, ego Ego) Scene
}

// Ego is the controlled car, as traffic sees it.
type Ego struct {
	vehicle.State
	// Recovering says that the shield has yet to regain its guarantee. A cut-in
	// stays avoidable only if the new lead holds its acceleration until then.
	Recovering bool
}

// The settings of a driver who has chosen none, and the time gaps on offer.
const (
	DefaultSetSpeed = 130 / 3.6 // m/s
	DefaultTimeGap  = 1.5       // s
	MinTimeGap      = 0.8       // s
	MaxTimeGap      = 3.0       // s
)

// A Scene is the true state of the traffic at one instant.
type Scene struct {
	HasLead  bool
	Lead     Lead
	SetSpeed float64 // m/s
	TimeGap  float64 // s
	Manual   bool    // the controller is not engaged: the car holds its speed, unshielded
	Last     bool    // the episode ends here
}

// A Lead is the nearest car ahead.
type Lead struct {
	ID    int     // changes when another car takes its place
	Gap   float64 // m; zero or less is a collision
	Speed float64 // m/s
	Accel float64 // m/s², from this instant on
}
