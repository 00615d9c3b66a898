package sim

import "github.com/headway/headway/vehicle"

// Traffic is everything outside the ego car: other cars, the road and the driver.
type Traffic interface {
	// Start rewinds the traffic and returns the ego's first state, at position 0.
	// The settings stay valid until the next call.
	Start(cfg *Config) vehicle.State
	// Scene moves the traffic on to a time, in s, and describes it. It is called
	// for time 0 and then once after each step. It may reuse the slice of cars.
	// A car that the ego has reached must stay in the scene, for the contact to be found.
	Scene(time float64, ego Ego) Scene
}

// Ego is the controlled car, as traffic sees it.
type Ego struct{ vehicle.State }

// The settings of a driver who has chosen none, and the time gaps on offer.
const (
	DefaultSetSpeed = 130 / 3.6 // m/s
	DefaultTimeGap  = 1.5       // s
	MinTimeGap      = 0.8       // s
	MaxTimeGap      = 3.0       // s
)
