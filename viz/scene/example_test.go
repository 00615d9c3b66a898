package scene_test

import (
	"fmt"
	"image"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/scene"
)

// Paint the moment of an episode's first event.
func Example() {
	policy, _ := agent.DefaultPolicy()
	cfg := sim.PaperConfig()
	trace, _ := sim.Run(cfg, sim.Paper.Traffic(1), policy.Controller(), 1)

	s := scene.New("The benchmark", scene.Car{Name: "default", Trace: trace, Config: cfg})
	frame := image.NewRGBA(image.Rect(0, 0, scene.Width, scene.Height))
	var painter scene.Painter
	painter.Draw(frame, s, scene.View{Time: s.NextEvent(0)})
	fmt.Println(s.Span())
	// Output: 0 300
}
