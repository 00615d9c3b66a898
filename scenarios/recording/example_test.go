package recording_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
)

// coast asks for no acceleration, and leaves all braking to the shield.
type coast struct{}

func (coast) Reset()                                 {}
func (coast) Accel(sim.Observation) (float64, error) { return 0, nil }

func Example() {
	const file = "Time (s);Speed (km/h)\n0;72\n1;72\n2;\n3;64,8\n4;61,2\n"
	rec, err := recording.Read("log.csv", strings.NewReader(file), recording.Columns{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(rec.Notes, "\n"))

	trace, err := sim.Run(sim.DefaultConfig(), rec.Drives[0].Traffic(), coast{}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("At %g s the leader drives at %.1f m/s.\n", trace[20].Time, trace[20].Lead.Speed)
	// Output:
	// log.csv: read time from "Time (s)", leader from "Speed (km/h)"
	// log.csv: short holes, bridged by a straight line: 1
	// At 2 s the leader drives at 19.0 m/s.
}
