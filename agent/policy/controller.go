package policy

import (
	"errors"
	"math"

	"github.com/headway/headway/safety"
)

// A Controller is a policy behind its own shield: a reading in, a command out.
type Controller struct {
	shield   *safety.Shield
	follower *Follower
}

// NewController returns a controller for a car, at the start of a drive, or the first
// fault of its settings. The car need not be the one on which the policy was trained.
func (p *Policy) NewController(car safety.Config) (*Controller, error) {
	shield, err := safety.New(car)
	if err != nil {
		return nil, err
	}
	return &Controller{shield, p.NewFollower()}, nil
}

// Reset starts a drive. Call it after the car was driven by anything else.
func (c *Controller) Reset() {
	c.shield.Reset()
	c.follower.Reset()
}

// Step takes one step of the car's period, and allocates nothing. A reading that is only
// half filled in is an error, and gets full braking, as one that is not finite does.
func (c *Controller) Step(r *safety.Reading) (safety.Command, error) {
	err := complete(r)
	if err != nil {
		r = &safety.Reading{TimeGap: math.NaN()}
	}
	return c.shield.Admit(c.follower.Request(c.shield.Observe(r))), err
}

// Amend says that the actuators got another value than the last step's Send, as when
// a bus rounds it. The guarantee holds only if that value is no higher.
func (c *Controller) Amend(sent float64) { c.shield.Amend(sent) }

var (
	errTimeGap  = errors.New("the reading needs a TimeGap above 0")
	errSetSpeed = errors.New("the reading needs a SetSpeed above 0")
	errLead     = errors.New("the reading describes a lead, but HasLead is false")
	errGap      = errors.New("the reading has a lead, but no Gap")
	errPedal    = errors.New("the reading has a Pedal, but HasPedal is false")
)

// complete reports a field that was left out, where its zero would be taken for the truth.
func complete(r *safety.Reading) error {
	switch {
	case r.TimeGap <= 0:
		return errTimeGap
	case r.SetSpeed <= 0:
		return errSetSpeed
	case !r.HasLead && (r.Gap != 0 || r.LeadSpeed != 0):
		return errLead
	case r.HasLead && r.Gap == 0:
		return errGap
	case !r.HasPedal && r.Pedal != 0:
		return errPedal
	}
	return nil
}
