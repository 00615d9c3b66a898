package sim_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

var floored law = func(sim.Observation) float64 { return 4 }

func everyday(episodes int, controller law) sim.Batch {
	return sim.Batch{Config: sim.DefaultConfig(), Episodes: episodes, Traffic: sim.Everyday.Series(7), Controller: controller.create}
}

func TestEverydayTrafficIsFairAndVaried(t *testing.T) {
	var mu sync.Mutex
	seen := map[string]bool{}
	batch := everyday(300, floored)
	batch.Trace = func(_ int, trace sim.Trace) error {
		mu.Lock()
		defer mu.Unlock()
		stoppedFor := 0
		for i := 1; i < len(trace); i++ {
			was, is := &trace[i-1], &trace[i]
			if stoppedFor++; !is.HasLead || is.Lead.Speed > 0 {
				stoppedFor = 0
			}
			swapped := is.HasLead && was.HasLead && is.Lead.ID != was.Lead.ID
			for _, event := range [...]struct {
				name string
				now  bool
			}{
				{"empty road", !is.HasLead},
				{"long stop", stoppedFor > 150},
				{"creep", is.HasLead && was.Lead.Accel > 0 && is.Lead.Accel <= 0 && is.Lead.Speed < 1},
				{"hard braking", is.Lead.Accel < -8},
				{"cut-in", swapped && is.Lead.Gap < was.Lead.Gap},
				{"cut-out to a stopped car", swapped && is.Lead.Speed == 0 && is.Ego.Speed > 10},
				{"motorway", is.Ego.Speed > 40},
				{"town", is.SetSpeed < 10},
			} {
				if event.now {
					seen[event.name] = true
				}
			}
			if !is.HasLead || !was.HasLead || swapped {
				continue
			}
			// A lead moves as it says, and within the shield's assumptions.
			moved := is.Lead.Gap + is.Ego.Position - was.Lead.Gap - was.Ego.Position
			most := 0.1*was.Lead.Speed + 0.005*max(0, was.Lead.Accel) + 1e-6
			if least := 0.1*was.Lead.Speed - 0.05 - 1e-6; moved < max(-1e-9, least) || moved > most || is.Lead.Speed < 0 {
				return errors.New("a lead jumped")
			}
			if was.Guaranteed && !is.Guaranteed {
				return errors.New("the guarantee ended without a new lead")
			}
		}
		return nil
	}
	results, err := batch.Run(t.Context())
	require.NoError(t, err)
	assert.Len(t, seen, 8, "seen: %v", seen)
	assert.Zero(t, sim.Summarize(results).Collisions)
}

func TestBatchDoesNotDependOnThreads(t *testing.T) {
	batch := everyday(20, floored)
	var scores [2]sim.Score
	for i, threads := range []int{1, 3} {
		batch.Threads = threads
		results, err := batch.Run(t.Context())
		require.NoError(t, err)
		scores[i] = sim.Summarize(results)
	}
	assert.Equal(t, scores[0], scores[1])
}

func TestBatchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	batch := everyday(100_000, floored)
	batch.Trace = func(int, sim.Trace) error { cancel(); return nil }
	_, err := batch.Run(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestACollisionIsTheLastRow(t *testing.T) {
	cfg := sim.DefaultConfig()
	cfg.Shielded = false
	trace, err := sim.Run(cfg, sim.Paper.Traffic(1), floored, 0)
	require.NoError(t, err)
	for i, row := range trace {
		require.Equal(t, i == len(trace)-1, row.Collision())
		require.InDelta(t, float64(i)/10, row.Time, 0)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	for _, generator := range []sim.Generator{sim.Everyday, sim.Paper} {
		for _, cfg := range []sim.Config{sim.DefaultConfig(), sim.RealisticConfig()} {
			episode, err := sim.NewEpisode(cfg)
			require.NoError(t, err)
			for seed := range uint64(10) {
				traffic := generator.Traffic(seed)
				assert.Zero(t, testing.AllocsPerRun(1, func() {
					for episode.Reset(traffic, seed); !episode.Step(4).Last; {
					}
				}))
			}
		}
	}
}
