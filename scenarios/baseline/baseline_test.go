package baseline_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/baseline"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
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
		require.NoError(t, before.Compare(&report, tolerance))
		return report
	}
	assert.Equal(t, &judge.Comparison{Compared: 2}, compare(scenariotest.Coast, 0).Baseline)
	assert.Zero(t, compare(scenariotest.From(0, -0.015), 0).Baseline.Worse, "better")
	assert.Zero(t, compare(scenariotest.From(0, 0.005), 0.05).Baseline.Worse, "within the tolerance")
	assert.Equal(t, 2, compare(scenariotest.From(0, 0.005), 0.01).Baseline.Worse)

	worse := compare(scenariotest.From(0, 0.4), 0.05).Cases
	assert.Subset(t, worse[0].Worse, []string{"it now fails min_gap", "least gap went from 20.00 to 1.90 m"})
	assert.Equal(t, []string{"it now collides"}, worse[1].Worse)

	other := scenariotest.Test(t, scenariotest.Unshielded(scenariotest.Coast), scenariotest.Set(t, "{duration: 1, ego: {speed: 1}}"))
	assert.ErrorContains(t, before.Compare(&other, 0), "none of these cases")
	for _, text := range []string{"", "[]", `{"collision": false}`, `{"cases": 3}`, string(old[:len(old)/2])} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		_, err := baseline.Read(path)
		assert.ErrorContains(t, err, `is not a result of "headway test --json"`, text)
	}
}
