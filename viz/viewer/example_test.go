package viewer_test

import (
	"fmt"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/scene"
	"github.com/headway/headway/viz/viewer"
)

// Play generated episodes, and press keys. Package window would show the viewer.
func Example() {
	policy, _ := agent.DefaultPolicy()
	cfg := sim.DefaultConfig()
	episodes := viewer.Playlist{Len: 10, Scene: func(i int) (*scene.Scene, error) {
		trace, err := sim.Run(cfg, sim.Everyday.Traffic(uint64(i)), policy.Controller(), 1)
		if err != nil {
			return nil, err
		}
		return scene.New(fmt.Sprint("Seed ", i), scene.Car{Name: "default", Trace: trace, Config: cfg}), nil
	}}
	ego := viewer.Ego{Name: "default", Config: cfg, Controller: func(sim.Config) (sim.Controller, error) { return policy.Controller(), nil }}

	v, _ := viewer.New(episodes, ego)
	defer v.Close()
	v.Press('n')
	v.Press(viewer.Right)
	fmt.Println(v.Title())
	// Output: Seed 1 (paused at 0.1 s) - Headway
}
