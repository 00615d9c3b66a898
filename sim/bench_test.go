package sim_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// crowd is eight cars that keep their places: three in line ahead, and five beside.
type crowd [8]sim.Car

func (*crowd) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: 25} }

func (c *crowd) Scene(time float64, ego sim.Ego) sim.Scene {
	for i, place := range [len(c)][2]float64{{42, 0}, {85, 0}, {130, 0}, {-15, 1}, {20, 1}, {60, 1}, {5, -1}, {45, -1}} {
		c[i] = sim.Car{ID: i, Gap: place[0] + 25*time - ego.Position, Lateral: place[1] * sim.LaneWidth, Speed: 25}
	}
	return sim.Scene{Cars: c[:], SetSpeed: 30, TimeGap: 1.5, Last: time >= 100}
}

func BenchmarkStep(b *testing.B) {
	everyday, paper := sim.Everyday.Series(1), sim.Paper.Series(1)
	eight := func(int) (sim.Traffic, error) { return new(crowd), nil }
	for _, c := range []struct {
		name    string
		cfg     sim.Config
		traffic func(int) (sim.Traffic, error)
	}{
		{"paper", sim.PaperConfig(), paper},
		{"default", sim.DefaultConfig(), everyday},
		{"realistic", sim.RealisticConfig(), everyday},
		{"eight cars", sim.DefaultConfig(), eight},
		{"eight cars, realistic", sim.RealisticConfig(), eight},
	} {
		b.Run(c.name, func(b *testing.B) {
			episode, err := sim.NewEpisode(c.cfg)
			require.NoError(b, err)
			for i, last := 0, true; b.Loop(); {
				if last {
					traffic, _ := c.traffic(i)
					episode.Reset(traffic, uint64(i))
					i++
				}
				obs := episode.Observation()
				request := 0.4 * (obs.SetSpeed - obs.Speed)
				if obs.HasLead {
					request = min(request, 0.1*(obs.Gap-obs.GapToKeep)+0.5*(obs.LeadSpeed-obs.Speed))
				}
				last = episode.Step(request).Last
			}
		})
	}
}
