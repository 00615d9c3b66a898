package policy_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
)

// BenchmarkSizes times the step that benchmarks/step.c times in C.
func BenchmarkSizes(b *testing.B) {
	for _, size := range []struct{ units, objects int }{{32, 8}, {32, 80}, {320, 8}} {
		b.Run(fmt.Sprintf("%d units, %d objects", size.units, size.objects), func(b *testing.B) {
			cfg := agent.DefaultConfig()
			network := nn.New(rand.New(rand.NewPCG(1, 1)), cfg.Features.Len(), size.units, size.units, 1)
			acc, err := agent.NewPolicy(cfg, 0, network).NewController(safety.DefaultConfig())
			require.NoError(b, err)
			r := safety.Reading{State: safety.State{Speed: 25, SetSpeed: 30}, TimeGap: 1.5}
			for b.Loop() {
				r.Clear()
				for i := range size.objects {
					r.Add(safety.Object{ID: i + 1, Gap: float64(40 + 12*(i/3)), Lateral: 3.5 * float64((i+1)%3-1), Speed: 25})
				}
				if command, _ := acc.Step(&r); !command.Guaranteed {
					b.Fatal(command.Reason)
				}
				acc.Amend(0) // as the reading goes on saying
			}
		})
	}
}
