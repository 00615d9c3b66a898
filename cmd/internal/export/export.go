package export

import (
	"errors"
	"fmt"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// A Driver is a policy, with the settings under which it is to drive.
type Driver struct {
	policy *agent.Policy
	cfg    sim.Config
}

// New returns the driver for valid settings, or says why it cannot be exported.
func New(kind agent.Kind, cfg sim.Config) (*Driver, error) {
	switch {
	case kind.Policy == nil:
		return nil, fmt.Errorf("cannot export %q: only a learned policy can be exported", kind.Name)
	case !cfg.Shielded:
		return nil, errors.New("cannot export with the shield off: the policy takes its interval from the shield")
	}
	return &Driver{kind.Policy, cfg}, nil
}

// flawed says whether the driver's shield is a [safety.Robust].
func (d *Driver) flawed() bool {
	return d.cfg.Flaws != safety.Flaws{} || d.cfg.ActualFlaws != safety.Flaws{}
}
