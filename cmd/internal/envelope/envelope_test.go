package envelope_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/classical"
	"github.com/headway/headway/cmd/internal/envelope"
	"github.com/headway/headway/internal/yamlfile"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

func example(t *testing.T, name string) sim.Config {
	cfg := agent.DefaultConfig()
	_, err := yamlfile.Load("../../../examples/cars/"+name+".yaml", &cfg)
	require.NoError(t, err)
	return cfg.Config
}

// levelRoad has a lead at a steady speed, or none if that is infinite.
type levelRoad struct{ start, lead float64 }

func (r levelRoad) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: r.start} }

func (r levelRoad) Scene(time float64, ego sim.Ego) sim.Scene {
	s := sim.Scene{SetSpeed: 70, TimeGap: sim.MinTimeGap, HasGrade: true, Last: time >= 200}
	if s.HasLead = !math.IsInf(r.lead, 0); s.HasLead {
		s.Lead = sim.Lead{Gap: 120 + r.lead*time - ego.Position, Speed: r.lead}
	}
	return s
}

// pressed returns the mean of a figure over the last minute of several drives at full throttle.
func pressed(t *testing.T, cfg sim.Config, road levelRoad, figure func(*sim.Row) float64) (mean float64) {
	const drives, rows = 6, 600
	create, _ := classical.Lookup("full-throttle")
	for seed := range uint64(drives) {
		trace, err := sim.Run(cfg, road, create(cfg, 0), seed)
		require.NoError(t, err)
		for _, row := range trace[len(trace)-rows:] {
			mean += figure(&row) / (drives * rows)
		}
	}
	return mean
}

func TestAgainstFullThrottle(t *testing.T) {
	for name, cfg := range map[string]sim.Config{
		"ideal": sim.DefaultConfig(), "realistic": sim.RealisticConfig(), "van": example(t, "van"), "lorry": example(t, "lorry"),
	} {
		e, err := envelope.New(cfg.Safety(), []float64{5, 15, 100 / 3.6})
		require.NoError(t, err)
		for _, g := range e.ShortestGaps {
			gap := pressed(t, cfg, levelRoad{g.Speed, g.Speed}, func(r *sim.Row) float64 { return r.Lead.Gap })
			t.Logf("%s at %.1f m/s: %.1f m said, %.1f m held", name, g.Speed, g.Gap, gap)
			assert.InEpsilon(t, g.Gap, gap, 0.1, "%s at %.1f m/s", name, g.Speed)
		}
		top := pressed(t, cfg, levelRoad{30, math.Inf(1)}, func(r *sim.Row) float64 { return r.Ego.Speed })
		t.Logf("%s: %.1f m/s said, %.1f m/s reached", name, e.TopSpeed, top)
		assert.InEpsilon(t, float64(e.TopSpeed), top, 0.02, name)
	}
}

func TestCosts(t *testing.T) {
	cfg := sim.DefaultConfig()
	e, err := envelope.New(cfg.Safety(), nil)
	require.NoError(t, err)
	assert.Empty(t, e.Costs)
	assert.Len(t, e.ShortestGaps, 10)

	// While a command waits, the car drives on.
	cfg.Flaws.DeadTime = 0.4
	shorter, err := envelope.New(cfg.Safety(), []float64{20})
	require.NoError(t, err)
	cfg.Flaws.DeadTime = 0.8
	e, err = envelope.New(cfg.Safety(), []float64{20})
	require.NoError(t, err)
	require.Len(t, e.Costs, 1)
	assert.Equal(t, "flaws.dead_time", e.Costs[0].Key)
	assert.InEpsilon(t, 0.4*20, e.Costs[0].Gaps[0]-shorter.Costs[0].Gaps[0], 0.1)
	assert.InDelta(t, e.ShortestGaps[0].Gap, cfg.Spacing.Gap(20, float64(e.ShortestGaps[0].TimeGap)), 1e-9)
}
