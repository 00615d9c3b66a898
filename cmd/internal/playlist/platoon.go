package playlist

import (
	"fmt"
	"slices"

	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/scene"
)

// The limits of a platoon that is to be drawn.
const (
	maxCars = 500
	maxRows = 4_000_000 // about 1 GB: a hundred cars for an hour
)

// A Platoon keeps the trace of each follower, from the front.
type Platoon []sim.Trace

// Add keeps a copy of the next car's trace. It suits [judge.Runner.Trace].
func (p *Platoon) Add(_ judge.Outcome, trace sim.Trace) error {
	if len(*p) == maxCars || (len(*p)+1)*len(trace) > maxRows {
		return fmt.Errorf("a picture of this platoon can show at most %d cars", len(*p))
	}
	trace = slices.Clone(trace)
	for i := 0; i < len(trace) && len(*p) > 0; i++ {
		trace[i].Cars = nil // the cars ahead have traces of their own
	}
	*p = append(*p, trace)
	return nil
}

// Title returns a title that names the case and the followers.
func (p Platoon) Title(name, controller string) string {
	return fmt.Sprintf("%s: %d × %s", name, len(p), controller)
}

// Scene returns the scene of the followers, which drove under cfg.
func (p Platoon) Scene(title string, cfg sim.Config) *scene.Scene {
	cars := make([]scene.Car, len(p))
	for i, trace := range p {
		cars[i] = scene.Car{Trace: trace, Config: cfg}
	}
	return scene.Platoon(title, cars...)
}
