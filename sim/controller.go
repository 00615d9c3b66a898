package sim

import (
	"io"

	"github.com/headway/headway/safety"
)

// An Observation is what the car can sense at one step, and what it may do.
type Observation struct {
	Time float64 // s; 0 on an episode's first step
	safety.Observation
	// Objects are all that the shield has confirmed. The next step overwrites them.
	Objects []safety.Track
	// Reading is what the sensors reported, if it is known. The next step overwrites it.
	Reading *safety.Reading
}

// A Controller asks for an acceleration, in m/s², once per step.
type Controller interface {
	// Reset starts a new episode.
	Reset()
	Accel(obs Observation) (float64, error)
}

// Release closes a controller that is an [io.Closer], as one that runs a program is.
func Release(c Controller) error {
	if closer, ok := c.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
