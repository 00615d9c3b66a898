package scenarios_test

import (
	"fmt"
	"log"
	"os"

	"github.com/headway/headway/scenarios"
)

func ExampleOpen() {
	set, err := scenarios.Open("ncap/cut-out") // or files and directories
	if err != nil {
		log.Fatal(err)
	}
	for i := range set.Len {
		c, err := set.Case(i)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(c.Name)
	}
	// Output:
	// Cut-out reveals a stopped car, 3 s from collision (speed=70 km/h)
	// Cut-out reveals a stopped car, 3 s from collision (speed=90 km/h)
}

func ExampleScenario_WriteYAML() {
	s := scenarios.Scenario{
		Duration: 20,
		Ego:      scenarios.Ego{Speed: 25},
		Lead:     &scenarios.Car{Gap: 40, Speed: 25},
		Events:   []scenarios.Event{{At: 3, Accel: new(scenarios.Accel(-6))}},
	}
	if err := s.WriteYAML(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// duration: 20
	// ego: {speed: 25}
	// lead: {gap: 40, speed: 25}
	// events:
	//   - {at: 3, accel: -6}
}
