package rundir

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
	"github.com/headway/headway/viz/report"
)

// ReportFile is the page that sums up a run, or a sweep.
const ReportFile = "report.html"

// writeReport shows how training went, and what the best policy does.
func (r *Run) writeReport(s *Summary, curve []agent.Point, best *agent.Policy) error {
	const example = "everyday/brake-and-cut-in"
	cfg := r.cfg.World()
	controller := func() (sim.Controller, error) { return best.Controller(), nil }
	policy, err := plots.Policy("", cfg, controller, plots.Cruise{Speed: 25, TimeGap: sim.DefaultTimeGap})
	if err != nil {
		return err
	}
	set, err := scenarios.BuiltIn(example)
	if err != nil {
		return err
	}
	scenario, err := set.Case(0)
	if err != nil {
		return err
	}
	trace, err := sim.Run(cfg, scenario.Traffic(), best.Controller(), ScoreSeed)
	if err != nil {
		return err
	}
	settings, err := yaml.Dump(r.cfg)
	if err != nil {
		return err
	}

	page := report.Page{
		Title:    "Training run",
		Subtitle: fmt.Sprintf("%s · %s guard · %s traffic · seed %d", r.Dir, r.cfg.Guard, r.cfg.Traffic, r.cfg.Training.Seed),
		Facts: []report.Fact{
			report.Count("Collisions in training", s.TrainingCollisions),
			{Label: "Steps of driving", Value: strconv.Itoa(s.EnvSteps)},
			{Label: "Updates", Value: strconv.Itoa(s.Updates)},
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
				Plot:  report.Draw(plots.Learning("", plots.Updates, plots.Variant{Runs: [][]plots.Stage{stages(curve)}})),
			},
			{Title: "The policy", Text: "The command that the car gets on meeting a lead that holds its speed.", Plot: report.Draw(policy)},
			{Title: "An episode", Text: scenario.Name + " (" + example + ").", Plot: report.Draw(plots.Episode("", trace))},
			{Title: "Settings", Folded: true, Code: string(settings)},
		},
	}
	if !s.Finished {
		page.Title += ", stopped early"
	}
	return page.Save(r.path(ReportFile))
}

func stages(curve []agent.Point) []plots.Stage {
	all := make([]plots.Stage, len(curve))
	for i, p := range curve {
		all[i] = plots.Stage{
			Updates: p.Updates, EnvSteps: p.EnvSteps, Seconds: p.Seconds, Collisions: p.Terminals,
			Reward: p.Return, Discomfort: float64(p.Score.Discomfort), Tracking: float64(p.Score.Tracking),
		}
	}
	return all
}

// ReadStages returns the learning curve of the run in dir, for a plot.
func ReadStages(dir string) ([]plots.Stage, error) {
	curve, err := ReadCurve(dir)
	return stages(curve), err
}

// Variants returns the learning curves of every run in or under the directories.
// Runs whose settings differ only in the seed are one variant, which is named
// after the directory that holds them and nothing else, or else after the first.
func Variants(dirs ...string) ([]plots.Variant, error) {
	runs, err := find(dirs)
	if err != nil {
		return nil, err
	}
	var variants []plots.Variant
	var settings []agent.Config
	owners := map[string]map[int]bool{} // the variants under each parent
	for _, dir := range runs {
		cfg, err := ReadConfig(dir)
		if err != nil {
			return nil, err
		}
		curve, err := ReadStages(dir)
		if err != nil {
			return nil, err
		}
		cfg.Training.Seed = 0
		i := slices.IndexFunc(settings, func(c agent.Config) bool { return c.Matches(cfg) == nil })
		if i < 0 {
			i, settings, variants = len(settings), append(settings, cfg), append(variants, plots.Variant{Name: dir})
		}
		variants[i].Runs = append(variants[i].Runs, curve)
		if parent := filepath.Dir(dir); owners[parent] == nil {
			owners[parent] = map[int]bool{}
		}
		owners[filepath.Dir(dir)][i] = true
	}
	for i, v := range variants {
		if parent := filepath.Dir(v.Name); len(owners[parent]) == 1 && parent != "." {
			variants[i].Name = filepath.Base(parent)
		}
	}
	return variants, nil
}

// find returns the runs in or under each directory, which must have one.
func find(dirs []string) (runs []string, err error) {
	for _, dir := range dirs {
		before := len(runs)
		// The trailing separator has a link to a directory followed.
		err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == CurveFile {
				runs = append(runs, filepath.Dir(path))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(runs) == before {
			return nil, fmt.Errorf("%s holds no run: there is no %s in or under it", dir, CurveFile)
		}
	}
	return runs, nil
}
