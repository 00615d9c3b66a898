// Package stats estimates means and shares, with 95% confidence intervals.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
)

const tail = 0.025

// An Estimate is a mean of N values, and its interval. The mean does not exist
// without a value, nor the interval without two.
type Estimate struct {
	Mean sim.Measure `json:"mean"`
	Low  sim.Measure `json:"low"`
	High sim.Measure `json:"high"`
	N    int         `json:"n"`
}

// margin is half the interval's width.
func (e Estimate) margin() sim.Measure { return (e.High - e.Low) / 2 }

// Interval returns the interval as a plot takes it.
func (e Estimate) Interval() plots.Interval {
	return plots.Interval{Low: float64(e.Low), High: float64(e.High)}
}

// Percent returns a share as a percentage.
func (e Estimate) Percent() Estimate {
	e.Mean, e.Low, e.High = 100*e.Mean, 100*e.Low, 100*e.High
	return e
}

// Text formats the mean and, if it has one, the margin of its interval.
func (e Estimate) Text(format string) string {
	if !e.margin().Exists() {
		return e.Mean.Text(format)
	}
	return e.Mean.Text(format) + " ± " + e.margin().Text(format)
}

// Mean returns Student's interval for those of the n values that exist.
func Mean(n int, value func(i int) sim.Measure) Estimate {
	values := make([]float64, 0, n)
	for i := range n {
		if v := value(i); v.Exists() {
			values = append(values, float64(v))
		}
	}
	count := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	margin := math.NaN()
	if count > 1 {
		margin = distuv.StudentsT{Sigma: stat.StdErr(deviation, count), Nu: count - 1}.Quantile(1 - tail)
	}
	return Estimate{sim.Measure(mean), sim.Measure(mean - margin), sim.Measure(mean + margin), len(values)}
}

// Share returns the exact (Clopper–Pearson) interval for a number of events in n
// trials. Unlike Student's, it does not take "never seen" for "never".
func Share(events, n int) Estimate {
	k, rest := float64(events), float64(n-events)
	e := Estimate{Mean: sim.Measure(k / float64(n)), High: 1, N: n}
	if k > 0 {
		e.Low = sim.Measure(distuv.Beta{Alpha: k, Beta: rest + 1}.Quantile(tail))
	}
	if rest > 0 {
		e.High = sim.Measure(distuv.Beta{Alpha: k + 1, Beta: rest}.Quantile(1 - tail))
	}
	return e
}
