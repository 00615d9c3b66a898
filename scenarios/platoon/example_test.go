package platoon_test

import (
	"fmt"
	"log"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/scenarios/platoon"
	"github.com/headway/headway/sim"
)

// underdamped heeds the gap much, and the difference in speed little.
type underdamped struct{}

func (underdamped) Reset() {}

func (underdamped) Accel(obs sim.Observation) (float64, error) {
	return 0.2*(obs.Gap-obs.GapToKeep) + 0.1*(obs.LeadSpeed-obs.Speed), nil
}

func ExampleDrive() {
	set, err := scenarios.BuiltIn("speed-waves")
	if err != nil {
		log.Fatal(err)
	}
	wave, err := set.Pick("period of 15 s")
	if err != nil {
		log.Fatal(err)
	}
	runner := judge.Runner{
		Config:     sim.DefaultConfig(),
		Controller: func(sim.Config) (sim.Controller, error) { return underdamped{}, nil },
	}
	p, err := platoon.Drive(runner, wave, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the wave grows:", p.Amplification > 1)
	// Output: the wave grows: true
}
