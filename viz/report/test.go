package report

import (
	"encoding/json"
	"fmt"
	"html"
	"strconv"
	"strings"
	"sync"

	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
)

// These keep a test's report under 5 MB, however many cases there are.
const (
	plotBytes   = 4_100_000
	listedBytes = 150_000 // of names and faults, for each verdict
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

// Test returns the report of a controller's test: regressions and failures first, each
// with its plot from the album, then a summary, and then the other cases.
func Test(r *judge.Report, album *Album) Page {
	var groups [judge.Passed + 1][]*judge.Outcome
	collisions := 0
	for i := range r.Cases {
		o := &r.Cases[i]
		if groups[o.Verdict()] = append(groups[o.Verdict()], o); o.Collision {
			collisions++
		}
	}
	page := Page{Title: "Scenario test", Subtitle: fmt.Sprintf("Controller: %s · seed %d", r.Controller, r.Seed), Facts: []Fact{
		{Label: "Passed", Value: strconv.Itoa(r.Passed)}, Count("Failed", r.Failed),
		{Label: "Skipped", Value: strconv.Itoa(r.Skipped)}, {Label: "Collisions", Value: strconv.Itoa(collisions)},
	}}
	if r.OutOfReach > 0 {
		page.Facts = append(page.Facts, Fact{Label: "Out of reach", Value: strconv.Itoa(r.OutOfReach)})
	}
	if err := r.Refused.Err(); err != nil {
		page.Facts = append(page.Facts, Count("Refused", len(r.Refused)))
		page.addList("Refused", strings.Split(err.Error(), "\n"))
	}
	if b := r.Baseline; b != nil {
		page.Facts = append(page.Facts, Count("Worse than the baseline", b.Worse))
		page.addList("The baseline was made under other conditions", b.Mismatches)
		var lost []string
		for _, c := range b.Lost {
			lost = append(lost, c.Source+": "+c.Name)
		}
		page.addList("In the baseline, but not run", lost)
	}

	room := plotBytes
	for verdict, title := range [...]string{"Worse than the baseline", "Failures", "Known failures", "Out of this car's reach", "Passed"} {
		if judge.Verdict(verdict) == judge.KnownFailure {
			page.Sections = append(page.Sections, Section{Title: "By file", Table: bySource(r)})
		}
		if len(groups[verdict]) > 0 {
			page.Sections = append(page.Sections, album.section(title, groups[verdict], &room))
		}
	}
	settings, _ := json.MarshalIndent(r.Settings, "", "  ") // valid settings are finite
	page.Sections = append(page.Sections, Section{Title: "Settings", Folded: true, Code: string(settings)})
	return page
}

// addList adds a section of bad news, if there is any.
func (p *Page) addList(title string, points []string) {
	const most = 100
	if len(points) > most {
		points = append(points[:most:most], fmt.Sprintf("and %d more", len(points)-most))
	}
	if len(points) > 0 {
		p.Sections = append(p.Sections, Section{Title: title, Tone: Bad, Points: points})
	}
}

// section lists cases, with plots for as long as there is room, in bytes.
func (a *Album) section(title string, cases []*judge.Outcome, room *int) Section {
	s := Section{Title: title}
	listed, plotted := 0, 0
	for i := 0; i < len(cases) && listed < listedBytes; i++ {
		o := cases[i]
		part := Section{Title: fmt.Sprintf("%.300s", o.Name), Tone: Bad, Points: append(o.Faults(), o.Remarks()...), Text: fmt.Sprintf(
			"%.300s · least gap %s · most braking %.2f m/s² · RMS jerk %.2f m/s³", o.Source, o.MinGap.Text("%.2f m"), o.MaxDecel, o.RMSJerk)}
		if !o.Verdict().Fails() {
			part.Tone, part.Folded = "", true
		}
		if o.Verdict() == judge.Passed {
			part.Tone = Good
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

func bySource(r *judge.Report) [][]string {
	const mostRows = 300
	rows := [][]string{{"file", "passed", "failed", "least gap", "most braking"}}
	for cases := range r.BySource() {
		if len(rows) > mostRows {
			return append(rows, []string{"and more"})
		}
		passed, failed, gap, decel := 0, 0, cases[0].MinGap, 0.0
		for i := range cases {
			if gap, decel = min(gap, cases[i].MinGap), max(decel, cases[i].MaxDecel); cases[i].Passed {
				passed++
			} else if cases[i].OutOfReach == "" {
				failed++
			}
		}
		rows = append(rows, []string{
			fmt.Sprintf("%.120s", cases[0].Source), strconv.Itoa(passed), strconv.Itoa(failed),
			gap.Text("%.2f m"), fmt.Sprintf("%.2f m/s²", decel),
		})
	}
	return rows
}
