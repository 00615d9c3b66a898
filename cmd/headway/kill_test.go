//go:build unix

package main

import (
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTrainingSurvivesKills(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains many times over")
	}
	t.Parallel()
	dir := t.TempDir()
	train := func(out string) *exec.Cmd {
		return exec.Command("headway", "train", "--resume", "--out", filepath.Join(dir, out), "--steps=4000", "--hidden=8", "--envs=2", "--threads=1")
	}
	require.NoError(t, train("calm").Run())

	// Each life is longer than the last, until one is long enough.
	rng, kills := rand.New(rand.NewPCG(1, 1)), 0
	for life := 2 * time.Millisecond; ; life += time.Duration(rng.Float64() * float64(life)) {
		cmd := train("rough")
		require.NoError(t, cmd.Start())
		timer := time.AfterFunc(life, func() { _ = cmd.Process.Kill() })
		err := cmd.Wait()
		if timer.Stop(); cmd.ProcessState.Exited() {
			require.NoError(t, err)
			break
		}
		kills++
	}
	assert.Greater(t, kills, 3)

	want, err := os.ReadFile(filepath.Join(dir, "calm", "policy.json"))
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join(dir, "rough", "policy.json"))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestNoControllerOutlivesHeadway(t *testing.T) {
	t.Parallel()
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: exitInterrupted, syscall.SIGTERM: exitInterrupted, syscall.SIGKILL: -1} {
		// The controller and its child hold this pipe open for as long as they live.
		fifo := filepath.Join(t.TempDir(), "alive")
		require.NoError(t, syscall.Mkfifo(fifo, 0o600))
		controller := shellquote.Join("sh", "-c", `trap '' INT TERM HUP; exec 3>"$0"; sleep 60 & sleep 60`, fifo)
		cmd := exec.Command("headway", "eval", "--episodes=1", "--patience=1h", "--controller=exec:"+controller)
		require.NoError(t, cmd.Start())
		alive, err := os.Open(fifo)
		require.NoError(t, err)

		start := time.Now()
		require.NoError(t, cmd.Process.Signal(signal))
		_, err = io.Copy(io.Discard, alive)
		require.NoError(t, err)
		alive.Close()
		assert.Less(t, time.Since(start), 50*time.Second, "they lived on after %v", signal)
		_ = cmd.Wait()
		assert.Equal(t, status, cmd.ProcessState.ExitCode(), signal)
	}
}
