package agent_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
)

func ExampleLookup() {
	kind, err := agent.Lookup("Worst=full-throttle")
	if err != nil {
		log.Fatal(err)
	}
	cfg := sim.DefaultConfig()
	controller, err := kind.New(agent.Options{Config: cfg})
	if err != nil {
		log.Fatal(err)
	}
	trace, err := sim.Run(cfg, sim.Everyday.Traffic(1), controller, 1)
	if err = errors.Join(err, sim.Release(controller)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(kind.Name, "collides:", trace.Result().Collision)
	// Output: Worst collides: false
}
