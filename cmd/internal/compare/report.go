package compare

import (
	"fmt"
	"strings"

	"github.com/headway/headway/cmd/internal/stats"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
	"github.com/headway/headway/viz/report"
)

// Tables returns the means and the differences, with a column for each controller.
func (c *Comparison) Tables() (means, differences [][]string) {
	entries := c.Controllers
	means, differences = [][]string{{""}}, [][]string{{"less " + entries[0].Name + ", episode by episode"}}
	for i, e := range entries {
		means[0] = append(means[0], e.Name)
		if i > 0 {
			differences[0] = append(differences[0], e.Name)
		}
	}
	for _, m := range metrics {
		label := m.label
		if m.unit != "" {
			label += ", " + m.unit
		}
		mean, difference := []string{label}, []string{label}
		for i, e := range entries {
			mean = append(mean, meanCell(m, e.Intervals[m.key]))
			if i > 0 {
				difference = append(difference, differenceCell(m, e.Differences[m.key]))
			}
		}
		means, differences = append(means, mean), append(differences, difference)
	}
	return means, differences
}

func meanCell(m metric, e stats.Estimate) string {
	switch {
	case m.isEvent():
		return fmt.Sprintf("%.1f (%.1f-%.1f)", 100*e.Mean, 100*e.Low, 100*e.High)
	case m.unit == "%":
		return e.Percent().Text("%.2f")
	}
	return e.Text("%.3f")
}

func differenceCell(m metric, e stats.Estimate) string {
	cell := e.Text("%.3f")
	if m.unit == "%" {
		cell = e.Percent().Text("%.2f")
	}
	if e.Mean.Exists() && !strings.HasPrefix(cell, "-") {
		cell = "+" + cell
	}
	if e.Low > 0 || e.High < 0 {
		cell += " *"
	}
	return cell
}

// Tradeoff plots the controllers' comfort against their tracking.
func (c *Comparison) Tradeoff() plots.Figure {
	var contenders []plots.Contender
	for _, e := range c.Controllers {
		contenders = append(contenders, plots.Contender{
			Name: e.Name, Scores: []sim.Score{e.Score},
			Tracking: e.Intervals["tracking"].Interval(), Discomfort: e.Intervals["discomfort"].Interval(),
		})
	}
	return plots.Tradeoff("", contenders...)
}

// Page returns the comparison as a report.
func (c *Comparison) Page() report.Page {
	means, differences := c.Tables()
	page := report.Page{
		Title:    "Comparison",
		Subtitle: fmt.Sprintf("%d controllers, on the same %d episodes", len(c.Controllers), c.Controllers[0].Episodes),
		Sections: []report.Section{
			{Title: "Comfort against tracking", Text: report.ScoresExplained, Plot: report.Draw(c.Tradeoff())},
			{Title: "Means", Text: "With 95% confidence intervals.", Table: means},
			{Title: "Differences", Text: "Pairing cancels the luck of the traffic. * marks a difference whose interval leaves out 0.", Table: differences},
		},
	}
	for _, e := range c.Controllers {
		page.Facts = append(page.Facts, report.Count("Collisions of "+e.Name, e.Collisions))
	}
	return page
}
