//go:build unix

package external_test

import (
	"fmt"
	"log"

	"github.com/headway/headway/agent/external"
	"github.com/headway/headway/sim"
)

// A shell script asks for full throttle at every step, and the shield keeps it off its lead.
func ExampleProgram() {
	create, err := external.Program(`exec:sh -c 'while read -r _; do echo "{\"accel_mps2\":9}"; done'`)
	if err != nil {
		log.Fatal(err)
	}
	cfg := sim.PaperConfig()
	controller, err := create(external.Options{Config: cfg})
	if err != nil {
		log.Fatal(err)
	}
	trace, err := sim.Run(cfg, sim.Paper.Traffic(1), controller, 1)
	fmt.Println(trace[0].Request, trace.Result().Collision, err, sim.Release(controller))
	// Output: 9 false <nil> <nil>
}
