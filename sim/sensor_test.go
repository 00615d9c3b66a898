package sim_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

func TestReadingsAreLateNoisyAndAtTimesMissing(t *testing.T) {
	episode := undeclared(t, safety.Flaws{
		SensorDelay: 0.2, GapNoise: 0.3, SpeedNoise: 0.2, LateralNoise: 0.1, EgoSpeedNoise: 0.05, AccelNoise: 0.04, Dropout: 0.3, EstimateLeadAccel: true,
	}, 1)
	errs := make([]float64, 5)
	var blind, longestBlind int
	for range 3000 {
		episode.Step(0)
		reading, then := episode.Reading(), swaying{}.Scene(episode.Now().Time-0.2, sim.Ego{}).Lead
		if reading.Blind {
			blind++
			continue
		}
		blind, longestBlind = 0, max(longestBlind, blind)
		require.Len(t, reading.Objects(), 1)
		lead, ego := reading.Objects()[0], episode.Now().Ego
		for i, e := range []float64{lead.Gap - then.Gap, lead.Speed - then.Speed, lead.Lateral, reading.Speed - ego.Speed, reading.Accel - ego.Accel} {
			errs[i] = max(errs[i], math.Abs(e))
		}
		require.Zero(t, lead.Accel)
	}
	assert.InDeltaSlice(t, []float64{0.299, 0.199, 0.099, 0.049, 0.039}, errs, 0.001)
	assert.Equal(t, 3, longestBlind)
}

// cuttingIn is an empty road on which a car appears, very close, after a second.
type cuttingIn struct{ swaying }

func (cuttingIn) Scene(time float64, ego sim.Ego) sim.Scene {
	return sim.Scene{HasLead: time >= 1, Lead: sim.Lead{Gap: 1.5, Speed: ego.Speed}, SetSpeed: 20, TimeGap: 1.5, Last: time >= 2}
}

func TestNoRowIsGuaranteedBehindAnUnseenLead(t *testing.T) {
	cfg := sim.RealisticConfig()
	cfg.Flaws.SensorDelay = 0.3
	trace, err := sim.Run(cfg, cuttingIn{}, floored, 0)
	require.NoError(t, err)
	for i, r := range trace {
		want := safety.NoReason
		if i >= 13 {
			want = safety.TooClose
		} else if i >= 10 {
			want = safety.UnseenLead
		}
		assert.Equal(t, want, r.Reason, "row %d", i)
		assert.Equal(t, i < 10, r.Guaranteed, "row %d", i)
		assert.Equal(t, i < 10, r.Mode == safety.Normal, "row %d", i)
	}
	assert.Empty(t, trace.Result().Contradicted)
}

// staged is traffic whose cars are a function of the step.
type staged func(step int) []sim.Car

func (staged) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: 20} }

func (s staged) Scene(time float64, _ sim.Ego) sim.Scene {
	return sim.Scene{Cars: s(int(math.Round(10 * time))), SetSpeed: 20, TimeGap: 1.5}
}

// readings returns the objects that the sensor reports at each step.
func readings(t *testing.T, flaws safety.Flaws, steps int, seed uint64, traffic staged) (objects [][]safety.Object) {
	t.Helper()
	cfg := sim.DefaultConfig()
	cfg.Flaws = flaws
	episode, err := sim.NewEpisode(cfg)
	require.NoError(t, err)
	for episode.Reset(traffic, seed); len(objects) < steps; episode.Step(0) {
		objects = append(objects, slices.Clone(episode.Reading().Objects()))
		for _, o := range episode.Reading().Objects() {
			require.Equal(t, o.Confirmed, episode.Sees(o.ID, 0))
		}
	}
	return objects
}

func TestWhichCarsAreConfirmedLostOrSeenToLeave(t *testing.T) {
	all := readings(t, safety.Flaws{SensorDelay: 0.1, GhostTime: 0.3}, 16, 1, func(step int) (cars []sim.Car) {
		if step < 10 {
			cars = append(cars, sim.Car{ID: 1, Gap: 60, Speed: 20, Hidden: step == 3 || step == 4})
		} else {
			cars = append(cars, sim.Car{ID: 2, Gap: 50, Speed: 20})
		}
		if step == 2 || step == 3 {
			cars = append(cars, sim.Car{ID: 3, Gap: 30, Ghost: true})
		}
		return append(cars, sim.Car{ID: 4, Gap: 205 - 2*float64(step)}, sim.Car{ID: 5, Gap: 195 + float64(step), Speed: 30})
	})
	// A step a letter: Confirmed, unconfirmed, Left, or not reported.
	for id, want := range map[int]string{
		1: "C.CC..CCCCCL....",
		2: "...........CCCCC",
		3: "...uu...........",
		4: "....uuuuCCCCCCCC",
		5: "C.CCCCCL........",
	} {
		got := []byte(strings.Repeat(".", len(all)))
		for step, objects := range all {
			for _, o := range objects {
				if o.ID == id {
					got[step] = map[[2]bool]byte{{}: 'u', {true, false}: 'C', {false, true}: 'L'}[[2]bool{o.Confirmed, o.Left}]
				}
			}
		}
		assert.Equal(t, want, string(got), "car %d", id)
	}
}

func TestNoDropoutLosesWordOfACarLeaving(t *testing.T) {
	var seen, left, blind int
	for _, objects := range readings(t, safety.Flaws{SensorDelay: 0.2, Dropout: 0.5}, 3003, 1, func(step int) []sim.Car {
		return []sim.Car{{ID: step / 10, Gap: 90, Speed: 20}}
	}) {
		if len(objects) == 0 {
			blind++
		}
		for _, o := range objects {
			if seen = max(seen, o.ID); o.Left {
				left++
			}
		}
	}
	assert.Greater(t, blind, 50)
	assert.Equal(t, seen, left)
}

func TestRandomGhostsLiveNoLongerThanDeclared(t *testing.T) {
	lives := map[int]int{}
	for _, objects := range readings(t, safety.Flaws{GhostTime: 0.3}, 10_000, 1, func(int) []sim.Car { return nil }) {
		for _, o := range objects {
			require.False(t, o.Confirmed)
			lives[o.ID]++
		}
	}
	assert.InDelta(t, 40, len(lives), 10)
	assert.Equal(t, 3, slices.Max(slices.Collect(maps.Values(lives))))
}

func TestRawSensorsShowTheReadingsAndTheRowKeepsThem(t *testing.T) {
	cfg := sim.RealisticConfig()
	cfg.RawSensors, cfg.KeepSeen = true, true
	episode, err := sim.NewEpisode(cfg)
	require.NoError(t, err)
	episode.Reset(staged(func(step int) []sim.Car {
		return []sim.Car{{ID: 1, Gap: 90, Speed: 20}, {ID: 2, Gap: 40, Ghost: true, Hidden: step != 5}, {ID: 3, Gap: 20, Lateral: 3.5}}
	}), 1)
	var trace sim.Trace
	for step := range 10 {
		reading, obs := *episode.Reading(), *episode.Observation()
		assert.Equal(t, reading.Speed, obs.Speed)
		switch step {
		case 1:
			assert.Equal(t, trace[0].Seen.Gap, obs.Gap, "the last reading holds until the next")
		case 6:
			assert.Equal(t, []float64{reading.Objects()[1].Gap, reading.Objects()[0].Gap}, []float64{obs.Gap, obs.Second.Gap})
		default:
			assert.Equal(t, reading.Objects()[0].Gap, obs.Gap)
		}
		assert.Equal(t, step == 0 || step == 6 || step == 7, obs.NewLead)
		obs.Objects, obs.Reading = slices.Clone(obs.Objects), nil
		trace.Add(episode.Step(0))
		assert.Equal(t, &obs, trace[step].Seen)
	}
	assert.Len(t, trace[6].Seen.Objects, 3)
}
