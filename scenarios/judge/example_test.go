package judge_test

import (
	"context"
	"fmt"
	"log"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// inattentive holds its speed, whatever lies ahead.
type inattentive struct{}

func (inattentive) Reset()                                 {}
func (inattentive) Accel(sim.Observation) (float64, error) { return 0, nil }

func Example() {
	set, err := scenarios.Open("ncap/cut-in")
	if err != nil {
		log.Fatal(err)
	}
	runner := judge.Runner{
		Config:     sim.DefaultConfig(),
		Controller: func(sim.Config) (sim.Controller, error) { return inattentive{}, nil },
	}
	runner.Config.Shielded = false
	report, err := runner.Test(context.Background(), set)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Passed, "passed,", report.Failed, "failed")
	fmt.Println(report.Cases[0].Failures[0])
	// Output:
	// 0 passed, 1 failed
	// collision: hit the lead at 3.50 s, closing at 13.9 m/s (50 km/h); braking could have avoided it, by 4.26 m
}
