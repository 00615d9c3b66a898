package sim_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

func followingRow(time, speed, accel, gap, leadSpeed float64) sim.Row {
	return sim.Row{
		Time: time, Ego: vehicle.State{Speed: speed, Accel: accel}, GapToKeep: 20,
		Scene: sim.Scene{HasLead: true, Lead: sim.Lead{Gap: gap, Speed: leadSpeed}, SetSpeed: 30},
	}
}

func TestResultMatchesFiguresWorkedByHand(t *testing.T) {
	trace := sim.Trace{
		followingRow(0, 10, 0, 20, 10),    // H = 2
		followingRow(0.5, 10, -1, 15, 5),  // H = 1.5, jerk −2
		followingRow(1, 0.5, -3, 30, 0.5), // H = 3, jerk −4, too slow for a time gap
		followingRow(1.5, 10, -3, 10, 31), // not scored: the lead is above the set speed
	}
	trace[1].Mode, trace[1].Request = safety.Emergency, 1
	trace[3].Ego.Position, trace[3].Energy = 10, 2

	r := trace.Result()
	assert.Equal(t, sim.Result{
		Steps: 3, MinGap: 10, MinTTC: 3, MeanTimeGap: (2 + 1.5 + 1) / 3.0, MaxDecel: 3,
		RMSAccel: math.Sqrt(19.0 / 4), RMSJerk: math.Sqrt(20.0 / 3), Emergency: 0.5, Overruled: 0.25, AtBound: 0.25, Energy: 200, Distance: 10,
		Safety: 0.75, Discomfort: r.Discomfort, Tracking: 1.25 / 3,
	}, r)
	assert.InDelta(t, 10.0/3+20.0/2/2, float64(r.Discomfort), 1e-12)
}

func TestAnEmptyRoadLeavesTheScoreAlone(t *testing.T) {
	empty := sim.Trace{{Time: 0}, {Time: 0.1}}.Result()
	text, err := json.Marshal(empty)
	require.NoError(t, err)
	assert.Contains(t, string(text), `"min_gap_m":null`)

	var back sim.Result
	require.NoError(t, json.Unmarshal(text, &back))
	assert.False(t, back.MinGap.Exists())

	crash := sim.Trace{followingRow(0, 10, 0, 10, 0), followingRow(1, 10, 0, 0, 0)}.Result()
	score := sim.Summarize([]sim.Result{empty, crash})
	assert.Equal(t, 1, score.Collisions)
	assert.Equal(t, sim.Measure(2.5), score.Tracking)
	assert.Equal(t, sim.Measure(0), score.MinGap)
	assert.InDelta(t, 0.5, score.TTCBelow5, 0)
}

func TestAtBoundCountsWhatIsNotOverruledToo(t *testing.T) {
	var trace sim.Trace
	for i, request := range []float64{0, 0.9, 0.99, 1, 5, -1, -3, 7} {
		row := sim.Row{Time: float64(i), Request: request}
		row.Low, row.High = -1, 1
		row.Command = row.Clamp(request)
		trace = append(trace, row)
	}
	trace[7].Reason = safety.Driver
	score := sim.Summarize([]sim.Result{trace.Result()})
	assert.InDelta(t, 2.0/8, score.Overruled, 1e-12)
	assert.InDelta(t, 5.0/8, score.AtBound, 1e-12)
}
