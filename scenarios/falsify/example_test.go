package falsify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/headway/headway/scenarios/falsify"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// gentle follows its lead, but never brakes harder than 3 m/s².
type gentle struct{}

func (gentle) Reset() {}
func (gentle) Accel(obs sim.Observation) (float64, error) {
	if !obs.HasLead {
		return 0, nil
	}
	return max(-3, 0.1*(obs.Gap-obs.GapToKeep)+0.6*(obs.LeadSpeed-obs.Speed)), nil
}

func Example() {
	runner := judge.Runner{
		Config:     sim.DefaultConfig(),
		Controller: func(sim.Config) (sim.Controller, error) { return gentle{}, nil },
	}
	for _, runner.Config.Shielded = range []bool{false, true} {
		found, err := falsify.Search(context.Background(), runner, 50_000)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("shielded: %v, collision: %v\n", runner.Config.Shielded, found.Collision)
	}
	// Output:
	// shielded: false, collision: true
	// shielded: true, collision: false
}
