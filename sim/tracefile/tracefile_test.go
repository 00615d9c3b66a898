package tracefile_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
)

type floored struct{}

func (floored) Reset()                                 {}
func (floored) Accel(sim.Observation) (float64, error) { return 4, nil }

func pressedTrace(t *testing.T, seed uint64) (sim.Trace, string) {
	t.Helper()
	trace, err := sim.Run(sim.DefaultConfig(), sim.Everyday.Traffic(seed), floored{}, seed)
	require.NoError(t, err)
	var file strings.Builder
	require.NoError(t, tracefile.Write(&file, trace))
	return trace, file.String()
}

func TestTraceReadsBackExactly(t *testing.T) {
	for seed := range uint64(20) {
		trace, file := pressedTrace(t, seed)
		read, err := tracefile.Read("t.csv", strings.NewReader(file))
		require.NoError(t, err)
		var again strings.Builder
		require.NoError(t, tracefile.Write(&again, read))
		require.Equal(t, file, again.String())
		require.Equal(t, trace, read)
	}
}

func TestRareColumnsAreWrittenOnlyIfUsed(t *testing.T) {
	write := func(trace sim.Trace) string {
		var file strings.Builder
		require.NoError(t, tracefile.Write(&file, trace))
		return file.String()
	}
	trace := sim.Trace{{}, {Time: 1}, {Time: 2}}
	assert.NotRegexp(t, "grade|pedal|contact|car1|ego_length|seen", write(trace))

	trace[1].Scene = sim.Scene{
		HasGrade: true, HasPedal: true, Pedal: -2, EgoSize: sim.Size{Length: 12, Width: 2.5},
		Cars: []sim.Car{{ID: 4, Gap: -3, Lateral: 3.5, LateralSpeed: -1, Hidden: true}, {ID: 7, Gap: 30, Ghost: true}},
	}
	trace[0].Seen, trace[1].Seen = new(sim.Observation), &sim.Observation{Objects: []safety.Track{{ID: 4, Gap: 9, Lost: true}}}
	trace[1].Seen.State = safety.State{Speed: 3, HasLead: true, Gap: 9, LeadAccel: -1}
	trace[2].Contact, trace[2].Last = &sim.Contact{Time: 1.7, Speed: -1, ID: 4, Side: true}, true
	read, err := tracefile.Read("t.csv", strings.NewReader(write(trace)))
	require.NoError(t, err)
	assert.Equal(t, trace, read)
}

func TestACrowdedRowKeepsItsLeadAndTheNearestCars(t *testing.T) {
	row := sim.Row{Scene: sim.Scene{HasLead: true, Lead: sim.Lead{ID: 0, Gap: 100}}}
	for id := range 100 {
		row.Cars = append(row.Cars, sim.Car{ID: id, Gap: float64(100 - id), Lateral: 3.5 * float64(min(id, 1))})
	}
	var file strings.Builder
	var trace sim.Trace
	trace.Add(&row)
	require.NoError(t, tracefile.Write(&file, trace))
	read, err := tracefile.Read("t.csv", strings.NewReader(file.String()))
	require.NoError(t, err)
	cars := read[0].Cars
	require.Len(t, cars, 64)
	assert.Equal(t, []int{0, 99, 37}, []int{cars[0].ID, cars[1].ID, cars[63].ID})
}

func TestFixedColumnsAloneShowEachChangeOfLead(t *testing.T) {
	changes := 0
	for seed := range uint64(30) {
		trace, file := pressedTrace(t, seed)
		var short strings.Builder
		for line := range strings.Lines(file) {
			short.WriteString(strings.Join(strings.Split(line, ",")[:13], ",") + "\n")
		}
		read, err := tracefile.Read("t.csv", strings.NewReader(short.String()))
		require.NoError(t, err)
		assert.True(t, math.IsNaN(read[0].GapToKeep))
		for i := 1; i < len(trace); i++ {
			changed := trace[i].LeadChanged(&trace[i-1])
			if changed && trace[i].HasLead && math.Abs(trace[i].Lead.Gap-trace[i-1].Lead.Gap) < 2 {
				continue // the same place: no one could tell
			} else if changed {
				changes++
			}
			require.Equal(t, changed, read[i].LeadChanged(&read[i-1]), "seed %d, row %d", seed, i)
		}
	}
	assert.Positive(t, changes)
}

func TestDamagedTraceNamesItsLine(t *testing.T) {
	const header = "time_s,ego_position_m,ego_speed_mps,ego_accel_mps2,gap_m,lead_speed_mps,lead_accel_mps2," +
		"request_mps2,low_mps2,high_mps2,command_mps2,mode,guaranteed\n"
	const start = header + "0,0,20,0,30,20,0,0,-1,1,0,normal,1\n"
	with := func(names, cells string) string { return names + "," + strings.Replace(start, "\n", "\n"+cells+",", 1) }
	for file, want := range map[string]string{
		start + "0.1,2,fast,0,30,20,0,0,-1,1,0,normal,1\n":   `t.csv:3: ego_speed_mps is "fast", which is not a number`,
		start + "0.1,2,,0,30,20,0,0,-1,1,0,normal,1\n":       `t.csv:3: ego_speed_mps is "", but must be a number`,
		start + "0.1,2,20,0,Inf,20,0,0,-1,1,0,normal,1\n":    `t.csv:3: gap_m is "Inf", but must be a number`,
		start + "0.1,2,20,0,,20,0,0,-1,1,0,normal,1\n":       `t.csv:3: gap_m is "", but must be a number`,
		start + "\n0,2,20,0,30,20,0,0,-1,1,0,normal,1\n":     `t.csv:4: time_s is "0", but must be later`,
		start + "0.1,2,20,0,30,20,0,0,2,1,0,normal,1\n":      `t.csv:3: low_mps2 is "2", but must not exceed high_mps2`,
		start + "0.1,2,20,0,30,20,0,0,-1,1,0,panic,1\n":      `t.csv:3: mode is "panic", but must be normal, recover or emergency`,
		start + "0.1,2,20,0,30,20,0,0,-1,1,0,normal,2\n":     `t.csv:3: guaranteed is "2", but must be 1 or 0`,
		start + "0.1,2,20,0,30":                              "t.csv:3: the row has 5 cells but the header has 13",
		header:                                               "t.csv:1: the trace has no rows",
		strings.Replace(start, "command_mps2", "command", 1): "t.csv:1: the trace lacks the column command_mps2",

		start + "0.1,2,-1,0,30,20,0,0,-1,1,0,normal,1\n":                                       `t.csv:3: ego_speed_mps is "-1", but must be a number from 0 to`,
		with("car1_id,car1_gap_m,car1_lateral_m,car1_speed_mps,car1_length_m", "1,30,0,20,-4"): `t.csv:2: car1_length_m is "-4", but must be a number from 0 to`,
		with("ego_width_m", "-2"): `ego_width_m is "-2", but must be a number from 0 to`,
		with("time_gap_s", "-1"):  `time_gap_s is "-1", but must not be negative`,
		with("grade", "8"):        `grade is "8", but must be a number from -1 to 1`,
		with("lead_id", "1.5"):    `lead_id is "1.5", but must be a whole number`,

		"car1_id,car1_gap_m,car1_speed_mps," + header:                "t.csv:1: the trace lacks the column car1_lateral_m",
		"car2_id,car2_gap_m,car2_lateral_m,car2_speed_mps," + header: "t.csv:1: the trace lacks the column car1_id",
	} {
		_, err := tracefile.Read("t.csv", strings.NewReader(file))
		assert.ErrorContains(t, err, want)
		assert.True(t, tracefile.Is(strings.NewReader(file)))
	}
	assert.False(t, tracefile.Is(strings.NewReader("time_s,ego_speed_mps,request_mps2,command_mps2,gap_m,lead_speed_mps\n0,1,0,0,9,1\n")))
}
