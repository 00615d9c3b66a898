package agent

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/headway/headway/sim"
)

// Options are what a controller may need to know of its surroundings.
type Options struct {
	Config sim.Config
	Seed   uint64

	// Patience is how long an exec: controller may take over each answer; 0 means 10 s.
	Patience time.Duration
	// Context, if set, kills an exec: controller when it ends.
	Context context.Context
	// Stderr, if set, gets what an exec: controller writes to its standard error.
	Stderr io.Writer
}

// A Kind makes controllers of one kind, such as one for each thread.
type Kind struct {
	Name string
	// Policy is nil unless the controllers are learned ones.
	Policy *Policy
	// New returns a controller. The caller passes it to [sim.Release] when done.
	New func(Options) (sim.Controller, error)

	barriers *barrierLog
}

var builtIn = map[string]func(Options) (sim.Controller, error){
	"idm":           following(func(*sim.Config) law { return tunedIDM }),
	"linear":        following(func(*sim.Config) law { return tunedLinear }),
	"mpc":           following(func(cfg *sim.Config) law { return newMPC(cfg, tunedMPC) }),
	"sumo-acc":      following(func(*sim.Config) law { return &sumoACC{} }),
	"full-throttle": func(o Options) (sim.Controller, error) { return fullThrottle{o.Config.Vehicle}, nil },
	"random":        func(o Options) (sim.Controller, error) { return &random{car: o.Config.Vehicle, seed: o.Seed}, nil },
}

// Lookup finds a controller by the name that the --controller flag takes.
func Lookup(name string) (Kind, error) {
	if command, ok := strings.CutPrefix(name, "exec:"); ok {
		return programKind(name, command)
	}
	if create, ok := builtIn[name]; ok {
		return Kind{Name: name, New: create}, nil
	}
	if name == "default" {
		policy, err := DefaultPolicy()
		return policy.kind(name), err
	}
	if info, err := os.Stat(name); err == nil {
		policy, err := LoadPolicy(name)
		if err != nil && !info.IsDir() && filepath.Ext(name) != ".json" {
			err = fmt.Errorf(`%w; a program needs exec:, as in "exec:python3 controller.py"`, err)
		}
		return policy.kind(name), err
	}
	return Kind{}, fmt.Errorf("unknown controller %q; use a run directory, a policy file, exec:COMMAND, or one of default, %s",
		name, strings.Join(slices.Sorted(maps.Keys(builtIn)), ", "))
}

func (p *Policy) kind(name string) Kind {
	if p != nil && p.Config.Guard == CAffNet {
		return p.barrierKind(name)
	}
	return Kind{Name: name, Policy: p, New: func(Options) (sim.Controller, error) { return p.Controller(), nil }}
}
