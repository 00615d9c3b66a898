package scenarios_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
)

func allBuiltIn(t testing.TB) scenarios.Set {
	set, err := scenarios.BuiltIn(scenarios.Suites()...)
	require.NoError(t, err)
	return set
}

func testSet(t testing.TB, r scenarios.Runner, set scenarios.Set) scenarios.Report {
	report, err := r.Test(t.Context(), set)
	require.NoError(t, err)
	return report
}

func reportJSON(t *testing.T, r scenarios.Report) []byte {
	var text bytes.Buffer
	require.NoError(t, r.WriteJSON(&text))
	return text.Bytes()
}

func TestDefaultPolicyPassesEverySuite(t *testing.T) {
	for _, o := range testSet(t, shielded(t, "default"), allBuiltIn(t)).Cases {
		assert.Empty(t, o.Failures, "%s: %s", o.Source, o.Name)
	}
}

func TestSomeClassicalControllerMeetsEachBuiltInCase(t *testing.T) {
	set := allBuiltIn(t)
	assert.GreaterOrEqual(t, set.Len, 150)
	idm := testSet(t, shielded(t, "idm"), set)
	names := map[string]bool{}
	for _, o := range idm.Cases {
		assert.False(t, names[o.Name], "two cases are called %s", o.Name)
		names[o.Name] = true
		c, err := set.Case(o.Index)
		require.NoError(t, err)
		for _, other := range []string{"linear", "mpc"} {
			if !o.Passed {
				o, _, err = shielded(t, other).Drive(c)
				require.NoError(t, err)
			}
		}
		assert.Empty(t, o.Failures, o.Name)
	}
}

func TestBuiltInCasesCatchBadDriving(t *testing.T) {
	set := allBuiltIn(t)
	reckless := testSet(t, unshielded(from(0, 4)), set)
	assert.Zero(t, reckless.Passed)
	for _, o := range reckless.Cases[:12] { // automatic-stop
		assert.True(t, o.Collision && !o.Impact.Unavoidable, o.Name)
	}
	timid := testSet(t, unshielded(from(0, -9)), set)
	assert.Less(t, timid.Passed, set.Len/5)
}

func TestReportDoesNotDependOnThreads(t *testing.T) {
	r := shielded(t, "random")
	r.Threads = 1
	one := reportJSON(t, testSet(t, r, allBuiltIn(t)))
	r.Threads = 3
	assert.Equal(t, string(one), string(reportJSON(t, testSet(t, r, allBuiltIn(t)))))
}

func TestSkippedCasesAreCounted(t *testing.T) {
	c := caseOfText(t, "{duration: 1, ego: {speed: 1}}")
	set := scenarios.Set{Len: 5, Case: func(i int) (scenarios.Case, error) {
		if i%2 == 0 {
			return c, scenarios.ErrSkip
		}
		return c, nil
	}}
	report := testSet(t, unshielded(coast), set)
	assert.Equal(t, []int{2, 0, 3, 3}, []int{report.Passed, report.Failed, report.Skipped, report.Cases[1].Index})

	set.Len = 1
	_, err := unshielded(coast).Test(t.Context(), set)
	assert.ErrorContains(t, err, "every case is skipped")
}

// lifeCounter is a controller that counts how many of its kind are open.
type lifeCounter struct {
	law
	open *atomic.Int32
}

func (c lifeCounter) Close() error { c.open.Add(-1); return nil }

func TestControllersFollowTheSettingsAndAreClosed(t *testing.T) {
	var open atomic.Int32
	var steps []float64
	r := scenarios.Runner{Config: sim.DefaultConfig(), Threads: 1, Controller: func(cfg sim.Config) (sim.Controller, error) {
		if steps = append(steps, cfg.Vehicle.Step); cfg.Vehicle.Step == 0.5 {
			return nil, errors.New("too coarse")
		}
		open.Add(1)
		return lifeCounter{coast, &open}, nil
	}}
	_, err := r.Test(t.Context(), setOfText(t,
		"{duration: 1, ego: {speed: $v}, settings: {vehicle: {step: $step}}, matrix: {step: [0.1, 0.2, 0.5], v: [1, 2]}}"))
	assert.ErrorContains(t, err, "too coarse")
	assert.Equal(t, []float64{0.1, 0.2, 0.5}, steps)
	assert.Zero(t, open.Load())
}

const twoApproaches = `
name: <b>"Tom" & Jerry</b>
matrix: {gap: [60, 50]}
duration: 10
ego: {speed: 20}
lead: {gap: $gap, speed: 16}
expect: {min_gap: 15}
`

func TestReportFormats(t *testing.T) {
	report := testSet(t, unshielded(coast), setOfText(t, twoApproaches))
	var asJSON struct {
		Passed, Failed int
		Cases          []struct {
			Name     string
			Failures []string
			Gap      float64 `json:"min_gap_m"`
		}
	}
	require.NoError(t, json.Unmarshal(reportJSON(t, report), &asJSON))
	assert.Equal(t, []int{1, 1, 2}, []int{asJSON.Passed, asJSON.Failed, len(asJSON.Cases)})
	assert.Equal(t, []string{}, asJSON.Cases[0].Failures)
	assert.InDelta(t, 10, asJSON.Cases[1].Gap, 1e-9)

	var text bytes.Buffer
	require.NoError(t, report.WriteJUnit(&text))
	var asXML struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string   `xml:"name,attr"`
			Failure []string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal(text.Bytes(), &asXML))
	assert.Equal(t, []int{2, 1}, []int{asXML.Tests, asXML.Failures})
	assert.Equal(t, `<b>"Tom" & Jerry</b> (gap=60)`, asXML.Cases[0].Name)
	assert.Empty(t, asXML.Cases[0].Failure)
	assert.Equal(t, asJSON.Cases[1].Failures, asXML.Cases[1].Failure)
}

func TestBaselineListsWhatGotWorse(t *testing.T) {
	set := setOfText(t, twoApproaches)
	path := filepath.Join(t.TempDir(), "old.json")
	old := reportJSON(t, testSet(t, unshielded(coast), set))
	require.NoError(t, os.WriteFile(path, append([]byte("\ufeff"), old...), 0o666))
	baseline, err := scenarios.ReadBaseline(path)
	require.NoError(t, err)

	compare := func(l law, tolerance float64) scenarios.Report {
		report := testSet(t, unshielded(l), set)
		require.NoError(t, report.Compare(baseline, tolerance))
		return report
	}
	assert.Equal(t, &scenarios.Comparison{Compared: 2}, compare(coast, 0).Baseline)
	assert.Zero(t, compare(from(0, -0.015), 0).Baseline.Worse, "better")
	assert.Zero(t, compare(from(0, 0.005), 0.05).Baseline.Worse, "within the tolerance")
	assert.Equal(t, 2, compare(from(0, 0.005), 0.01).Baseline.Worse)

	worse := compare(from(0, 0.4), 0.05).Cases
	assert.Subset(t, worse[0].Worse, []string{"it now fails min_gap", "least gap went from 20.00 to 1.90 m"})
	assert.Equal(t, []string{"it now collides"}, worse[1].Worse)

	other := testSet(t, unshielded(coast), setOfText(t, "{duration: 1, ego: {speed: 1}}"))
	assert.ErrorContains(t, other.Compare(baseline, 0), "none of these cases")
	for _, text := range []string{"", "[]", `{"collision": false}`, `{"cases": 3}`, string(old[:len(old)/2])} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		_, err := scenarios.ReadBaseline(path)
		assert.ErrorContains(t, err, `is not a result of "headway test --json"`, text)
	}
}

func BenchmarkBuiltInSuites(b *testing.B) {
	r := shielded(b, "default")
	for b.Loop() {
		testSet(b, r, allBuiltIn(b))
	}
}
