package classical_test

import (
	"fmt"
	"log"

	"github.com/headway/headway/agent/classical"
	"github.com/headway/headway/sim"
)

func ExampleLookup() {
	cfg := sim.DefaultConfig()
	idm, _ := classical.Lookup("idm")
	trace, err := sim.Run(cfg, sim.Everyday.Traffic(1), idm(cfg, 0), 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("keeps the least gap:", float64(trace.Result().MinGap) >= cfg.Shield.MinGap)
	// Output: keeps the least gap: true
}
