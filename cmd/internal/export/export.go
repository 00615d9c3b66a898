package export

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/headway/headway"
	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/translate"
	"github.com/headway/headway/sim"
)

// A Driver is a policy, with the settings under which it is to drive.
type Driver struct {
	policy *agent.Policy // nil for the shield alone
	cfg    sim.Config
}

// New returns the driver for valid settings, or says why it cannot be exported.
func New(kind agent.Kind, cfg sim.Config) (*Driver, error) {
	switch {
	case kind.Policy == nil:
		return nil, fmt.Errorf("cannot export %q: only a learned policy can be exported, or with --shield-only the shield", kind.Name)
	case !cfg.Shielded:
		return nil, errors.New("cannot export with the shield off: the policy takes its interval from the shield")
	}
	return &Driver{kind.Policy, cfg}, nil
}

// ShieldOnly returns the driver without its policy, for C or an FMU.
func (d *Driver) ShieldOnly() *Driver { return &Driver{cfg: d.cfg} }

func source() *translate.Source {
	return translate.NewSource(strings.TrimSuffix(reflect.TypeFor[sim.Config]().PkgPath(), "/sim"), headway.Source)
}
