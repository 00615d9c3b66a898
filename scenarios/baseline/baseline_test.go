package baseline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/baseline"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

const twoApproaches = `
name: <b>"Tom" & Jerry</b>
matrix: {gap: [60, 50]}
duration: 10
ego: {speed: 20}
lead: {gap: $gap, speed: 16}
expect: {min_gap: 15}
`

func TestBaselineListsWhatGotWorse(t *testing.T) {
	set := scenariotest.Set(t, twoApproaches)
	path := filepath.Join(t.TempDir(), "old.json")
	old := scenariotest.JSON(t, scenariotest.Test(t, scenariotest.Unshielded(scenariotest.Coast), set))
	require.NoError(t, os.WriteFile(path, append([]byte("\ufeff"), old...), 0o666))
	before, err := baseline.Read(path)
	require.NoError(t, err)

	compare := func(l scenariotest.Law, tolerance float64) judge.Report {
		report := scenariotest.Test(t, scenariotest.Unshielded(l), set)
		require.NoError(t, before.Compare(t.Context(), &report, baseline.Test{Runner: scenariotest.Unshielded(l), Set: set, Tolerance: tolerance}))
		return report
	}
	assert.Equal(t, &judge.Comparison{Compared: 2}, compare(scenariotest.Coast, 0).Baseline)
	assert.Zero(t, compare(scenariotest.From(0, -0.015), 0).Baseline.Worse, "better")
	assert.Zero(t, compare(scenariotest.From(0, 0.005), 0.05).Baseline.Worse, "within the tolerance")
	assert.Equal(t, 2, compare(scenariotest.From(0, 0.005), 0.01).Baseline.Worse)

	worse := compare(scenariotest.From(0, 0.4), 0.05).Cases
	assert.Subset(t, worse[0].Worse, []string{"it now fails min_gap", "least gap went from 20.00 to 1.90 m"})
	assert.Equal(t, []string{"it now collides", "it now misses min_gap by 15, and not 5"}, worse[1].Worse)

	other := scenariotest.Test(t, scenariotest.Unshielded(scenariotest.Coast), scenariotest.Set(t, "{duration: 1, ego: {speed: 1}}"))
	assert.ErrorContains(t, before.Compare(t.Context(), &other, baseline.Test{}), "none of these cases")
	for _, text := range []string{"", "[]", `{"collision": false}`, `{"cases": 3}`, string(old[:len(old)/2])} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		_, err := baseline.Read(path)
		assert.ErrorContains(t, err, `is not a result of "headway test --json"`, text)
	}
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(old), `"passed":false`, `"passed":"no"`, 1)), 0o666))
	_, err = baseline.Read(path)
	assert.ErrorContains(t, err, "old.json:3: ")
}

// saved returns the report as a baseline that has been through a file.
func saved(t *testing.T, report judge.Report) *baseline.Baseline {
	path := filepath.Join(t.TempDir(), "old.json")
	require.NoError(t, os.WriteFile(path, scenariotest.JSON(t, report), 0o666))
	b, err := baseline.Read(path)
	require.NoError(t, err)
	return b
}

func against(t *testing.T, b *baseline.Baseline, r judge.Runner, set scenarios.Set) judge.Report {
	report := scenariotest.Test(t, r, set)
	require.NoError(t, b.Compare(t.Context(), &report, baseline.Test{Runner: r, Set: set, Tolerance: 0.05, KnownFailures: true}))
	return report
}

func TestEveryWayOfGettingWorse(t *testing.T) {
	const (
		start = "duration: 10\nego: {speed: 20}\n"
		van   = start + "cars: [{name: van, gap: -3, lateral: 3.5, speed: 20}]\nevents: [{at: 3, car: van, move_to: {lateral: 0, speed: 1}}]"
		slow  = start + "lead: {gap: 34, speed: 19}\n"
	)
	coast, brake := scenariotest.Coast, scenariotest.From(0, -1)
	for _, c := range []struct {
		file    string
		was, is scenariotest.Law
		want    string
	}{
		{start + "lead: {gap: 20, speed: 0}", scenariotest.From(0, -9), coast, "impact speed went from"},
		{van, brake, coast, "it now has a side contact"},
		{slow + "expect: {min_gap: 33}", scenariotest.From(0, -0.05), coast, "it now misses min_gap by 9, and not 6.74"},
		{slow + "expect: {during: [{to: 1, min_gap: 40}, {from: 9, min_gap: 30}]}", brake, coast, "it now fails min_gap"},
		{slow, coast, brake, "the tracking score went from"},
	} {
		set := scenariotest.Set(t, c.file)
		b := saved(t, scenariotest.Test(t, scenariotest.Unshielded(c.was), set))
		same := against(t, b, scenariotest.Unshielded(c.was), set)
		assert.False(t, same.Fails(), c.want)
		worse := against(t, b, scenariotest.Unshielded(c.is), set)
		assert.True(t, worse.Fails(), c.want)
		assert.Contains(t, strings.Join(worse.Cases[0].Worse, "\n"), c.want)
	}
}

func TestCaseThatIsNowCutShortIsWorse(t *testing.T) {
	r, set := scenariotest.Unshielded(scenariotest.Coast), scenariotest.Set(t, "{duration: 1, ego: {speed: 1}}")
	report := scenariotest.Test(t, r, set)
	b := saved(t, report)
	report.Cases[0].CutShort = "the cut-in"
	require.NoError(t, b.Compare(t.Context(), &report, baseline.Test{Runner: r, Set: set}))
	assert.Equal(t, []string{"it is now cut short"}, report.Cases[0].Worse)
}

func TestAnotherSpellingIsNoMismatch(t *testing.T) {
	r, set := scenariotest.Unshielded(scenariotest.Coast), scenariotest.Set(t, "{duration: 1, ego: {speed: 1}}")
	report := scenariotest.Test(t, r, set)
	report.Controller, report.Signals = `.\cars\acc.fmu`, "gap_m=Range,accel_mps2=Cmd"
	b := saved(t, report)
	for signals, mismatches := range map[string]int{"accel_mps2=Cmd, gap_m=Range": 0, "accel_mps2=Range,gap_m=Cmd": 1} {
		report.Controller, report.Signals = "cars/acc.fmu", signals
		require.NoError(t, b.Compare(t.Context(), &report, baseline.Test{Runner: r, Set: set}))
		assert.Len(t, report.Baseline.Mismatches, mismatches, signals)
	}
}

func TestAnotherDrawIsNoRegression(t *testing.T) {
	set, err := scenarios.BuiltIn("seen-late", "noise-while-following", "hard-braking", "close-cut-in")
	require.NoError(t, err)
	runner := func(gain float64, seed uint64) judge.Runner {
		law := scenariotest.Law(func(o sim.Observation) float64 {
			return gain * (0.1*(o.Gap-o.GapToKeep) + 0.6*(o.LeadSpeed-o.Speed))
		})
		r := scenariotest.Unshielded(law)
		r.Config, r.Seed = sim.RealisticConfig(), seed
		return r
	}
	b := saved(t, scenariotest.Test(t, runner(1, 1), set))
	for seed := range uint64(4) {
		report := against(t, b, runner(1, 2+seed), set)
		assert.Equal(t, []string{fmt.Sprint("seed was 1, and is ", 2+seed)}, report.Baseline.Mismatches)
		assert.Zero(t, report.Baseline.Worse)
	}
	assert.Zero(t, against(t, b, runner(1.01, 1), set).Baseline.Worse, "all but the same controller")
	for _, seed := range []uint64{1, 2} {
		assert.Greater(t, against(t, b, runner(3, seed), set).Baseline.Worse, set.Len/4, "a nervous one")
	}
}
