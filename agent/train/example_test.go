package train_test

import (
	"context"
	"fmt"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
)

func ExampleTrain() {
	cfg := agent.DefaultConfig()
	cfg.Training.Steps = 200 // far too few to drive well, but the shield holds

	policy, err := train.Train(context.Background(), cfg)
	if err != nil {
		panic(err)
	}
	score, err := policy.Score(context.Background(), 20, 1)
	if err != nil {
		panic(err)
	}
	fmt.Println(score.Collisions, "collisions in", score.Episodes, "episodes")
	// Output: 0 collisions in 20 episodes
}
