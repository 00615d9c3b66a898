//go:build unix

package external

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

const answer = `echo '{"accel_mps2":-0.25}'`

// shellController runs a script that has first left a child running. When the test
// ends, neither may be alive: both hold a pipe open, which must then come to its end.
func shellController(t *testing.T, script string, o Options) *program {
	return shellControllerAfter(t, ":", script, o)
}

// shellControllerAfter returns only once a first command has run, however slow the machine.
func shellControllerAfter(t *testing.T, first, script string, o Options) *program {
	fifo := filepath.Join(t.TempDir(), "alive")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))
	create, err := Program("exec:" + shellquote.Join("sh", "-c", first+`; exec 3>"$0"; sleep 60 >/dev/null </dev/null & `+script, fifo))
	require.NoError(t, err)
	c, err := create(o)
	require.NoError(t, err)
	alive, err := os.Open(fifo)
	require.NoError(t, err)
	t.Cleanup(func() {
		defer alive.Close()
		ended := make(chan struct{})
		go func() { _, _ = io.Copy(io.Discard, alive); close(ended) }()
		select {
		case <-ended:
		case <-time.After(20 * time.Second):
			t.Error("a process was left behind")
		}
	})
	return c.(*program)
}

func TestProgramGetsEachStep(t *testing.T) {
	t.Parallel()
	var stderr bytes.Buffer
	c := shellController(t, `while read -r line; do echo "$line" >&2; `+answer+`; done; echo bye`, Options{Stderr: &stderr})
	following := sim.Observation{Observation: safety.Observation{
		State:   safety.State{Speed: 25, SetSpeed: 30, HasLead: true, Gap: 41.5, LeadSpeed: 24, LeadAccel: -1},
		TimeGap: 1.5, GapToKeep: 41.5, Interval: safety.Interval{Low: -1.38, High: 1.25},
	}, Objects: []safety.Track{{ID: 7, Gap: 12, Lateral: 3.5, Speed: 26, LateralSpeed: -0.5, Accel: 1, Length: 6, Width: 2}}}
	c.Reset()
	for _, obs := range []sim.Observation{following, {Time: 0.1}} {
		request, err := c.Accel(obs)
		require.NoError(t, err)
		assert.Equal(t, -0.25, request)
	}
	require.NoError(t, c.Close())

	first, second, _ := strings.Cut(stderr.String(), "\n")
	assert.JSONEq(t, `{"time_s":0,"reset":true,"ego_speed_mps":25,"ego_accel_mps2":0,"gap_m":41.5,"lead_speed_mps":24,
		"lead_accel_mps2":-1,"set_speed_mps":30,"time_gap_s":1.5,"low_mps2":-1.38,"high_mps2":1.25,"gap_to_keep_m":41.5,"new_lead":false,"blind":false,
		"objects":[{"id":7,"gap_m":12,"lateral_m":3.5,"speed_mps":26,"lateral_speed_mps":-0.5,"accel_mps2":1,"length_m":6,"width_m":2}]}`, first)
	assert.Contains(t, second, `"reset":false`)
	assert.Contains(t, second, `"objects":[]`)
	assert.Contains(t, second, `"gap_m":null,"lead_speed_mps":null,"lead_accel_mps2":null`)
}

func TestProgramFaultsAreExplained(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		`exit 3`:                                   "ended without an answer (exit status 3)",
		`read -r _; kill -9 $$`:                    "signal: killed",
		`sleep 60`:                                 "gave no answer within",
		`printf '{"accel_mps2":1}'; sleep 60`:      "end each answer with a newline",
		`read -r _; echo hello; sleep 60`:          "answered `hello`",
		`read -r _; echo; sleep 60`:                "answered ``",
		`read -r _; echo 1.5`:                      "answered `1.5`",
		`read -r _; echo '{"action":1}'`:           `name it with "agent:"`,
		`read -r _; echo '{"accel":1}'`:            "finite number",
		`read -r _; echo '{"accel_mps2":NaN}'`:     "finite number",
		`read -r _; echo '{"accel_mps2":1e999}'`:   "finite number",
		`read -r _; echo '{"accel_mps2":"1"}'`:     "finite number",
		`read -r _; echo '{"accel_mps2":null}'`:    "finite number",
		`cat /dev/zero`:                            "a line of over",
		`read -r _; printf '{"accel_mps2":1}\n\n'`: "more than one line",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			o := Options{}
			if strings.HasSuffix(script, "sleep 60") && !strings.HasPrefix(script, "read") {
				o.Patience = 500 * time.Millisecond
			}
			c := shellControllerAfter(t, `echo "its own words" >&2`, script, o)
			_, err := c.Accel(sim.Observation{})
			require.ErrorContains(t, err, want)
			assert.True(t, strings.HasSuffix(err.Error(), "\n  its own words"), err)
			assert.NoError(t, c.Close(), "the fault is reported once")
		})
	}
}

func TestProgramWithAnswersLeftOverFails(t *testing.T) {
	t.Parallel()
	c := shellController(t, `while read -r _; do `+answer+`; done; `+answer, Options{})
	_, err := c.Accel(sim.Observation{})
	require.NoError(t, err)
	assert.ErrorIs(t, c.Close(), errSurplus)
}

func TestProgramThatLingersIsKilled(t *testing.T) {
	t.Parallel()
	assert.NoError(t, shellController(t, `trap '' TERM INT HUP; sleep 60`, Options{}).Close())
}

func TestProgramEndsWithItsContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	c := shellController(t, `sleep 60`, Options{Context: ctx, Patience: time.Hour})
	time.AfterFunc(20*time.Millisecond, cancel)
	_, err := c.Accel(sim.Observation{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestBadCommandsAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"exec:":            "needs a command",
		"exec:sh 'open":    "Unterminated",
		"exec:no-such-one": `cannot run "no-such-one"`,
	} {
		_, err := Program(name)
		assert.ErrorContains(t, err, want)
	}
}
