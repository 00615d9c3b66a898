// Controller drives a control law of its own through generated traffic, with the
// shield and without.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/headway/headway/sim"
)

// spring pulls the car towards the gap to keep. It implements [sim.Controller].
type spring struct{}

func (spring) Reset() {}

func (spring) Accel(obs sim.Observation) (float64, error) {
	cruise := 0.4 * (obs.SetSpeed - obs.Speed)
	if !obs.HasLead {
		return cruise, nil
	}
	return min(cruise, 0.2*(obs.Gap-obs.GapToKeep)+0.4*(obs.LeadSpeed-obs.Speed)), nil
}

func main() {
	const seed = 1
	batch := sim.Batch{
		Config:     sim.DefaultConfig(),
		Episodes:   500,
		Seed:       seed,
		Traffic:    sim.Everyday.Series(seed),
		Controller: func() (sim.Controller, error) { return spring{}, nil },
	}
	for _, batch.Config.Shielded = range []bool{true, false} {
		results, err := batch.Run(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		score := sim.Summarize(results)
		fmt.Printf("shielded %-5v  %3d collisions in %d episodes\n", batch.Config.Shielded, score.Collisions, score.Episodes)
	}
}
