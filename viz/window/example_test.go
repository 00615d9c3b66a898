//go:build linux && !viewer

// A test binary that links Ebiten would need a display merely to start.

package window_test

import (
	"context"
	"image"
	"log"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/scene"
	"github.com/headway/headway/viz/viewer"
	"github.com/headway/headway/viz/window"
)

// Watch the embedded policy drive one episode. It needs a display, so tests only compile it.
func ExampleRun() {
	policy, err := agent.DefaultPolicy()
	if err != nil {
		log.Fatal(err)
	}
	ego := viewer.Ego{Name: "default", Config: sim.DefaultConfig()}
	ego.Controller = func(sim.Config) (sim.Controller, error) { return policy.Controller(), nil }
	episode := viewer.Playlist{Len: 1, Scene: func(int) (*scene.Scene, error) {
		trace, err := sim.Run(ego.Config, sim.Everyday.Traffic(1), policy.Controller(), 1)
		if err != nil {
			return nil, err
		}
		return scene.New("Everyday traffic", scene.Car{Name: ego.Name, Trace: trace, Config: ego.Config}), nil
	}}

	v, err := viewer.New(episode, ego)
	if err != nil {
		log.Fatal(err)
	}
	defer v.Close()
	if _, err := window.Run(context.Background(), v, image.Pt(scene.Width, scene.Height)); err != nil {
		log.Print(err)
	}
}
