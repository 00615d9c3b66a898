package policy

import (
	"cmp"
	"fmt"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
)

// A Policy is a trained network, with all that it needs to drive. It never changes,
// and any number of its controllers may drive at once.
type Policy struct {
	settings Settings
	hold     Hold
	network  *nn.Network
}

// New returns the policy of a network that was trained under the settings.
func New(s Settings, hold Hold, network *nn.Network) (*Policy, error) {
	if err := cmp.Or(check.In("settings", s.Validate()), check.In("hold", hold.Validate())); err != nil {
		return nil, err
	}
	if in, out := network.Inputs(), network.Outputs(); in != s.Features.Len() || out != s.Outputs() {
		return nil, fmt.Errorf("the network maps %d inputs to %d outputs, not %d to %d", in, out, s.Features.Len(), s.Outputs())
	}
	return &Policy{s, hold, network}, nil
}

// Settings returns those under which the policy was trained.
func (p *Policy) Settings() Settings { return p.settings }

// Layers returns a copy of the network's weights.
func (p *Policy) Layers() []nn.Layer { return p.network.Layers() }

// Network returns the policy's own network, which must not be changed.
func (p *Policy) Network() *nn.Network { return p.network }

// A Follower follows a policy, behind a shield that is not its own.
type Follower struct {
	Actor
	network *nn.Predictor
	inputs  int
}

// NewFollower returns a follower at the start of a drive.
func (p *Policy) NewFollower() *Follower {
	return &Follower{NewActor(p.settings, p.hold), p.network.NewPredictor(), p.network.Inputs()}
}

// Request returns what the policy asks for, in m/s², given the shield's observation.
// It must see every step, and allocates nothing.
func (f *Follower) Request(obs *safety.Observation) float64 {
	var output [MaxOutputs]float32
	if f.Consider(obs) {
		copy(output[:], f.network.Predict(f.Features[:f.inputs]))
	}
	return f.Act(&output)
}
