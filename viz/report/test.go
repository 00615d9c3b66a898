package report

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strconv"
	"sync"

	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
)

// These keep a test's report under 5 MB, however many cases there are.
const (
	plotBytes   = 4_100_000
	listedBytes = 300_000 // of names and faults, for the failed and again for the passed
	partBytes   = 120     // of markup around one case
)

// An Album keeps the plots of a test's first cases, failed and passed, as many as
// a report can hold. Its zero value is ready.
type Album struct {
	mu    sync.Mutex
	plots map[bool]map[int]Plot // by whether the case passed, and by its index
}

// Add plots a case, with the moment of each failure marked, unless earlier ones have
// filled the album. It suits [judge.Runner.Trace], and never fails.
func (a *Album) Add(o judge.Outcome, trace sim.Trace) error {
	if a.filledBefore(o) {
		return nil
	}
	plot := Draw(plots.Episode("", trace, Moments(o)...))

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.plots == nil {
		a.plots = map[bool]map[int]Plot{false: {}, true: {}}
	}
	a.plots[o.Passed][o.Index] = plot
	return nil
}

// Moments returns the worst moment of each failure.
func Moments(o judge.Outcome) []plots.Moment {
	moments := make([]plots.Moment, len(o.Failures))
	for i, f := range o.Failures {
		moments[i] = plots.Moment{Time: f.Time, Label: f.Key}
	}
	return moments
}

// filledBefore counts only earlier cases, so that which plots are shown does not
// depend on the order in which threads finish.
func (a *Album) filledBefore(o judge.Outcome) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	size := 0
	for index, plot := range a.plots[o.Passed] {
		if index < o.Index {
			size += len(plot.svg)
		}
	}
	return size >= plotBytes
}

// Test returns the report of a controller's test: failures first, each with its
// plot from the album, then a summary, and then the cases that passed.
func Test(controller string, r judge.Report, album *Album) Page {
	// Those that failed come before those that have only worsened.
	cases := slices.Clone(r.Cases)
	slices.SortStableFunc(cases, func(a, b judge.Outcome) int { return cmp.Compare(rank(&a), rank(&b)) })
	faulty, collisions := 0, 0
	for i := range cases {
		if len(cases[i].Faults()) > 0 {
			faulty++
		}
		if cases[i].Collision {
			collisions++
		}
	}

	page := Page{Title: "Scenario test", Subtitle: "Controller: " + controller, Facts: []Fact{
		{Label: "Passed", Value: strconv.Itoa(r.Passed)}, Count("Failed", r.Failed),
		{Label: "Skipped", Value: strconv.Itoa(r.Skipped)}, {Label: "Collisions", Value: strconv.Itoa(collisions)},
	}}
	if r.Baseline != nil {
		page.Facts = append(page.Facts, Count("Worse than the baseline", r.Baseline.Worse))
	}
	room := plotBytes
	if faulty > 0 {
		page.Sections = append(page.Sections, album.section("Failures", cases[:faulty], &room))
	}
	page.Sections = append(page.Sections, Section{Title: "By file", Table: bySource(r)})
	if faulty < len(cases) {
		page.Sections = append(page.Sections, album.section("Passed", cases[faulty:], &room))
	}
	return page
}

func rank(o *judge.Outcome) int {
	switch {
	case !o.Passed:
		return 0
	case len(o.Worse) > 0:
		return 1
	}
	return 2
}

// section lists cases, with plots for as long as there is room, in bytes.
func (a *Album) section(title string, cases []judge.Outcome, room *int) Section {
	s := Section{Title: title}
	listed, plotted := 0, 0
	for i := 0; i < len(cases) && listed < listedBytes; i++ {
		o := &cases[i]
		part := Section{Title: fmt.Sprintf("%.300s", o.Name), Tone: Bad, Points: o.Faults(), Text: fmt.Sprintf(
			"%.300s · least gap %s · most braking %.2f m/s² · RMS jerk %.2f m/s³", o.Source, o.MinGap.Text("%.2f m"), o.MaxDecel, o.RMSJerk)}
		if len(part.Points) == 0 {
			part.Tone, part.Folded = Good, true
			if o.Impact != nil {
				part.Points = []string{"allowed: " + o.Impact.String()}
			}
		}
		if plot, ok := a.plots[o.Passed][o.Index]; ok {
			if *room -= len(plot.svg); *room >= 0 {
				part.Plot = plot
				plotted++
			}
		}
		listed += partBytes + len(html.EscapeString(fmt.Sprint(part.Title, part.Text, part.Points)))
		s.Parts = append(s.Parts, part)
	}
	if plotted < len(cases) {
		s.Text = fmt.Sprintf("To keep this file small, %d of these %d cases are listed, and %d plotted. "+
			"headway test --filter TEXT reports on fewer.", len(s.Parts), len(cases), plotted)
	}
	return s
}

func bySource(r judge.Report) [][]string {
	const mostRows = 300
	rows := [][]string{{"file", "passed", "failed", "least gap", "most braking"}}
	for cases := range r.BySource() {
		if len(rows) > mostRows {
			return append(rows, []string{"and more"})
		}
		passed, gap, decel := 0, cases[0].MinGap, 0.0
		for i := range cases {
			if gap, decel = min(gap, cases[i].MinGap), max(decel, cases[i].MaxDecel); cases[i].Passed {
				passed++
			}
		}
		rows = append(rows, []string{
			fmt.Sprintf("%.120s", cases[0].Source), strconv.Itoa(passed), strconv.Itoa(len(cases) - passed),
			gap.Text("%.2f m"), fmt.Sprintf("%.2f m/s²", decel),
		})
	}
	return rows
}
