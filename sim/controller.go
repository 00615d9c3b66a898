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

// A Cloner is a controller that drives several cars at once for less than it drives
// each in turn, as a neural network does.
type Cloner interface {
	// Clones returns so many cars, each of which drives exactly as the controller would.
	Clones(cars int) Fleet
}

// A Fleet is the controllers of several cars, each in an episode of its own.
type Fleet interface {
	// Reset starts a new episode for one car.
	Reset(car int)
	// Accel sets the request, in m/s², of each car whose observation is not nil.
	Accel(observations []*Observation, requests []float64) error
}

// alone is a fleet of one.
type alone struct{ controller Controller }

func (a alone) Reset(int) { a.controller.Reset() }

func (a alone) Accel(observations []*Observation, requests []float64) (err error) {
	requests[0], err = a.controller.Accel(*observations[0])
	return err
}
