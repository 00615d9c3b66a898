package sim_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/sim"
)

func pressedTrace(t *testing.T, seed uint64) (sim.Trace, string) {
	t.Helper()
	trace, err := sim.Run(sim.DefaultConfig(), sim.Everyday.Traffic(seed), floored, seed)
	require.NoError(t, err)
	var file strings.Builder
	require.NoError(t, trace.WriteCSV(&file))
	return trace, file.String()
}

func TestTraceReadsBackExactly(t *testing.T) {
	for seed := range uint64(20) {
		trace, file := pressedTrace(t, seed)
		read, err := sim.ReadTrace("t.csv", strings.NewReader(file))
		require.NoError(t, err)
		var again strings.Builder
		require.NoError(t, read.WriteCSV(&again))
		require.Equal(t, file, again.String())
		assert.Equal(t, trace[len(trace)/2].Interval, read[len(read)/2].Interval)
		assert.True(t, read[len(read)-1].Last)
	}
}

func TestFixedColumnsAloneShowEachChangeOfLead(t *testing.T) {
	changes := 0
	for seed := range uint64(30) {
		trace, file := pressedTrace(t, seed)
		var short strings.Builder
		for line := range strings.Lines(file) {
			short.WriteString(strings.Join(strings.Split(line, ",")[:13], ",") + "\n")
		}
		read, err := sim.ReadTrace("t.csv", strings.NewReader(short.String()))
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
	} {
		_, err := sim.ReadTrace("t.csv", strings.NewReader(file))
		assert.ErrorContains(t, err, want)
		assert.True(t, sim.IsTrace(strings.NewReader(file)))
	}
	assert.False(t, sim.IsTrace(strings.NewReader("time_s,lead_speed_mps\n0,1\n")))
}

func TestFullThrottleComesUpToTheSafeGapButNotInside(t *testing.T) {
	for _, c := range []struct {
		cfg          sim.Config
		inside, near float64 // m
	}{{sim.DefaultConfig(), 1e-6, 0.1}, {sim.RealisticConfig(), 3, 1}} {
		safeGap, leastSpare := c.cfg.SafeGap(), math.Inf(1)
		for seed := range uint64(40) {
			trace, err := sim.Run(c.cfg, sim.Everyday.Traffic(seed), floored, seed)
			require.NoError(t, err)
			for _, r := range trace {
				if r.Guaranteed && r.HasLead {
					leastSpare = min(leastSpare, r.Lead.Gap-safeGap(&r))
				}
			}
		}
		assert.Greater(t, leastSpare, -c.inside)
		assert.Less(t, leastSpare, c.near)
	}
}
