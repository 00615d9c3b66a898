package sim_test

import (
	"fmt"

	"github.com/headway/headway/sim"
)

// However reckless the requests, the shield keeps the gap.
func ExampleEpisode() {
	episode, err := sim.NewEpisode(sim.PaperConfig())
	if err != nil {
		panic(err)
	}
	episode.Reset(sim.Paper.Traffic(1), 1)

	var meter sim.Meter
	for last := false; !last; {
		row := episode.Step(3) // m/s²
		meter.Add(row)
		last = row.Last
	}
	result := meter.Result()
	fmt.Println(result.Steps, result.Collision, result.MinGap >= 2)
	// Output: 3000 false true
}
