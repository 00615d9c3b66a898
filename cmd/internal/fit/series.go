package fit

import (
	"iter"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Series is a signal's values at rising times, in s.
type Series struct{ Times, Values []float64 }

// A Span is a stretch of time, in s.
type Span struct {
	From float64 `json:"from_s"`
	To   float64 `json:"to_s"`
}

func (s *Series) add(t, v float64) { s.Times, s.Values = append(s.Times, t), append(s.Values, v) }

func (s Series) len() int { return len(s.Times) }

func (s Series) slice(i, j int) Series { return Series{s.Times[i:j], s.Values[i:j]} }

func (s Series) span() Span { return Span{s.Times[0], s.Times[s.len()-1]} }

// within returns the samples in a span, which share the series' memory.
func (s Series) within(span Span) Series {
	end := sort.Search(s.len(), func(i int) bool { return s.Times[i] > span.To })
	return s.slice(min(end, sort.SearchFloat64s(s.Times, span.From)), end)
}

// at interpolates a series that is not empty at rising times. Past its ends it is constant.
func (s Series) at(times []float64) []float64 {
	values := make([]float64, len(times))
	next := 0
	if len(times) > 0 {
		next = sort.SearchFloat64s(s.Times, times[0])
	}
	for i, t := range times {
		for next < s.len() && s.Times[next] < t {
			next++
		}
		before, after := max(0, next-1), min(next, s.len()-1)
		if values[i] = s.Values[before]; after > before {
			values[i] += (s.Values[after] - values[i]) * (t - s.Times[before]) / (s.Times[after] - s.Times[before])
		}
	}
	return values
}

// plus returns the series with a multiple of one value added to each of its samples.
func (s Series) plus(factor float64, values []float64) Series {
	return Series{s.Times, floats.AddScaledTo(make([]float64, len(values)), s.Values, factor, values)}
}

func (s Series) minus(values []float64) Series { return s.plus(-1, values) }

// steps returns the differences from each value to the next.
func steps(values []float64) []float64 {
	if len(values) == 0 {
		return nil
	}
	return floats.SubTo(make([]float64, len(values)-1), values[1:], values[:len(values)-1])
}

// integral returns the area under the series from its start, by the trapezoidal rule.
func (s Series) integral() Series {
	area := make([]float64, s.len())
	for i := 1; i < len(area); i++ {
		area[i] = area[i-1] + (s.Values[i]+s.Values[i-1])/2*(s.Times[i]-s.Times[i-1])
	}
	return Series{s.Times, area}
}

// interval returns the median time between two samples, in s.
func (s Series) interval() float64 { return quantile(0.5, steps(s.Times)) }

// held returns the highest level, from 0 up, that the series keeps to for some seconds.
func (s Series) held(seconds float64) (level float64) {
	for i, start := range s.Times {
		for j := i; j < s.len() && s.Values[j] > level; j++ {
			if s.Times[j]-start >= seconds {
				level = slices.Min(s.Values[i : j+1])
				break
			}
		}
	}
	return level
}

// blocks cuts a series into equal parts that each last some seconds and hold some
// samples, or up to twice as many. A series that is too short for one has none.
func (s Series) blocks(seconds float64, samples int) iter.Seq[Series] {
	return func(yield func(Series) bool) {
		if s.len() < samples {
			return
		}
		span := s.span()
		n := min(s.len()/samples, int((span.To-span.From)/seconds))
		for i := range n {
			if !yield(s.slice(i*s.len()/n, (i+1)*s.len()/n)) {
				return
			}
		}
	}
}

// A trend is the least-squares line through a block.
type trend struct {
	middle       float64 // s, the mean time
	level, slope estimate
}

// An estimate is a value and its standard error.
type estimate struct{ value, stdErr float64 }

// significant is the number of standard errors beyond which chance is not the cause.
const significant = 3

// least returns the value nearest to zero that the estimate allows.
func (e estimate) least() float64 {
	return math.Copysign(max(0, math.Abs(e.value)-significant*e.stdErr), e.value)
}

// trend fits a line to three samples or more.
func (s Series) trend() trend {
	n := float64(s.len())
	middle, spread := stat.MeanVariance(s.Times, nil)
	t := trend{middle: middle}
	t.level.value, t.slope.value = stat.Mean(s.Values, nil), stat.Covariance(s.Times, s.Values, nil)/spread
	variance := 0.0
	for i, v := range s.Values {
		miss := v - t.at(s.Times[i])
		variance += miss * miss / (n - 2)
	}
	t.level.stdErr, t.slope.stdErr = math.Sqrt(variance/n), math.Sqrt(variance/(spread*(n-1)))
	return t
}

func (t trend) at(time float64) float64 { return t.level.value + t.slope.value*(time-t.middle) }

// addScatter appends how far each sample of a block lies from its trend, scaled up
// for the share of the noise that the line took.
func (s *Series) addScatter(block Series, t trend) {
	n := float64(block.len())
	scale := math.Sqrt(n / (n - 2))
	for i, time := range block.Times {
		s.add(time, scale*(block.Values[i]-t.at(time)))
	}
}

// quantile returns the size that a share of the values does not exceed, or 0 for no values.
func quantile(share float64, values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sizes := make([]float64, len(values))
	for i, v := range values {
		sizes[i] = math.Abs(v)
	}
	slices.Sort(sizes)
	return stat.Quantile(share, stat.Empirical, sizes, nil)
}

// deviation estimates the standard deviation of noise about zero, whatever its outliers.
func deviation(values []float64) float64 {
	const medianOfNormal = 0.6745
	return quantile(0.5, values) / medianOfNormal
}

// extend adds a time to the last span if that ended lately, or else starts another.
func extend(spans []Span, t, lately float64) []Span {
	if n := len(spans); n > 0 && t-spans[n-1].To <= lately {
		spans[n-1].To = t
		return spans
	}
	return append(spans, Span{t, t})
}

// intersect returns the times that lie in both lists of rising spans.
func intersect(a, b []Span) (both []Span) {
	for len(a) > 0 && len(b) > 0 {
		if s := (Span{max(a[0].From, b[0].From), min(a[0].To, b[0].To)}); s.From < s.To {
			both = append(both, s)
		}
		if a[0].To < b[0].To {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}
