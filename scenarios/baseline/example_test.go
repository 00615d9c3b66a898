package baseline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/baseline"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// inattentive holds its speed, whatever lies ahead.
type inattentive struct{}

func (inattentive) Reset()                                 {}
func (inattentive) Accel(sim.Observation) (float64, error) { return 0, nil }

func Example() {
	before, err := baseline.Read("testdata/cut-in.json") // from "headway test ncap/cut-in --json"
	if err != nil {
		log.Fatal(err)
	}
	set, err := scenarios.BuiltIn("ncap/cut-in")
	if err != nil {
		log.Fatal(err)
	}
	runner := judge.Runner{
		Config:     sim.DefaultConfig(),
		Controller: func(sim.Config) (sim.Controller, error) { return inattentive{}, nil },
	}
	runner.Config.Shielded = false
	report, err := runner.Test(context.Background(), set)
	if err == nil {
		err = before.Compare(context.Background(), &report, baseline.Test{Runner: runner, Set: set, Tolerance: 0.05})
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Cases[0].Worse[0])
	// Output: it now collides
}
