package safety_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// steps returns a function that takes one step of steady following, among so many
// objects: the lead, cars ahead of it, cars in the next lanes, and one moving in.
func steps(t testing.TB, cfg sim.Config, objects int) func() {
	shield, step := newShield(t, cfg), 0
	r := safety.Reading{State: safety.State{Speed: 25, SetSpeed: 30}, TimeGap: 1.5}
	cars := []safety.Object{
		{Gap: 45}, {Gap: 90}, {Gap: 25, Lateral: 3.5}, {Gap: 135}, {Gap: -2, Lateral: -3.5},
		{Gap: 40, Lateral: -3.5}, {Gap: 70, Lateral: 3.5}, {Gap: -30, Lateral: 3.5},
	}
	return func() {
		r.Clear()
		step++
		for id, o := range cars[:objects] {
			if o.ID, o.Speed, o.Confirmed = id, 25, true; id == 2 {
				o.Lateral -= 0.06 * float64(step%20)
			}
			r.Add(o)
		}
		shield.Observe(&r)
		shield.Bypass(0)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	eachPreset(t, func(t *testing.T, cfg sim.Config) {
		assert.Zero(t, testing.AllocsPerRun(100, steps(t, cfg, safety.MaxObjects)))
	})
}

func BenchmarkStep(b *testing.B) {
	for name, cfg := range presets {
		for among, objects := range map[string]int{"one lead": 1, "eight objects": 8} {
			b.Run(name+"/"+among, func(b *testing.B) {
				for step := steps(b, cfg, objects); b.Loop(); {
					step()
				}
			})
		}
	}
}
