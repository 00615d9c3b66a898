package plots

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/palette"
)

// A Stage is one validation during training.
type Stage struct {
	Updates, EnvSteps int
	Seconds           float64
	// Reward, the mean of a step, and the scores are those of the validation episodes.
	Reward, Safety, Discomfort, Tracking float64
	ValidationCollisions                 int
	// Collisions counts those in training so far.
	Collisions int
	// These are means over the stage's training. AtBound is a share of its actions.
	TrainingReward, CriticLoss, ActorLoss, AtBound float64
}

// A Variant is one choice of settings, with the stages of each seed that it was trained on.
type Variant struct {
	Name string
	Runs [][]Stage
}

// A Progress is a way to say how far training has come.
type Progress string

// The measures of progress.
const (
	Updates  Progress = "updates"
	EnvSteps Progress = "steps"
	Seconds  Progress = "seconds"
)

func (p Progress) axis() (label string, read func(Stage) float64) {
	switch p {
	case EnvSteps:
		return "Environment steps (thousands)", func(s Stage) float64 { return float64(s.EnvSteps) / 1e3 }
	case Seconds:
		return "Training time (s)", func(s Stage) float64 { return s.Seconds }
	}
	return "Updates (thousands)", func(s Stage) float64 { return float64(s.Updates) / 1e3 }
}

// A Curve is a figure of each stage, by the name of its column in a run's curve.csv.
type Curve string

var curves = map[Curve]struct {
	label string
	read  func(Stage) float64
}{
	"reward":              {"Mean reward per step", func(s Stage) float64 { return s.Reward }},
	"safety":              {"Safety, least H / 2", func(s Stage) float64 { return s.Safety }},
	"discomfort":          {discomfortLabel, func(s Stage) float64 { return s.Discomfort }},
	"tracking":            {trackingLabel, func(s Stage) float64 { return s.Tracking }},
	"collisions":          {"Collisions in validation", func(s Stage) float64 { return float64(s.ValidationCollisions) }},
	"training_collisions": {"Collisions in training", func(s Stage) float64 { return float64(s.Collisions) }},
	"training_reward":     {"Mean reward in training", func(s Stage) float64 { return s.TrainingReward }},
	"critic_loss":         {"Critics' loss", func(s Stage) float64 { return s.CriticLoss }},
	"actor_loss":          {"Actor's loss", func(s Stage) float64 { return s.ActorLoss }},
	"at_bound":            {"Actions at a bound (%)", func(s Stage) float64 { return 100 * s.AtBound }},
}

// Learning is [Curves] of the reward, the collisions in training, discomfort and tracking.
func Learning(title string, against Progress, variants ...Variant) Figure {
	f, _ := Curves(title, against, []Curve{"reward", "training_collisions", "discomfort", "tracking"}, variants...) // all known
	return f
}

// Curves plots learning curves, a panel for each: for each variant, the mean of its
// seeds within a band from the least to the greatest. An untrained policy is so much
// worse than any other that it may lie off the scale.
func Curves(title string, against Progress, show []Curve, variants ...Variant) (Figure, error) {
	if err := check.Range("the number of curves", len(show), 1, len(curves)); err != nil {
		return Figure{}, err
	}
	columns := min(len(show), 2)
	if len(show)%3 == 0 {
		columns = 3
	}
	xLabel, progress := against.axis()
	title, variants = fitSeries(title, variants)
	s := &sheet{title: title}
	for range (len(show) + columns - 1) / columns {
		s.plots = append(s.plots, make([]*plot.Plot, columns))
	}
	for i, name := range show {
		if err := check.OneOf("a curve", name, slices.Sorted(maps.Keys(curves))...); err != nil {
			return Figure{}, err
		}
		panel := curves[name]
		p := New(xLabel, panel.label)
		reached, values := axis.Range{Max: 1e-6}, nothing
		p.X.Tick.Marker = roundTicks(12 / columns)
		var means []plot.Plotter
		for j, v := range variants {
			least, mean, greatest := spread(v.Runs, progress, panel.read)
			for k := range mean {
				reached.Include(mean[k].X)
				if k > 0 || strings.HasSuffix(string(name), "_loss") || len(mean) <= 2 { // an untrained policy has no loss
					values.Include(least[k].Y)
					values.Include(greatest[k].Y)
				}
			}
			curve := line{mean, pen(palette.Series(j), 1.4, dashes(j)...)}
			means = append(means, curve)
			if seeds := (band{least, greatest, palette.Fade(palette.Series(j), 0.2)}); len(v.Runs) > 1 {
				p.Add(seeds)
				s.explain(fmt.Sprintf("%s (%d seeds)", v.Name, len(v.Runs)), seeds, curve)
			} else if len(variants) > 1 {
				s.explain(v.Name, curve)
			}
		}
		p.Add(means...)
		if values.Min >= values.Max { // such as no collision at all
			values.Include(0)
			values.Include(1)
			p.Y.Tick.Marker = roundTicks(2)
		}
		setRange(&p.X, reached)
		setRange(&p.Y, values.Padded(0.08))
		s.plots[i/columns][i%columns] = p
	}
	return s.figure(max(2.25*vg.Length(len(s.plots)), 3.6/vg.Length(columns)) * vg.Inch), nil
}

// fitSeries keeps as many series as can be told apart, and has the title say so.
func fitSeries[T Variant | Contender](title string, all []T) (string, []T) {
	const most = 4 * palette.SeriesLength
	if len(all) <= most {
		return title, all
	}
	return strings.TrimSpace(fmt.Sprintf("%s (the first %d of %d)", title, most, len(all))), all[:most]
}

// dashes tells lines apart once the colours have run out.
func dashes(series int) []vg.Length {
	patterns := [][]vg.Length{nil, {5, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}}
	return patterns[series/palette.SeriesLength%len(patterns)]
}

// spread sums up, at each count of updates, the runs that have a value there.
func spread(runs [][]Stage, progress, read func(Stage) float64) (least, mean, greatest plotter.XYs) {
	xs, ys := map[int][]float64{}, map[int][]float64{}
	for _, s := range slices.Concat(runs...) {
		if y := read(s); finite.Is(y) {
			xs[s.Updates], ys[s.Updates] = append(xs[s.Updates], progress(s)), append(ys[s.Updates], y)
		}
	}
	for _, updates := range slices.Sorted(maps.Keys(ys)) {
		x, values := stat.Mean(xs[updates], nil), ys[updates]
		least = append(least, plotter.XY{X: x, Y: slices.Min(values)})
		mean = append(mean, plotter.XY{X: x, Y: stat.Mean(values, nil)})
		greatest = append(greatest, plotter.XY{X: x, Y: slices.Max(values)})
	}
	return least, mean, greatest
}
