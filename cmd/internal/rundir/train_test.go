package rundir

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
)

func tiny() agent.Config {
	cfg := agent.DefaultConfig()
	cfg.ValidationEpisodes, cfg.Refine.Enabled = 2, false
	t := &cfg.Training
	t.Steps, t.Hidden, t.Batch, t.Envs, t.Warmup, t.Replay, t.Threads = 2000, []int{8}, 16, 2, 100, 1000, 1
	return cfg
}

// trainUntil resumes a run, and abandons it as a kill would after the stage that
// ends at the update. Before that, it calls each after every stage.
func trainUntil(t *testing.T, dir string, update int, each func(train.Point)) (err error) {
	type killed struct{}
	run, err := Resume(dir, tiny())
	require.NoError(t, err)
	defer run.Close()
	defer func() {
		if r := recover(); r != nil && r != (killed{}) {
			panic(r)
		}
	}()
	_, err = run.Train(context.Background(), func(p train.Point) {
		if p.Updates == update {
			panic(killed{})
		}
		if each != nil {
			each(p)
		}
	})
	return err
}

func contents(t *testing.T, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}

func timeless(t *testing.T, dir string) []train.Point {
	curve, err := ReadCurve(dir)
	require.NoError(t, err)
	for i := range curve {
		curve[i].Seconds = 0
	}
	return curve[1:] // the first has NaN for its losses
}

func TestResumeEndsAsAnUndisturbedRun(t *testing.T) {
	calm, rough := t.TempDir(), filepath.Join(t.TempDir(), "a [b]*")
	require.NoError(t, trainUntil(t, calm, 2000, nil))
	for _, update := range []int{0, 500, 1000, 1500} {
		require.NoError(t, trainUntil(t, rough, update, func(p train.Point) { assert.Less(t, update, 1000, "it went back to %d", p.Updates) }))
	}
	assert.Len(t, list(filepath.Join(rough, checkpointDir), ""), 2)
	require.NoError(t, os.WriteFile(filepath.Join(rough, ".tmp-torn"), nil, 0o666))
	require.NoError(t, trainUntil(t, rough, -1, nil))

	assert.Equal(t, contents(t, calm, agent.PolicyFileName), contents(t, rough, agent.PolicyFileName))
	assert.Equal(t, timeless(t, calm), timeless(t, rough))
	assert.NoDirExists(t, filepath.Join(rough, checkpointDir))
	assert.NoFileExists(t, filepath.Join(rough, ".tmp-torn"))

	snapshots, err := Snapshots(rough)
	require.NoError(t, err)
	var updates []int
	for _, p := range snapshots {
		updates = append(updates, p.Updates)
	}
	assert.Equal(t, []int{0, 500, 1000, 2000}, updates)
	require.NoError(t, trainUntil(t, rough, -1, func(train.Point) { t.Error("a finished run trained") }))
}

func TestDamagedCheckpointHarmsNoOther(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, trainUntil(t, dir, 500, nil))
	require.NoError(t, trainUntil(t, dir, 1000, nil))
	checkpoints := list(filepath.Join(dir, checkpointDir), "")
	earlier, good := contents(t, checkpoints[0]), contents(t, checkpoints[1])

	for at := 0; at < len(good); at += 1 + at/2 {
		flipped := slices.Clone(good)
		flipped[at] ^= 16
		for _, bad := range [][]byte{good[:at], flipped} {
			require.NoError(t, os.WriteFile(checkpoints[1], bad, 0o666))
			err := trainUntil(t, dir, -1, nil)
			require.ErrorContains(t, err, checkpoints[1]+": the checkpoint is damaged")
			require.ErrorContains(t, err, "delete it to resume from the one before")
		}
	}
	assert.Equal(t, earlier, contents(t, checkpoints[0]))
	require.NoError(t, os.Remove(checkpoints[1]))
	require.NoError(t, trainUntil(t, dir, 1000, func(p train.Point) { t.Errorf("it went back to %d", p.Updates) }))
}

func TestFullDiskHarmsNoCheckpoint(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no /dev/full")
	}
	dir := t.TempDir()
	require.NoError(t, trainUntil(t, dir, 500, nil))
	checkpoints := filepath.Join(dir, checkpointDir)
	earlier := list(checkpoints, "")[0]
	want := contents(t, earlier)

	run, err := Resume(dir, tiny())
	require.NoError(t, err)
	defer run.Close()
	trainer, err := run.restore()
	require.NoError(t, err)
	_, err = trainer.Next(t.Context())
	require.NoError(t, err)
	require.NoError(t, os.Symlink("/dev/full", filepath.Join(checkpoints, updateName(1000)+".ckpt")))
	assert.ErrorIs(t, (&checkpointer{dir: checkpoints}).offer(trainer), syscall.ENOSPC)
	assert.Equal(t, want, contents(t, earlier))
}

func TestOnlyOneWriterAndOneSetOfSettings(t *testing.T) {
	dir := t.TempDir()
	run, err := Create(dir, tiny())
	require.NoError(t, err)
	_, err = Resume(dir, tiny())
	assert.ErrorContains(t, err, "in use by another process")
	require.NoError(t, run.Close())

	_, err = Create(dir, tiny())
	assert.ErrorContains(t, err, "never overwritten")
	other := tiny()
	other.Training.Batch = 17
	_, err = Resume(dir, other)
	assert.ErrorContains(t, err, `"training.batch: 16", not "training.batch: 17"`)

	// Nor does it help to edit the run's own settings.
	require.NoError(t, trainUntil(t, dir, 500, nil))
	other = tiny()
	other.EpisodeTime++
	require.NoError(t, writeConfig(dir, other))
	run, err = Resume(dir, other)
	require.NoError(t, err)
	defer run.Close()
	_, err = run.restore()
	assert.ErrorContains(t, err, `the checkpoint was made with "episode_time`)

	foreign := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(foreign, "notes.txt"), nil, 0o666))
	_, err = Resume(foreign, tiny())
	assert.ErrorContains(t, err, "not empty")
	assert.Len(t, list(foreign, ""), 1)
}

func TestTheEventLogOnlyGrows(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, trainUntil(t, dir, 500, nil))
	logs := list(dir, eventPrefix)
	require.Len(t, logs, 1)
	before := contents(t, logs[0])

	// Half a record, and no checkpoint: the run starts again from nothing.
	require.NoError(t, os.WriteFile(logs[0], slices.Concat(before, record(make([]byte, 4000))[:3000]), 0o666))
	require.NoError(t, os.RemoveAll(filepath.Join(dir, checkpointDir)))
	require.NoError(t, trainUntil(t, dir, -1, nil))

	require.Equal(t, logs, list(dir, eventPrefix))
	after := contents(t, logs[0])
	assert.Equal(t, before, after[:len(before)])
	curve, err := ReadCurve(dir)
	require.NoError(t, err)
	assert.Equal(t, len(curve), bytes.Count(after, []byte("progress/updates")), "each point once")
	assert.NotContains(t, string(after), string(make([]byte, 100)))
}

func TestTrainingOutlastsALockedCurveFile(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, trainUntil(t, dir, 500, nil))
	curve := filepath.Join(dir, curveFile)
	require.NoError(t, os.Chmod(curve, 0o444))
	require.NoError(t, trainUntil(t, dir, 1000, nil))
	assert.Len(t, timeless(t, dir), 2)

	require.NoError(t, os.Chmod(curve, 0o666))
	require.NoError(t, trainUntil(t, dir, 1500, nil))
	assert.NoFileExists(t, filepath.Join(dir, spareCurveFile))

	require.NoError(t, os.Chmod(curve, 0o444))
	require.NoError(t, trainUntil(t, dir, -1, nil))
	assert.Len(t, timeless(t, dir), 4)
	summary, err := ReadSummary(dir)
	require.NoError(t, err)
	assert.True(t, summary.Finished)
	assert.Contains(t, summary.Notes[0], spareCurveFile)
}

func TestAnInterruptionCutsLongScoringShort(t *testing.T) {
	cfg := tiny()
	cfg.Training.Hidden, cfg.Training.Steps = []int{512, 512}, 2 // scoring takes ten seconds or more
	run, err := Create(t.TempDir(), cfg)
	require.NoError(t, err)
	defer run.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	summary, err := run.Train(ctx, func(p train.Point) {
		if p.Updates == cfg.Training.Steps {
			interrupt()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, summary.Eval.Episodes)
	assert.False(t, Finished(run.Dir), "so that a resume scores it")
	_, err = agent.LoadPolicy(run.Dir)
	assert.NoError(t, err)
}
