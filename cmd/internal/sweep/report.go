package sweep

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/cmd/internal/stats"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/table"
	"github.com/headway/headway/viz/plots"
	"github.com/headway/headway/viz/report"
)

// Table returns a row for each variant, under one of headings.
func (r *Results) Table() [][]string {
	rows := [][]string{{"variant", "runs", "collisions, %", "safety ↑", "discomfort ↓", "tracking ↓", "collisions in training", "seconds"}}
	for _, v := range r.Variants {
		rows = append(rows, []string{
			v.Name, fmt.Sprintf("%d/%d", v.Seconds.N, len(v.Runs)), v.CollisionRate.Percent().Text("%.2f"),
			v.Safety.Text("%.3f"), v.Discomfort.Text("%.3f"), v.Tracking.Text("%.3f"),
			v.TrainingCollisions.Text("%.0f"), v.Seconds.Text("%.1f"),
		})
	}
	return rows
}

// LeftOut names each run that is not finished, with the cause.
func (r *Results) LeftOut() (lines []string) {
	for _, v := range r.Variants {
		for _, run := range v.Runs {
			if run.Summary == nil {
				lines = append(lines, fmt.Sprintf("%s, seed %d: %s", v.Name, run.Seed, run.Error))
			}
		}
	}
	return lines
}

// Tradeoff plots comfort against tracking, with a mark for each finished run.
func (r *Results) Tradeoff() plots.Figure {
	contenders := make([]plots.Contender, len(r.Variants))
	for i, v := range r.Variants {
		contenders[i] = plots.Contender{Name: v.Name, Tracking: v.Tracking.Interval(), Discomfort: v.Discomfort.Interval()}
		for _, run := range v.Runs {
			if run.Summary != nil {
				contenders[i].Scores = append(contenders[i].Scores, run.Summary.Eval)
			}
		}
	}
	return plots.Tradeoff("", contenders...)
}

func (r *Results) page() report.Page {
	variants, collisions := make([]plots.Variant, len(r.Variants)), 0
	for i, v := range r.Variants {
		variants[i].Name = v.Name
		for _, run := range v.Runs {
			if run.Summary != nil {
				variants[i].Runs = append(variants[i].Runs, rundir.Stages(run.curve))
				collisions += run.Summary.TrainingCollisions
			}
		}
	}
	const spread = "The mean over seeds, in a band from the least to the greatest."
	page := report.Page{
		Title: "Sweep: " + r.Name, Subtitle: "Runs in " + r.Dir,
		Facts: []report.Fact{
			{Label: "Variants", Value: fmt.Sprint(len(r.Variants))}, {Label: "Finished runs", Value: fmt.Sprint(r.Finished)},
			report.Count("Unfinished runs", r.Failed), report.Count("Collisions in training", collisions),
		},
		Sections: []report.Section{
			{Title: "Scores", Text: "Means over seeds, ± their 95% confidence intervals. " + report.ScoresExplained, Table: r.Table()},
			{Title: "Comfort against tracking", Text: "One mark for each seed.", Plot: report.Draw(r.Tradeoff())},
			{Title: "Learning, by experience", Text: spread, Plot: report.Draw(plots.Learning("", plots.EnvSteps, variants...))},
			{Title: "Learning, by time", Text: spread, Plot: report.Draw(plots.Learning("", plots.Seconds, variants...))},
		},
	}
	if leftOut := r.LeftOut(); len(leftOut) > 0 {
		page.Sections = append(page.Sections, report.Section{Title: "Left out", Points: leftOut})
	}
	return page
}

// Write writes summary.json, results.csv, curves.csv and the report into the sweep's directory.
func (r *Results) Write() error {
	const scores = "collision_rate safety discomfort tracking training_collisions "
	results := [][]string{header("variant runs failed", scores+"seconds")}
	curves := [][]string{header("variant updates env_steps seconds", scores+"reward")}
	for _, v := range r.Variants {
		name, n := table.TextCell(v.Name), v.Seconds.N
		results = append(results, v.cells([]string{name, strconv.Itoa(n), strconv.Itoa(len(v.Runs) - n)}, v.TrainingCollisions, v.Seconds))
		for _, s := range v.Curve {
			at := []string{name, strconv.Itoa(s.Updates), strconv.Itoa(s.EnvSteps), table.NumberCell(s.Seconds)}
			curves = append(curves, s.cells(at, s.TrainingCollisions, s.Reward))
		}
	}
	return errors.Join(
		table.Write(filepath.Join(r.Dir, "results.csv"), results),
		table.Write(filepath.Join(r.Dir, "curves.csv"), curves),
		atomicfile.WriteJSON(filepath.Join(r.Dir, "summary.json"), r),
		r.page().Save(filepath.Join(r.Dir, rundir.ReportFile)),
	)
}

// header returns the plain columns, and three for each estimate.
func header(plain, estimates string) []string {
	names := strings.Fields(plain)
	for name := range strings.FieldsSeq(estimates) {
		names = append(names, name, name+"_low", name+"_high")
	}
	return names
}

// cells appends the scores, and then more estimates, to a row.
func (s Scores) cells(row []string, more ...stats.Estimate) []string {
	for _, e := range append([]stats.Estimate{s.CollisionRate, s.Safety, s.Discomfort, s.Tracking}, more...) {
		row = append(row, table.NumberCell(float64(e.Mean)), table.NumberCell(float64(e.Low)), table.NumberCell(float64(e.High)))
	}
	return row
}
