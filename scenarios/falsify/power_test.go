package falsify

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/internal/scenariotest"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
)

// To find nothing is evidence only if the search would find a shield that falls a little short.
func TestSearchFindsAShieldThatUnderratesCutIns(t *testing.T) {
	if testing.Short() {
		t.Skip("it searches millions of steps")
	}
	for _, cfg := range []sim.Config{sim.DefaultConfig(), sim.RealisticConfig()} {
		rules, err := newRules(cfg)
		require.NoError(t, err)
		r := scenariotest.Shielded(t, "full-throttle")
		r.Config = cfg
		r.Config.Shield.CutInBraking = rules.cutInBraking / 2
		w := judge.Worker{Runner: r}
		require.NoError(t, w.Prepare(scenarios.Case{}))
		for shape, name := range map[int]string{2: "a car that appears", 4: "a car that moves in"} {
			tr := trial{Worker: &w, rules: rules, gap: math.Inf(1)}
			require.NoError(t, tr.run(shape, func() bool { return tr.gap < 0.4 || tr.steps > 5_000_000 }))
			assert.Less(t, tr.gap, 0.4, "%s breaks the promise of 0.5 m", name)
		}
	}
}
