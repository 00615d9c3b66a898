package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/cmd/internal/export"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
)

func TestExportedFMUDrivesAsItsPolicy(t *testing.T) {
	if testing.Short() || export.Compiler() == nil {
		t.Skip("it compiles C")
	}
	t.Parallel()
	dir := t.TempDir()
	do := func(name string, args ...string) string {
		cmd := exec.Command(name, args...)
		cmd.Env = append(os.Environ(), "PATH="+dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	do("go", "build", "-o", dir, "../headway-fmu")
	scenario, fmu := filepath.Join(dir, "busy.yaml"), filepath.Join(dir, "acc.fmu")
	require.NoError(t, os.WriteFile(scenario, []byte(`
duration: 60
ego: {speed: 28, length: 5.5}
lead: {gap: 46, speed: 28}
cars:
  - {name: van, gap: 25, lateral: 3.5, speed: 26, length: 6, width: 2}
  - {name: far, gap: 95, speed: 28}
events:
  - {at: 1, car: van, move_to: {lateral: 0, speed: 0.8}}
  - {at: 12, ghost: {gap: 20, speed: 8, for: 0.3}}
  - {at: 16, lose: 1}
  - {at: 22, pedal: {accel: 1, for: 2}}
  - {at: 28, car: van, accel: -4, until_speed: 0}
  - {at: 45, cut_out: {}}
`), 0o600))

	for _, preset := range []string{"default", "realistic"} {
		do("headway", "export", "default", "--preset", preset, "--format", "fmu", "--out", fmu)
		var traces []sim.Trace
		for _, controller := range []string{"default", fmu} {
			file := filepath.Join(dir, "trace.csv")
			assert.NotContains(t, do("headway", "run", scenario, "--preset", preset, "--controller", controller, "--trace", file), "another car")
			trace, err := tracefile.Read(file, strings.NewReader(readPage(t, file)))
			require.NoError(t, err)
			traces = append(traces, trace)
		}
		require.Len(t, traces[1], 601)
		for i, row := range traces[0] {
			if !assert.InDelta(t, row.Request, traces[1][i].Request, 0.001, "%s at %g s", preset, row.Time) {
				break
			}
		}
	}
	assert.Regexp(t, `acc.fmu: its shield was exported for another car.* flaws.dead_time is 0.\d+ in it, and 0 here`,
		do("headway", "run", "hard-braking", "--controller", fmu))

	// A case's own settings count too, whether or not it is the first.
	require.NoError(t, os.WriteFile(scenario, []byte(
		"{matrix: {time: [0, 0.3, 0.4]}, settings: {flaws: {ghost_time: $time}}, duration: 1, ego: {speed: 20}}"), 0o600))
	do("headway", "export", "default", "--format", "fmu", "--out", fmu)
	for _, command := range [][]string{{"test", scenario}, {"run", scenario, "--case", "2"}} {
		output := do("headway", append(command, "--controller", fmu)...)
		assert.Regexp(t, `flaws.ghost_time is 0 in it, and 0.\d in a case`, output)
		assert.Equal(t, 1, strings.Count(output, "another car"))
	}
}
