package judge_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

func TestDefaultPolicyPassesEverySuite(t *testing.T) {
	for _, o := range scenariotest.Test(t, scenariotest.Shielded(t, "default"), scenariotest.AllBuiltIn(t)).Cases {
		assert.Empty(t, o.Failures, "%s: %s", o.Source, o.Name)
	}
}

func TestSomeClassicalControllerMeetsEachBuiltInCase(t *testing.T) {
	set := scenariotest.AllBuiltIn(t)
	assert.GreaterOrEqual(t, set.Len, 150)
	idm := scenariotest.Test(t, scenariotest.Shielded(t, "idm"), set)
	names := map[string]bool{}
	for _, o := range idm.Cases {
		assert.False(t, names[o.Name], "two cases are called %s", o.Name)
		names[o.Name] = true
		c, err := set.Case(o.Index)
		require.NoError(t, err)
		for _, other := range []string{"linear", "mpc"} {
			if !o.Passed {
				o, _, err = scenariotest.Shielded(t, other).Drive(c)
				require.NoError(t, err)
			}
		}
		assert.Empty(t, o.Failures, o.Name)
	}
}

func TestBuiltInCasesCatchBadDriving(t *testing.T) {
	set := scenariotest.AllBuiltIn(t)
	reckless := scenariotest.Test(t, scenariotest.Unshielded(scenariotest.From(0, 4)), set)
	assert.Zero(t, reckless.Passed)
	for _, o := range reckless.Cases[:12] { // automatic-stop
		assert.True(t, o.Collision && !o.Impact.Unavoidable, o.Name)
	}
	timid := scenariotest.Test(t, scenariotest.Unshielded(scenariotest.From(0, -9)), set)
	assert.Less(t, timid.Passed, set.Len/5)
}

func TestReportDoesNotDependOnThreads(t *testing.T) {
	r := scenariotest.Shielded(t, "random")
	r.Threads = 1
	one := scenariotest.JSON(t, scenariotest.Test(t, r, scenariotest.AllBuiltIn(t)))
	r.Threads = 3
	assert.Equal(t, string(one), string(scenariotest.JSON(t, scenariotest.Test(t, r, scenariotest.AllBuiltIn(t)))))
}

func TestSkippedCasesAreCounted(t *testing.T) {
	c := scenariotest.Case(t, "{duration: 1, ego: {speed: 1}}")
	set := scenarios.Set{Len: 5, Case: func(i int) (scenarios.Case, error) {
		if i%2 == 0 {
			return c, scenarios.ErrSkip
		}
		return c, nil
	}}
	report := scenariotest.Test(t, scenariotest.Unshielded(scenariotest.Coast), set)
	assert.Equal(t, []int{2, 0, 3, 3}, []int{report.Passed, report.Failed, report.Skipped, report.Cases[1].Index})

	set.Len = 1
	_, err := scenariotest.Unshielded(scenariotest.Coast).Test(t.Context(), set)
	assert.ErrorContains(t, err, "every case is skipped")
}

// lifeCounter is a controller that counts how many of its kind are open.
type lifeCounter struct {
	scenariotest.Law
	open *atomic.Int32
}

func (c lifeCounter) Close() error { c.open.Add(-1); return nil }

func TestControllersFollowTheSettingsAndAreClosed(t *testing.T) {
	var open atomic.Int32
	var steps []float64
	r := judge.Runner{Config: sim.DefaultConfig(), Threads: 1, Controller: func(cfg sim.Config) (sim.Controller, error) {
		if steps = append(steps, cfg.Vehicle.Step); cfg.Vehicle.Step == 0.5 {
			return nil, errors.New("too coarse")
		}
		open.Add(1)
		return lifeCounter{scenariotest.Coast, &open}, nil
	}}
	_, err := r.Test(t.Context(), scenariotest.Set(t,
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
	report := scenariotest.Test(t, scenariotest.Unshielded(scenariotest.Coast), scenariotest.Set(t, twoApproaches))
	var asJSON struct {
		Passed, Failed int
		Cases          []struct {
			Name     string
			Failures []string
			Gap      float64 `json:"min_gap_m"`
		}
	}
	require.NoError(t, json.Unmarshal(scenariotest.JSON(t, report), &asJSON))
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

func BenchmarkBuiltInSuites(b *testing.B) {
	r := scenariotest.Shielded(b, "default")
	for b.Loop() {
		scenariotest.Test(b, r, scenariotest.AllBuiltIn(b))
	}
}

func TestCasesInLockstepEndAsTheyDoAlone(t *testing.T) {
	together := scenariotest.Shielded(t, "default")
	together.Config, together.Threads = sim.RealisticConfig(), 1 // with collisions to replay, and cases out of reach
	alone := together
	alone.Controller = func(cfg sim.Config) (sim.Controller, error) {
		c, err := together.Controller(cfg)
		assert.Implements(t, (*sim.Cloner)(nil), c)
		return struct{ sim.Controller }{c}, err
	}
	set := scenariotest.AllBuiltIn(t)
	assert.Equal(t, string(scenariotest.JSON(t, scenariotest.Test(t, alone, set))), string(scenariotest.JSON(t, scenariotest.Test(t, together, set))))
}
