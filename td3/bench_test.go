package td3

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

// A drift is an environment that costs next to nothing.
type drift struct {
	x     float32
	steps int
}

func (d *drift) Reset(episode uint64, obs, constraint []float32) {
	*d = drift{x: float32(episode%7) / 7}
	d.Step([]float32{0}, obs, constraint)
}

func (d *drift) Step(action, obs, constraint []float32) (float32, End) {
	d.x = 0.9*d.x + 0.1*action[0]
	for i := range obs {
		obs[i] = d.x * float32(i%3-1)
	}
	constraint[0], constraint[1] = -1, 1
	if d.steps++; d.steps > 800 {
		return -d.x * d.x, TimeLimit
	}
	return -d.x * d.x, Running
}

var drifts = Problem{15, 2, 1, func() Env { return new(drift) }, func() Head { return Interval{} }, 0}

// warmDrift returns a trainer that has made its first update.
func warmDrift(b *testing.B, c Config) *Trainer {
	c.Steps = 1e9
	t, err := New(drifts, c)
	require.NoError(b, err)
	_, err = t.Run(b.Context(), 1)
	require.NoError(b, err)
	return t
}

func BenchmarkUpdate(b *testing.B) {
	for _, size := range []struct{ width, batch, envs, warmup int }{{64, 128, 16, 1e6}, {64, 256, 1, 1e4}, {256, 256, 1, 1e4}} {
		for threads := 1; threads <= 2; threads++ {
			c := DefaultConfig()
			c.Hidden, c.Batch, c.Envs, c.Warmup, c.Threads = []int{size.width, size.width}, size.batch, size.envs, size.warmup, threads
			t := warmDrift(b, c)
			b.Run(fmt.Sprintf("width=%d/batch=%d/threads=%d", size.width, size.batch, threads), func(b *testing.B) {
				_, err := t.Run(b.Context(), b.N)
				require.NoError(b, err)
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "updates/s")
			})
		}
	}
}

func BenchmarkSaveFullReplay(b *testing.B) {
	c := DefaultConfig()
	c.Warmup = c.Replay
	t := warmDrift(b, c)
	for b.Loop() {
		require.NoError(b, t.Save(io.Discard))
	}
}
