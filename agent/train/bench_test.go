package train

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
)

// BenchmarkRefinement times the updates of an actor that TD3 has taught to follow.
func BenchmarkRefinement(b *testing.B) {
	for _, preset := range []string{"paper", "default"} {
		b.Run(preset, func(b *testing.B) {
			cfg, err := agent.Preset(preset)
			require.NoError(b, err)
			cfg.Training.Steps, cfg.Training.Threads, cfg.ValidationEpisodes, cfg.Refine.Enabled = 3000, 1, 4, false
			p, err := Train(b.Context(), cfg)
			require.NoError(b, err)
			cfg.Refine.Enabled, cfg.Refine.Updates = true, 1e6
			r := newRefiner(cfg, cfg.Traffic.Traffic, p.Network().Clone())
			for b.Loop() {
				require.NoError(b, r.update(b.Context()))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(r.Driven.Steps), "ns/step")
		})
	}
}
