package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

	"github.com/headway/headway/viz/plots"
)

// Plot shows the model, as the shield will have it, against the log.
func (r *Result) Plot(title string) plots.Figure {
	d := r.drive
	logged := d.Accel
	if !d.hasAccel() {
		for block := range d.Speed.blocks(0.5, 3) {
			t := block.trend()
			logged.add(t.middle, t.slope.value)
		}
	}
	var left Series
	for _, block := range r.disturbances {
		left.add(block.time, block.value)
	}
	model := Series{d.response.Times, d.accel(r.declared(&r.Config), d.response.Times)}
	picture := plots.Response{
		Speed: d.Speed.points(), Command: d.Command.points(), Logged: logged.points(),
		Model: model.points(d.spans...), Disturbance: left.points(d.spans...), Bound: r.Config.Flaws.Disturbance,
		CloseUp: liveliest(model),
	}
	for _, b := range r.Breaches {
		for _, span := range b.When {
			picture.Breaches = append(picture.Breaches, [2]float64{span.From, span.To})
		}
	}
	slices.SortFunc(picture.Breaches, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	return plots.Fit(title, picture)
}

// points returns the series as a line or, given spans, as one line within each.
func (s Series) points(spans ...Span) (points plotter.XYs) {
	for _, span := range spans {
		points = append(append(points, s.within(span).points()...), plotter.XY{X: math.NaN(), Y: math.NaN()})
	}
	if spans != nil {
		return points
	}
	points = make(plotter.XYs, s.len())
	for i, t := range s.Times {
		points[i] = plotter.XY{X: t, Y: s.Values[i]}
	}
	return points
}

// liveliest returns a quarter of a minute in which a series varies most.
func liveliest(s Series) (time [2]float64) {
	const seconds = 15
	most := -1.0
	for block := range s.blocks(seconds, 2) {
		if variance := stat.Variance(block.Values, nil); variance > most {
			most, time = variance, [2]float64{block.Times[0], block.Times[0] + seconds}
		}
	}
	return time
}
