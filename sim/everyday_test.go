package sim_test

import (
	"context"
	"errors"
	"math"
	"slices"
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
				{"lane change in", swapped && lateral(was, is.Lead.ID) > 1.7},
				{"lane change out", swapped && lateral(is, was.Lead.ID) > 1.7},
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
	assert.Len(t, seen, 10, "seen: %v", seen)
	assert.Zero(t, sim.Summarize(results).Collisions)
	assert.Zero(t, sim.Summarize(results).SideContacts)
}

// lateral returns how far to the side a car is in a row, or 0 if it is not there.
func lateral(row *sim.Row, id int) float64 {
	car, _ := row.Car(id)
	return math.Abs(car.Lateral)
}

// In the OpenACC platoons the two accelerations agree best, at 0.7, when 2 s apart.
func TestAGeneratedLeadFollowsItsOwnLead(t *testing.T) {
	var products [50]float64 // by lag, in steps
	var lead2, second2 float64
	for seed := range uint64(100) {
		trace, err := sim.Run(sim.DefaultConfig(), sim.Everyday.Traffic(seed), floored, seed)
		require.NoError(t, err)
		for i := range len(trace) - len(products) {
			now, later := trace[i].Cars, trace[i+len(products)].Cars
			if len(now) != 2 || len(later) != 2 || now[0].ID != later[0].ID || now[1].ID != later[1].ID || now[1].Lateral != 0 {
				continue
			}
			lead2, second2 = lead2+now[0].Accel*now[0].Accel, second2+now[1].Accel*now[1].Accel
			for lag := range products {
				products[lag] += now[1].Accel * trace[i+lag].Cars[0].Accel
			}
		}
	}
	best := slices.Max(products[:])
	assert.InDelta(t, 0.7, best/math.Sqrt(lead2*second2), 0.15)
	assert.InDelta(t, 18, slices.Index(products[:], best), 8)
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
					for episode.Reset(traffic, seed); !episode.Now().Last; {
						episode.Step(4)
					}
				}))
			}
		}
	}
}
