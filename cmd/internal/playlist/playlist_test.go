package playlist

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
)

func parse(t *testing.T, args string) (f Flags) {
	t.Helper()
	_, err := kong.Must(&f).Parse(strings.Fields(args))
	require.NoError(t, err)
	return f
}

func titles(t *testing.T, args string) (all []string) {
	t.Helper()
	list, _, err := parse(t, args).Open()
	require.NoError(t, err)
	for i := range list.Len {
		s, err := list.Scene(i)
		require.NoError(t, err)
		all = append(all, s.Title)
	}
	return all
}

func TestTourPlaysWithoutArguments(t *testing.T) {
	assert.Len(t, titles(t, ""), len(tourScenarios))
}

func TestEachKindOfInputOpens(t *testing.T) {
	t.Chdir(t.TempDir())
	trace := sim.Trace{{}, {Time: 0.1}}
	a, b := filepath.Join("traces", "a.csv"), filepath.Join("traces", "b.CSV")
	require.NoError(t, tracefile.Save(a, trace))
	require.NoError(t, tracefile.Save(b, trace))
	require.NoError(t, os.WriteFile(filepath.Join("traces", "._a.csv"), []byte{0, 5, 22, 7}, 0o666))
	require.NoError(t, os.WriteFile("s.yaml", []byte("name: mine\nduration: 1\nego: {speed: 5}\nlead: {gap: 9, speed: 5}\n"), 0o666))
	require.NoError(t, os.WriteFile("leader.csv", []byte("time_s,lead_speed_mps\n0,5\n1,6\n2,6\n"), 0o666))

	assert.Equal(t, []string{a, b, "mine"}, titles(t, "s.yaml traces"))
	assert.Equal(t, []string{a + ", " + b}, titles(t, "traces --side-by-side"))
	assert.Equal(t, []string{"mine: 4 × idm"}, titles(t, "s.yaml --controller idm --cars 4"))
	assert.Len(t, titles(t, "leader.csv"), 1)

	for want, args := range map[string]string{
		"takes from 2 to 6 traces, not 1": a + " --side-by-side",
		"a trace has been driven already": a + " --cars 3",
		"8 lanes do not fit":              "--on-and-off" + strings.Repeat(" --controller idm", 4),
		"--cars takes one controller":     "--cars 2 --on-and-off",
	} {
		_, _, err := parse(t, args).Open()
		assert.ErrorContains(t, err, want)
	}
}

func TestOnAndOffDiffersOnlyInTheShield(t *testing.T) {
	drivers, err := parse(t, "--controller full-throttle --on-and-off").drivers(nil)
	require.NoError(t, err)
	tour, err := Flags{}.tour()
	require.NoError(t, err)
	c, err := tour.Case(0)
	require.NoError(t, err)
	for i, crashes := range []bool{false, true} {
		outcome, trace, err := drivers[i].runner.Drive(c)
		require.NoError(t, err)
		assert.Equal(t, crashes, outcome.Collision)
		assert.Equal(t, crashes, !trace.Shielded())
	}
}

func TestRunShowsItsStagesAndNoneCollides(t *testing.T) {
	cfg := agent.DefaultConfig()
	cfg.Training.Steps, cfg.Training.Hidden, cfg.ValidationEpisodes = 1000, []int{8}, 2
	cfg.Refine.Enabled = false
	run, err := rundir.Create(t.TempDir(), cfg)
	require.NoError(t, err)
	defer run.Close()
	summary, err := run.Train(t.Context(), func(train.Point) {})
	require.NoError(t, err)

	drivers, err := parse(t, "").drivers(sortInputs([]string{run.Dir}).runs)
	require.NoError(t, err)
	require.Len(t, drivers, summary.BestUpdates/500+1)
	assert.Equal(t, "untrained", drivers[len(drivers)-1].name)
	tour, err := Flags{}.tour()
	require.NoError(t, err)
	for _, d := range drivers {
		report, err := d.runner.Test(t.Context(), tour)
		require.NoError(t, err)
		for _, o := range report.Cases {
			assert.False(t, o.Collision, "%s in %s", d.name, o.Name)
		}
	}
}
