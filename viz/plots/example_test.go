package plots_test

import (
	"fmt"
	"strings"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
)

// Plot an episode. Save("episode.pdf") would write it to a file.
func Example() {
	policy, _ := agent.DefaultPolicy()
	trace, _ := sim.Run(sim.DefaultConfig(), sim.Everyday.Traffic(1), policy.Controller(), 1)

	var svg strings.Builder
	err := plots.Episode("Everyday traffic", trace).Write(&svg, plots.SVG)
	fmt.Println(strings.Contains(svg.String(), "safe interval"), err)
	// Output: true <nil>
}
