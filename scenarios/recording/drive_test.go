package recording_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
)

// floor asks for more acceleration than any car has.
type floor struct{ coast }

func (floor) Accel(sim.Observation) (float64, error) { return 100, nil }

func TestNoiseAtAnyRateKeepsTheGuarantee(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	truth := func(time float64) float64 { return max(0, 10+12*math.Sin(time/4)) }
	for _, rate := range []float64{1, 7, 10, 30, 100} {
		var text strings.Builder
		text.WriteString("time,speed\n")
		for i := range int(60 * rate) {
			time := float64(i) / rate
			speed := truth(time) + 0.8*(rng.Float64()-0.5)
			if rate >= 10 && i%97 == 50 { // a dropout
				speed = 0
			}
			fmt.Fprintf(&text, "%f,%f\n", 1.7e9+time, speed)
		}
		trace, err := sim.Run(sim.DefaultConfig(), mustRead(t, text.String()).Drives[0].Traffic(), floor{}, 1)
		require.NoError(t, err)

		for i, r := range trace[1:] {
			before := trace[i]
			require.True(t, r.Guaranteed, "%g Hz, %g s", rate, r.Time)
			require.InDelta(t, truth(r.Time), r.Lead.Speed, 1.7)
			require.InDelta(t, before.Lead.Speed+0.1*before.Lead.Accel, r.Lead.Speed, 1e-9)
			require.InDelta(t, 0.05*(before.Lead.Speed+r.Lead.Speed), r.Ego.Position+r.Lead.Gap-before.Ego.Position-before.Lead.Gap, 1e-9)
			require.Greater(t, r.SetSpeed, r.Lead.Speed)
		}
	}
}

func TestAJumpInSpacingIsAnotherLead(t *testing.T) {
	cutIn := mustRead(t, steady(func(i int) (string, bool) { return "15,15,8", i >= 100 }))
	trace := cruise(t, cutIn.Drives[0])
	assert.Equal(t, []int{1, 2}, []int{trace[99].Lead.ID, trace[100].Lead.ID})
	assert.InDelta(t, 0, trace[99].Lead.Accel, 1e-9, "two cars' speeds make no acceleration")
	assert.InDelta(t, 15, trace[100].Lead.Speed, 1e-9)

	// The ego is 5 m/s faster than the follower was. Full braking still leaves it the follower's 8 m.
	left, _ := new(sim.DefaultConfig()).BrakeInFull(trace[100].Ego, trace[100].Lead)
	assert.InDelta(t, 8, left, 1e-6)
}

func TestOurTracesReplay(t *testing.T) {
	cfg := sim.DefaultConfig()
	for seed := range uint64(20) {
		traffic := sim.Everyday.Traffic(seed)
		if seed == 0 {
			traffic = sim.Paper.Traffic(seed) // whose set speed no car reaches
		}
		original, err := sim.Run(cfg, traffic, coast{}, 1)
		require.NoError(t, err)
		var text strings.Builder
		require.NoError(t, tracefile.Write(&text, original))
		rec := mustRead(t, text.String())
		require.Empty(t, rec.Notes)

		replayed, err := sim.Run(cfg, rec.Drives[0].Traffic(), coast{}, 1)
		require.NoError(t, err)
		require.Len(t, replayed, len(original))
		for i, want := range original {
			got := replayed[i]
			require.Equal(t, []any{want.HasLead, want.SetSpeed, want.TimeGap}, []any{got.HasLead, got.SetSpeed, got.TimeGap})
			require.InDelta(t, want.Lead.Speed, got.Lead.Speed, 1e-9)
			require.InDelta(t, want.Lead.Gap, got.Lead.Gap, 0.1, "seed %d, %g s", seed, got.Time)
		}
	}
}

func TestExcerptsStartUnderTheGuarantee(t *testing.T) {
	var pool recording.Pool
	pool.Add(mustRead(t, steady(func(int) (string, bool) { return "20,20,1", true })).Drives...)
	pool.Add(mustRead(t, "time,speed\n0,5\n10,5\n11,5\n12,5\n13,5\n14,5\n15,5\n16,5\n17,5\n18,5\n19,5\n20,5\n").Drives...)
	fast := 0
	for seed := range uint64(400) {
		trace, err := sim.Run(sim.DefaultConfig(), pool.Traffic(seed, 5), floor{}, 1)
		require.NoError(t, err)
		require.True(t, trace[0].Guaranteed)
		require.InDelta(t, 5, trace[len(trace)-1].Time, 0.11)
		if trace[0].Ego.Speed == 20 {
			fast++
		}
	}
	assert.InDelta(t, 400*30/40, fast, 30, "drives come up by their length")
}

func TestPublicRecordings(t *testing.T) {
	const public = "../../../shared/data/"
	if _, err := os.Stat(public); os.IsNotExist(err) {
		t.Skip("the public recordings are absent:", err)
	}
	for file, want := range map[string]struct {
		drives     int
		firstSpeed float64 // m/s, of the first leader
		followers  bool
	}{
		"ngsim-i80/pairs.csv":        {202, 6.119, true},
		"openacc/dynamic_part22.csv": {8, 8.138, true},
		"openacc/dynamic_part26.csv": {3, 8.217, true},
		"openacc/dynamic_part7.csv":  {5, 8.169, true},
		"fhwa/data_example.csv":      {4, 0.019, true},
		"i24/*5246.csv":              {1, 72.657 / 3.6, false},
		"i24/*4024.csv":              {1, 122.320 / 3.6, false},
		"drive-cycles/udds.csv":      {1, 0, false},
		"drive-cycles/us06.csv":      {1, 0, false},
	} {
		paths, _ := filepath.Glob(public + file)
		require.Len(t, paths, 1, file)
		rec, err := recording.Open(paths[0], recording.Columns{})
		require.NoError(t, err)
		require.Len(t, rec.Drives, want.drives, file)
		assert.InDelta(t, want.firstSpeed, cruise(t, rec.Drives[0])[0].Lead.Speed, 1e-3, file)

		batch := sim.Batch{
			Config: sim.DefaultConfig(), Episodes: len(rec.Drives),
			Traffic:    func(i int) (sim.Traffic, error) { return rec.Drives[i].Traffic(), nil },
			Controller: func() (sim.Controller, error) { return floor{}, nil },
		}
		results, err := batch.Run(t.Context())
		require.NoError(t, err)
		assert.Zero(t, sim.Summarize(results).Collisions, file)

		theirs := recording.Followers(&batch.Config, rec.Drives)
		require.Equal(t, want.followers, theirs != nil, file)
		if want.drives == 202 {
			assert.InDelta(t, 78.0/202, theirs.TTCBelow5, 1e-9)
			assert.Equal(t, []int{48_062 - 202, 48_062 - 202}, []int{theirs.Steps, sim.Summarize(results).Steps})
		}
	}
}
