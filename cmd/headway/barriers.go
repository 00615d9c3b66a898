package main

import (
	"fmt"

	"github.com/headway/headway/agent"
)

// printBarrierUse prints what a CAffNet policy's rows did, and nothing for nil.
func printBarrierUse(use *agent.BarrierUse) error {
	if use == nil {
		return nil
	}
	percent := func(n int) float64 { return 100 * float64(n) / float64(max(1, use.Steps)) }
	_, err := fmt.Printf("\nBarrier rows changed the command in %.1f%% of the actor's %d steps, by up to %.2f m/s², and were relaxed in %.2f%%.\n",
		percent(use.Changed), use.Steps, use.MaxChange, percent(use.Relaxed))
	return err
}
