package rundir

import (
	"fmt"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
	"github.com/headway/headway/viz/report"
)

// ReportFile is the page that sums up a run, or a sweep.
const ReportFile = "report.html"

// page shows how training went, and what the best policy does.
func (r *Run) page(s *Summary, curve []train.Point, best *agent.Policy) (report.Page, error) {
	const example = "everyday/brake-and-cut-in"
	cfg := r.cfg.World()
	controller := func() (sim.Controller, error) { return best.Controller(), nil }
	policy, err := plots.Policy("", cfg, controller, plots.Cruise{Speed: 25, TimeGap: sim.DefaultTimeGap})
	if err != nil {
		return report.Page{}, err
	}
	set, err := scenarios.BuiltIn(example)
	if err != nil {
		return report.Page{}, err
	}
	scenario, err := set.Case(0)
	if err != nil {
		return report.Page{}, err
	}
	trace, err := sim.Run(cfg, scenario.Traffic(), best.Controller(), scoreSeed)
	if err != nil {
		return report.Page{}, err
	}
	settings, err := yaml.Dump(r.cfg)
	if err != nil {
		return report.Page{}, err
	}

	page := report.Page{
		Title:    "Training run",
		Subtitle: fmt.Sprintf("%s · %s guard · %s traffic · seed %d", r.Dir, r.cfg.Guard, r.cfg.Traffic, r.cfg.Training.Seed),
		Facts: []report.Fact{
			report.Count("Collisions in training", s.TrainingCollisions),
			{Label: "Steps of driving", Value: strconv.Itoa(s.EnvSteps)},
			{Label: "Updates", Value: strconv.Itoa(s.Updates + s.Refinements)},
			{Label: "Time", Value: fmt.Sprintf("%.1f s", s.Seconds)},
		},
		Sections: []report.Section{
			{
				Title: "Score",
				Text:  fmt.Sprintf("The saved policy, from update %d, on episodes that it has not seen. %s", s.BestUpdates, report.ScoresExplained),
				Table: append([][]string{{"", "saved policy"}}, report.ScoreRows(s.Eval)...),
			},
			{
				Title: "Learning",
				Text:  "Validation after each stage, on the same episodes. The untrained policy may lie off the scale.",
				Plot:  report.Draw(plots.Learning("", plots.Seconds, plots.Variant{Runs: [][]plots.Stage{Stages(curve)}})),
			},
			{Title: "The policy", Text: "The command that the car gets on meeting a lead that holds its speed.", Plot: report.Draw(policy)},
			{Title: "An episode", Text: scenario.Name + " (" + example + ").", Plot: report.Draw(plots.Episode("", trace))},
			{Title: "Settings", Folded: true, Code: string(settings)},
		},
	}
	if !s.Finished {
		page.Title += ", stopped early"
	}
	return page, nil
}
