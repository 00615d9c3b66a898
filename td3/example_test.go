package td3_test

import (
	"context"
	"fmt"
	"log"

	"github.com/headway/headway/td3"
)

// A tank leaks a tenth of its water in each step. The action adds or drains up
// to 0.3, but may neither overfill it nor drain more than it holds.
type tank struct {
	level float32 // 0 to 1
	steps int
}

func (t *tank) Reset(episode uint64, obs, constraint []float32) {
	*t = tank{level: float32(episode%11) / 10}
	t.observe(obs, constraint)
}

func (t *tank) Step(action, obs, constraint []float32) (float32, td3.End) {
	t.level += action[0]
	reward := -max(t.level-0.9, 0.9-t.level)
	t.level *= 0.9
	t.observe(obs, constraint)
	if t.steps++; t.steps == 20 {
		return reward, td3.TimeLimit
	}
	return reward, td3.Running
}

func (t *tank) observe(obs, constraint []float32) {
	obs[0] = t.level
	constraint[0], constraint[1] = max(-0.3, -t.level), min(0.3, 1-t.level)
}

// The reward asks for a level of 0.9, close under the brim.
func Example() {
	config := td3.DefaultConfig()
	config.Hidden, config.Steps, config.Warmup, config.Replay = []int{32, 32}, 4000, 1000, 50_000
	config.Discount, config.NStep, config.CriticRate = 0.5, 1, 0.003
	trainer, err := td3.New(td3.Problem{
		Observation: 1, Constraint: 2, Action: 1,
		NewEnv:  func() td3.Env { return new(tank) },
		NewHead: func() td3.Head { return td3.Interval{} },
	}, config)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := trainer.Run(context.Background(), config.Steps); err != nil {
		log.Fatal(err)
	}

	actor := trainer.Actor().NewPredictor()
	var env tank
	obs, constraint, action := make([]float32, 1), make([]float32, 2), make([]float32, 1)
	env.Reset(0, obs, constraint)
	var reward float32
	for range 10 {
		td3.Interval{}.Act(action, actor.Predict(obs), constraint, nil)
		reward, _ = env.Step(action, obs, constraint)
	}
	fmt.Println("fills an empty tank to within 0.02:", -reward < 0.02)
	// Output: fills an empty tank to within 0.02: true
}
