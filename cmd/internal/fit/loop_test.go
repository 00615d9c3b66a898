//go:build peers

// This test needs headway and gcc on the path; .ci/checks/vehicle.sh runs it.

package fit_test

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
)

// From a log to C, as a user goes, and then back into the car that made the log.
func TestExportDrivesThePlant(t *testing.T) {
	for _, kind := range []struct {
		name   string
		plants uint64
		change func(*plant)
	}{
		{"plain", 20, func(*plant) {}},
		{"wrong gains, hills and a late sensor", 3, func(p *plant) { p.gain, p.brakeGain, p.grade, p.sensorDelay = 1.1, 0.88, 0.3, 0.15 }},
		{"a weak engine", 3, func(p *plant) { p.power = 25 }},
	} {
		var shares, gaps []float64
		for seed := range kind.plants {
			p := randomPlant(seed + 200)
			kind.change(p)
			c := exported(t, p.log(300, 50, []driver{stepping(), following}[seed%2]))
			y := tally{leastGap: math.Inf(1), reasons: map[safety.Reason]int{}}
			for _, speed := range []float64{10, 22, 33} {
				y.drive(t, p, c, speed, false)
				y.drive(t, p, c, speed, true)
			}
			assert.GreaterOrEqual(t, y.share(), 0.99, "%s, plant %d: %v", kind.name, seed, y.reasons)
			assert.GreaterOrEqual(t, y.leastGap, 2.0, "%s, plant %d", kind.name, seed)
			shares, gaps = append(shares, y.share()), append(gaps, y.leastGap)
		}
		t.Logf("%s: guaranteed in %.2f%% of the worst plant's steps; least gap %.2f m", kind.name, 100*slices.Min(shares), slices.Min(gaps))
	}
}

// A controller is a running testdata/bridge.c.
type controller struct {
	readings io.Writer
	answers  *bufio.Reader
}

func exported(t *testing.T, log string) controller {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "log.csv"), []byte(log), 0o666))
	bridge, err := filepath.Abs("testdata/bridge.c")
	require.NoError(t, err)
	for _, args := range [][]string{
		{"headway", "fit", "log.csv", "--out", "car.yaml"},
		{"headway", "export", "--config", "car.yaml", "--format", "c", "--out", "c"},
		{"gcc", "-std=c99", "-Ic", bridge, "c/headway_shield.c", "c/headway_policy.c", "-lm", "-o", "bridge"},
	} {
		step := exec.Command(args[0], args[1:]...)
		step.Dir = dir
		out, err := step.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	program := exec.Command(filepath.Join(dir, "bridge"))
	in, err := program.StdinPipe()
	require.NoError(t, err)
	out, err := program.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, program.Start())
	t.Cleanup(func() {
		assert.NoError(t, in.Close())
		assert.NoError(t, program.Wait())
	})
	return controller{in, bufio.NewReader(out)}
}

type tally struct {
	steps, guaranteed int
	reasons           map[safety.Reason]int
	leastGap          float64
}

func (y *tally) share() float64 { return float64(y.guaranteed) / float64(y.steps) }

// drive follows a lead that wanders, then holds a speed, and then stops at 10 m/s².
// The hostile controller asks for full throttle throughout.
func (y *tally) drive(t *testing.T, p *plant, c controller, speed float64, hostile bool) {
	const wanderUntil, stopAt, end = 600, 1100, 1300 // steps
	bit := map[bool]int{true: 1}
	lead := wanderer{random: p.random, slowest: -4, fastest: 32}
	p.start(speed, 10+3*speed)
	for step := range end {
		r := p.read()
		_, err := fmt.Fprintln(c.readings, bit[step == 0], bit[hostile], r.speed, r.accel, r.gap, r.leadSpeed)
		require.NoError(t, err)
		var send float64
		var guaranteed int
		var reason safety.Reason
		_, err = fmt.Fscanln(c.answers, &send, &guaranteed, &reason)
		require.NoError(t, err)
		y.steps, y.guaranteed = y.steps+1, y.guaranteed+guaranteed
		y.reasons[reason]++

		leadAccel := -10.0
		if step < wanderUntil {
			leadAccel = lead.accel(p.time(), p.leadV)
		} else if step < stopAt {
			leadAccel = min(max(speed-p.leadV, -2), 1.5)
		}
		p.hold(send, leadAccel, 0.1)
		y.leastGap = min(y.leastGap, p.leadX-p.x)
	}
}
