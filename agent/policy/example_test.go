package policy_test

import (
	"fmt"
	"log"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/safety"
)

func Example() {
	learned, err := policy.Default()
	if err != nil {
		log.Fatal(err)
	}
	acc, err := learned.NewController(safety.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}

	// Every 0.1 s:
	state := safety.State{Speed: 25, SetSpeed: 30, HasLead: true, Gap: 35, LeadSpeed: 23}
	command, err := acc.Step(&safety.Reading{State: state, TimeGap: 1.5})
	fmt.Println("brakes:", command.Send < 0, "guaranteed:", command.Guaranteed, err)
	// Output: brakes: true guaranteed: true <nil>
}
