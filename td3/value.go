package td3

import "math"

// A valueScale turns an action's value into what the critics predict, and back.
// Both of its parts spend the critics' accuracy where the actor needs it.
//
// The critics leave out the action's own cost, which is known. A ReLU network
// draws that parabola with a few straight lines, and the actor would settle on a
// corner between them.
//
// They predict the rest in proportion below a knee, and as a square root beyond.
// That is h(q) = sign(q)·(√(knee + |q|) − √knee), for q = value + cost.
// In control, a state near the goal has a value thousands of times smaller than
// a bad one, and on a linear scale its errors would not count.
type valueScale struct {
	actionCost float32
	knee, root float32 // root² = knee; 0 for a linear scale
}

func newValueScale(p Problem, c Config) valueScale {
	return valueScale{float32(p.ActionCost), float32(c.ValueKnee), float32(math.Sqrt(c.ValueKnee))}
}

// prediction is what a critic should give for an action of the given value.
func (v valueScale) prediction(value float32, action []float32) float32 {
	value += v.cost(action)
	if v.knee == 0 {
		return value
	}
	return value / (float32(math.Sqrt(float64(v.knee+abs(value)))) + v.root)
}

// value undoes prediction.
func (v valueScale) value(prediction float32, action []float32) float32 {
	if v.knee != 0 {
		prediction *= abs(prediction) + 2*v.root
	}
	return prediction - v.cost(action)
}

// addCostGradient adds that of the action's cost, on the scale of the prediction.
func (v valueScale) addCostGradient(dAction []float32, prediction float32, action []float32) {
	slope := 2 * v.actionCost
	if v.knee != 0 {
		slope /= 2 * (abs(prediction) + v.root)
	}
	for i, a := range action {
		dAction[i] += slope * a
	}
}

func (v valueScale) cost(action []float32) (cost float32) {
	for _, a := range action {
		cost += v.actionCost * a * a
	}
	return cost
}

func abs(x float32) float32 { return float32(math.Abs(float64(x))) }
