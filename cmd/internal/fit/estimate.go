package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/internal/fanout"
)

// The parameters that Gauss–Newton steps move.
const (
	deadTime = iota
	lag
	brakeLag
	gain
	brakeGain
	drag
	parameters // their number
)

func (m *model) parameters() [parameters]*float64 {
	return [...]*float64{&m.deadTime, &m.lag, &m.brakeLag, &m.gain, &m.brakeGain, &m.drag}
}

// priors hold each parameter's range, and where it is expected to lie. They keep
// the equations regular where a log shows nothing, and are too wide to matter elsewhere.
var priors = [parameters]struct {
	low, high float64
	estimate
}{
	deadTime:  {-0.2, 2.5, estimate{0.2, 2}},
	lag:       {0.01, 3, estimate{0.5, 2}},
	brakeLag:  {0.01, 3, estimate{0.5, 2}},
	gain:      {-100, 100, estimate{1, 0.3}},
	brakeGain: {-100, 100, estimate{1, 0.3}},
	drag:      {-3, 3, estimate{0.3, 0.3}},
}

// jackknifeBlock is the time, in s, over which errors may depend on each other.
const jackknifeBlock = 10

// An estimator improves a model of a drive.
type estimator struct {
	*drive
	model
	memory float64 // s, of the filter that whitens the errors
	scale  float64 // the innovations' standard deviation
}

func newEstimator(d *drive) *estimator {
	e := &estimator{drive: d, memory: 2}
	for l := range limits {
		e.limit[l] = l.none()
	}
	for i, p := range e.parameters() {
		*p = priors[i].value
	}
	e.rescale(e.innovations(e.model, e.memory))
	// The cost has a minimum in the dead time for each period of the commands.
	e.model = e.best(e.model, func(m *model) *float64 { return &m.deadTime }, floats.Span(make([]float64, 11), 0, 2))
	return e
}

// rescale takes the scale from the present model's innovations.
func (e *estimator) rescale(innovations []float64) {
	const finest = 0.005 // m/s² or m/s; a simulation's log has no noise
	e.scale = max(finest, deviation(innovations))
}

// weight returns Huber's weight of an innovation, over the variance.
func (e *estimator) weight(innovation float64) float64 {
	const knee = 2 // standard deviations
	return min(1, knee*e.scale/math.Abs(innovation)) / (e.scale * e.scale)
}

// cost returns twice the negative log-likelihood of a model with its innovations, less a constant.
func (e *estimator) cost(m model, innovations []float64) (sum float64) {
	for _, x := range innovations {
		w := e.weight(x)
		sum += w * x * x * (2 - w*e.scale*e.scale)
	}
	for i, p := range m.parameters() {
		off := (*p - priors[i].value) / priors[i].stdErr
		sum += off * off
	}
	return sum
}

// best returns the model with the least costly of some values in one field.
func (e *estimator) best(m model, field func(*model) *float64, values []float64) model {
	costs := make([]float64, len(values))
	fanout.Each(len(values), func(i int) {
		trial := m
		*field(&trial) = values[i]
		costs[i] = e.cost(trial, e.innovations(trial, e.memory))
	})
	*field(&m) = values[floats.MinIdx(costs)]
	return m
}

// solve fits the parameters and the filter's memory in turn.
func (e *estimator) solve() {
	e.descend()
	// A shorter memory would fit the quickest motion at the cost of what stops a car.
	memories := []float64{1, 2, 4, 8, 16}
	costs := make([]float64, len(memories))
	fanout.Each(len(memories), func(i int) { costs[i] = e.cost(e.model, e.innovations(e.model, memories[i])) })
	e.memory = memories[floats.MinIdx(costs)]
	e.descend()
}

// descend takes Gauss–Newton steps, halved where they overshoot, until they gain next to nothing.
func (e *estimator) descend() {
	const mostSteps, mostHalvings, enough = 25, 6, 1e-4
	innovations := e.innovations(e.model, e.memory)
	for range mostSteps {
		e.rescale(innovations)
		total, _ := e.linearize(innovations)
		step, before := total.step(), e.cost(e.model, innovations)
		after := before
		for halving := 0; halving < mostHalvings && after >= before; halving++ {
			trial := e.model
			for i, p := range trial.parameters() {
				*p = min(max(*p+math.Ldexp(step[i], -halving), priors[i].low), priors[i].high)
			}
			its := e.innovations(trial, e.memory)
			if after = e.cost(trial, its); after < before {
				e.model, innovations = trial, its
			}
		}
		if !(after < (1-enough)*before) {
			return
		}
	}
}

// Normal equations say that hessian × step = descent.
type normalEquations struct {
	hessian [parameters * parameters]float64
	descent [parameters]float64
}

func (n *normalEquations) add(sign float64, other *normalEquations) {
	floats.AddScaled(n.hessian[:], sign, other.hessian[:])
	floats.AddScaled(n.descent[:], sign, other.descent[:])
}

// inverse returns that of the Hessian, which the priors keep positive definite.
func (n *normalEquations) inverse() *mat.Dense {
	var inverse mat.Dense
	_ = inverse.Inverse(mat.NewDense(parameters, parameters, n.hessian[:])) // it only warns of poor conditioning
	return &inverse
}

func (n *normalEquations) step() []float64 {
	var step mat.VecDense
	step.MulVec(n.inverse(), mat.NewVecDense(parameters, n.descent[:]))
	return step.RawVector().Data
}

// linearize returns the equations of the whole drive with the priors, and those of each block of it.
func (e *estimator) linearize(innovations []float64) (total normalEquations, blocks []normalEquations) {
	const nudge = 0.002
	var nudged [parameters][]float64
	fanout.Each(parameters, func(i int) {
		m := e.model
		p := m.parameters()[i]
		precision := 1 / (priors[i].stdErr * priors[i].stdErr)
		total.hessian[i*parameters+i], total.descent[i] = precision, precision*(priors[i].value-*p)
		*p += nudge
		nudged[i] = e.innovations(m, e.memory)
	})

	blockEnd := math.Inf(-1)
	for k, x := range innovations {
		if t := e.response.Times[k]; t >= blockEnd {
			blocks, blockEnd = append(blocks, normalEquations{}), t+jackknifeBlock
		}
		var slopes [parameters]float64
		for i := range slopes {
			slopes[i] = (nudged[i][k] - x) / nudge
		}
		block, w := &blocks[len(blocks)-1], e.weight(x)
		for i, slope := range slopes {
			block.descent[i] -= w * slope * x
			for j := range slopes {
				block.hessian[i*parameters+j] += w * slope * slopes[j]
			}
		}
	}
	for i := range blocks {
		total.add(1, &blocks[i])
	}
	return total, blocks
}

// estimates returns the parameters with their standard errors: the larger of what
// white noise would cause, and what leaving out each block in turn shows. So one
// event alone proves nothing, and a car that the model fits badly gets wide errors.
func (e *estimator) estimates() (found [parameters]estimate) {
	total, blocks := e.linearize(e.innovations(e.model, e.memory))
	shifts := mat.NewDense(len(blocks), parameters, nil)
	for i := range blocks {
		rest := total
		rest.add(-1, &blocks[i])
		shifts.SetRow(i, rest.step())
	}
	covariance, n := total.inverse(), float64(len(blocks))
	for i, p := range e.parameters() {
		jackknife := (n - 1) * stat.PopVariance(mat.Col(nil, i, shifts), nil)
		found[i] = estimate{*p, math.Sqrt(max(covariance.At(i, i), jackknife))}
	}
	return found
}
