// Reward trains a policy on a reward of its own: that of the default preset, and a
// cost for lighting the brake lamps. It then counts how long they are lit.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/sim"
)

// lamps is the braking, in m/s², that lights them.
const lamps = 0.7

func main() {
	cfg := agent.DefaultConfig()
	cfg.Training.Steps = 8000 // a short run
	usual := cfg.Reward
	for _, weight := range []float64{0, 0.4} {
		// Refinement follows slopes, so the cost is a ramp and not a step.
		cfg.Reward.Func = func(from, to *sim.Row) float64 {
			return usual.Of(from, to, 0) - weight*min(max(-to.Ego.Accel-lamps/2, 0), lamps)
		}
		policy, err := train.Train(context.Background(), cfg)
		if err != nil {
			log.Fatal(err)
		}

		lit := 0
		batch := policy.Batch(200, 1)
		batch.Threads = 1 // since they would share the count
		batch.Trace = func(_ int, trace sim.Trace) error {
			for i := range trace {
				if trace[i].Ego.Accel < -lamps {
					lit++
				}
			}
			return nil
		}
		results, err := batch.Run(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		score := sim.Summarize(results)
		fmt.Printf("weight %.2f: lamps lit in %.1f%% of steps, tracking error %.2f, %d collisions\n",
			weight, 100*float64(lit)/float64(score.Steps), score.Tracking, score.Collisions)
	}
}
