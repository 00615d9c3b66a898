package td3

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/headway/headway/nn/guard"
)

// A Problem is what a [Trainer] learns to solve.
type Problem struct {
	// The number of values in an observation, a constraint and an action.
	Observation, Constraint, Action int
	// NewEnv is called once for each of Config.Envs. The environments run on the
	// goroutine that calls the trainer.
	NewEnv func() Env
	// NewHead is called to check the head, and once for each goroutine that needs one.
	NewHead func() Head
	// ActionCost is c if the reward has a term −c·|action|², which the critics then
	// need not learn. It changes how well the actor learns, not what is best.
	ActionCost float64
}

func (p Problem) validate() error {
	if p.Observation < 1 || p.Action < 1 || p.Constraint < 0 || p.NewEnv == nil || p.NewHead == nil {
		return errors.New("a problem needs an observation, an action, an environment and a head")
	}
	switch p.NewHead().(type) {
	case Interval, *Interval:
		if p.Action != 1 || p.Constraint < 2 {
			return fmt.Errorf("the head Interval needs 1 action and a constraint {low, high}, but Action is %d and Constraint is %d", p.Action, p.Constraint)
		}
	}
	return nil
}

// An Env is an environment. An episode must be a function of its number and
// the actions taken: a checkpoint stores only those, and replays them.
type Env interface {
	// Reset starts an episode, and writes its first observation and constraint.
	// Episodes are numbered from 0, and none is used twice.
	Reset(episode uint64, obs, constraint []float32)
	// Step takes an action, and writes the next observation and constraint.
	Step(action, obs, constraint []float32) (reward float32, end End)
}

// End says whether a step ended its episode, and how.
type End uint8

const (
	// Running means that the episode goes on.
	Running End = iota
	// TimeLimit means that the episode was cut off. Its last state has a value.
	TimeLimit
	// Terminal means that no reward can follow. The last observation is unused.
	Terminal
)

// A Head is the actor's last layer. It has no parameters, and turns the
// network's raw outputs into an action that obeys a constraint.
type Head interface {
	// Raw is the number of raw outputs.
	Raw() int
	// Act writes the action. Noise is nil, or has a value for each of the
	// action's; the head adds it in a way that keeps the action allowed.
	Act(action, raw, constraint, noise []float32)
	// Backward turns a loss's gradient at the noiseless action into its gradient
	// at the raw outputs. It may add that of a penalty of the head's own.
	Backward(dRaw, dAction, raw, constraint []float32)
	// Random writes a random allowed action.
	Random(action, constraint []float32, rng *rand.Rand)
	// AtBound reports whether an action is at the edge of what is allowed.
	AtBound(action, constraint []float32) bool
}

// Interval is the head for one action whose constraint is {low, high}: the
// polytope guard in one dimension. Given a constant interval, it is the usual
// tanh output of an unguarded actor.
type Interval struct{}

// Raw implements [Head].
func (Interval) Raw() int { return 1 }

// Act implements [Head].
func (Interval) Act(action, raw, constraint, noise []float32) {
	low, high := constraint[0], constraint[1]
	action[0], _ = guard.Interval(raw[0], low, high)
	if noise != nil {
		action[0] = min(max(action[0]+noise[0], low), high)
	}
}

// Backward implements [Head].
func (Interval) Backward(dRaw, dAction, raw, constraint []float32) {
	_, slope := guard.Interval(raw[0], constraint[0], constraint[1])
	dRaw[0] = slope * dAction[0]
}

// Random implements [Head].
func (Interval) Random(action, constraint []float32, rng *rand.Rand) {
	low, high := constraint[0], constraint[1]
	action[0] = min(low+rng.Float32()*(high-low), high)
}

// AtBound implements [Head]. The guard only approaches its bounds, so the
// outer 1% at each end counts.
func (Interval) AtBound(action, constraint []float32) bool {
	low, high := constraint[0], constraint[1]
	margin := (high - low) / 100
	return action[0] <= low+margin || action[0] >= high-margin
}
