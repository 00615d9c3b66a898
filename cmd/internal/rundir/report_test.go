package rundir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
)

func TestVariantsGroupRunsThatDifferOnlyInTheSeed(t *testing.T) {
	t.Chdir(t.TempDir())
	for seed, dir := range []string{"study/wide/1", "study/wide/2", "runs/1", "runs/2"} {
		cfg := agent.DefaultConfig()
		cfg.Training.Seed, cfg.Training.Batch = uint64(seed), 32*max(1, seed)
		require.NoError(t, writeConfig(dir, cfg))
		require.NoError(t, writeCurve(dir, []train.Point{{Return: float64(seed)}}))
	}
	variants, err := Variants(Source{Dir: "study"}, Source{Dir: "runs"}, Source{Dir: "runs/1"})
	require.NoError(t, err)
	rewards := map[string][]float64{}
	for _, v := range variants {
		for _, run := range v.Runs {
			rewards[filepath.ToSlash(v.Name)] = append(rewards[filepath.ToSlash(v.Name)], run[0].Reward)
		}
	}
	assert.Equal(t, map[string][]float64{"wide": {0, 1}, "runs/1": {2}, "runs/2": {3}}, rewards)
}

func TestACurveSurvivesASpreadsheet(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, writeCurve(dir, []train.Point{{Return: -0.5}}))
	header, row, _ := strings.Cut(string(contents(t, dir, curveFile)), "\n")
	edited := "mine," + strings.ToUpper(header) + "\nunits" + strings.Repeat(",-", len(columns)) + "\n7," + row
	require.NoError(t, os.WriteFile(filepath.Join(dir, curveFile), []byte(edited), 0o666))
	curve, err := ReadCurve(dir)
	require.NoError(t, err)
	require.Len(t, curve, 1)
	assert.Equal(t, -0.5, curve[0].Return)
}

func BenchmarkReport(b *testing.B) {
	policy, err := agent.DefaultPolicy()
	require.NoError(b, err)
	run := Run{Dir: b.TempDir(), cfg: policy.Config}
	for b.Loop() {
		page, err := run.page(&Summary{}, make([]train.Point, 21), policy)
		require.NoError(b, err)
		require.NoError(b, page.Save(run.path(ReportFile)))
	}
}
