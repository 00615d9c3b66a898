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

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/viz/internal/axis"
	"github.com/headway/headway/viz/palette"
)

// A Stage is one validation during training.
type Stage struct {
	Updates, EnvSteps int
	Seconds           float64
	// Reward, the mean of a step, and the scores are those of the validation episodes.
	Reward, Discomfort, Tracking float64
	// Collisions counts those in training so far.
	Collisions int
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

// Learning plots learning curves: for each variant, the mean of its seeds within
// a band from the least to the greatest. An untrained policy is so much worse than
// any other that it may lie off the scale.
func Learning(title string, against Progress, variants ...Variant) Figure {
	xLabel, progress := against.axis()
	panels := []struct {
		label string
		read  func(Stage) float64
	}{
		{"Mean reward per step", func(s Stage) float64 { return s.Reward }},
		{"Collisions in training", func(s Stage) float64 { return float64(s.Collisions) }},
		{discomfortLabel, func(s Stage) float64 { return s.Discomfort }},
		{trackingLabel, func(s Stage) float64 { return s.Tracking }},
	}
	title, variants = fitSeries(title, variants)
	s := &sheet{title: title, plots: make([][]*plot.Plot, 2)}
	for i, panel := range panels {
		p := New(xLabel, panel.label)
		reached, values := axis.Range{Max: 1e-6}, nothing
		p.X.Tick.Marker = roundTicks(6)
		var means []plot.Plotter
		for j, v := range variants {
			least, mean, greatest := spread(v.Runs, progress, panel.read)
			for k := range mean {
				reached.Include(mean[k].X)
				if k > 0 || len(mean) <= 2 {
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
		s.plots[i/2] = append(s.plots[i/2], p)
	}
	return s.figure(4.5 * vg.Inch)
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
