package train

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
)

func TestRecordingsTakeTheirShareOfEpisodes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	require.NoError(t, os.WriteFile(path, []byte("t,front\n0,12.5\n1,12.5\n"), 0o600))
	cfg := agent.DefaultConfig()
	cfg.Recordings = agent.Recordings{Files: []string{path}, Columns: "leader=front", Share: 0.25}
	env, err := NewEnvironment(cfg)
	require.NoError(t, err)

	recorded := 0
	for seed := range uint64(1000) {
		if env.Reset(seed); env.episode.Now().Lead.Speed == 12.5 {
			recorded++
		}
	}
	assert.InDelta(t, 250, recorded, 45)
}
