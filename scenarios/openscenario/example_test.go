package openscenario_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/headway/headway/scenarios/openscenario"
	"github.com/headway/headway/sim"
)

// coast asks for no acceleration, and leaves all braking to the shield.
type coast struct{}

func (coast) Reset()                                 {}
func (coast) Accel(sim.Observation) (float64, error) { return 0, nil }

func Example() {
	file, err := openscenario.Open("testdata/cut_in_grid.xosc")
	if err != nil {
		log.Fatal(err)
	}
	for i := range file.Len() {
		scenario, err := file.Scenario(i)
		if errors.Is(err, openscenario.ErrConstraint) {
			fmt.Println(file.Label(i), "is skipped")
			continue
		} else if err != nil {
			log.Fatal(err)
		}
		trace, err := sim.Run(sim.DefaultConfig(), scenario, coast{}, 1)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(file.Label(i), "collides:", trace.Result().Collision)
	}
	// Output:
	// Speed_kph=30, Slower_kph=18 collides: false
	// Speed_kph=30, Slower_kph=36 is skipped
	// Speed_kph=60, Slower_kph=18 collides: false
	// Speed_kph=60, Slower_kph=36 collides: false
	// Speed_kph=90, Slower_kph=18 collides: false
	// Speed_kph=90, Slower_kph=36 collides: false
}
