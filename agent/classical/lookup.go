package classical

import (
	"maps"
	"slices"

	"github.com/headway/headway/sim"
)

// A Constructor returns a controller for valid settings. Only random needs the seed.
type Constructor func(cfg sim.Config, seed uint64) sim.Controller

var builtIn = map[string]Constructor{
	"idm":           following(func(cfg *sim.Config) law { return tuned(cfg).idm }),
	"linear":        following(func(cfg *sim.Config) law { return tuned(cfg).linear }),
	"mpc":           following(func(cfg *sim.Config) law { return newMPC(cfg, tuned(cfg).mpc) }),
	"sumo-acc":      following(func(*sim.Config) law { return &sumoACC{} }),
	"full-throttle": func(cfg sim.Config, _ uint64) sim.Controller { return fullThrottle{cfg.Vehicle} },
	"random":        func(cfg sim.Config, seed uint64) sim.Controller { return &random{car: cfg.Vehicle, seed: seed} },
}

// Lookup finds a controller by one of the [Names].
func Lookup(name string) (create Constructor, ok bool) {
	create, ok = builtIn[name]
	return create, ok
}

// Names returns the controllers' names, in alphabetical order.
func Names() []string { return slices.Sorted(maps.Keys(builtIn)) }
