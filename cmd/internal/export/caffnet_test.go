package export

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/agent/train"
)

func TestCMatchesGoForCAffNet(t *testing.T) {
	for name, nullSpace := range map[string]bool{"learned w": true, "w = 0": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Untrained, and with these narrow rates, the actor meets every row.
			cfg := agent.DefaultConfig()
			cfg.Guard, cfg.CAffNet.NullSpace, cfg.Training.Replay = policy.CAffNet, nullSpace, 20_000
			cfg.CAffNet.Barriers.MinRate, cfg.CAffNet.Barriers.MaxRate = 0.18, 0.22
			trainer, err := train.NewTrainer(cfg)
			require.NoError(t, err)
			d := &Driver{trainer.Latest(), cfg.Config}
			out, err := exec.Command(build(t, d), vectors(t, d, hardCases(t))).CombinedOutput()
			assert.NoError(t, err, "%s", out)
			t.Logf("%s", out)
		})
	}
}
