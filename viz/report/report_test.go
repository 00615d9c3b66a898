package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
	"github.com/headway/headway/viz/report"
)

type coasting struct{}

func (coasting) Reset()                                 {}
func (coasting) Accel(sim.Observation) (float64, error) { return 0, nil }

// test reports on cases in which an unshielded car coasts toward a stopped one,
// and hits it, after 2 s, in those that fail.
func test(t *testing.T, cases, threads int, name string, fails func(i int) bool) string {
	t.Helper()
	cfg := sim.DefaultConfig()
	cfg.Shielded = false
	var album report.Album
	runner := judge.Runner{
		Config: cfg, Threads: threads, Trace: album.Add,
		Controller: func(sim.Config) (sim.Controller, error) { return coasting{}, nil },
	}
	outcome, err := runner.Test(t.Context(), scenarios.Set{Len: cases, Case: func(i int) (scenarios.Case, error) {
		s := scenarios.Scenario{Name: fmt.Sprint(name, " ", i), Duration: 3, Ego: scenarios.Ego{Speed: 10}, Lead: &scenarios.Car{Gap: 90}}
		if fails(i) {
			s.Lead.Gap = 19.5
		}
		c := s.Case()
		c.Source = fmt.Sprint(name, i/3, ".yaml")
		return c, nil
	}})
	require.NoError(t, err)
	var page strings.Builder
	outcome.Controller = name
	require.NoError(t, report.Test(&outcome, &album).Write(&page))
	return page.String()
}

func TestFailuresComeFirstWithTheirMoment(t *testing.T) {
	parts := strings.Split(test(t, 3, 3, "case", func(i int) bool { return i == 2 }), "<details")[1:]
	require.Len(t, parts, 4)
	assert.Contains(t, parts[3], "min_accel")
	assert.Contains(t, parts[0], " open><summary>case 2<")
	assert.Contains(t, parts[0], "<li>collision: ")
	assert.Contains(t, parts[0], ">collision</text>")
	assert.Contains(t, parts[1], `good"><summary>case 0<`)
	assert.Contains(t, parts[1], "<svg")
	assert.NotContains(t, parts[1], ">collision</text>")
}

func TestNamesShowAsText(t *testing.T) {
	const name = `<script>"</svg>`
	var page strings.Builder
	require.NoError(t, report.Page{
		Title: name, Subtitle: name, Facts: []report.Fact{{Label: name, Value: name, Tone: name}},
		Sections: []report.Section{{
			Title: name, Text: name, Points: []string{name}, Code: name, Table: [][]string{{name}, {name}},
			Plot: report.Draw(plots.Tradeoff(name, plots.Contender{Name: name, Scores: []sim.Score{{}}})),
		}},
	}.Write(&page))
	for _, html := range []string{page.String(), test(t, 2, 1, name, func(i int) bool { return i == 0 })} {
		assert.NotContains(t, html, "<script")
		assert.Contains(t, html, "&lt;script&gt;")
		assert.Equal(t, strings.Count(html, "<svg"), strings.Count(html, "</svg>"))
		assert.NotRegexp(t, `(src|href)="[^d]`, html, "it needs no other file")
	}
}

func TestLargeTestStaysSmallOnAnyThreads(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws a thousand plots")
	}
	odd := func(i int) bool { return i%2 == 1 }
	page := test(t, 5000, 4, "case", odd)
	assert.Less(t, len(page), 5_000_000)
	assert.Regexp(t, `\d+ of these 2500 cases are listed, and \d{3} plotted`, page)
	assert.True(t, page == test(t, 5000, 1, "case", odd))
}
