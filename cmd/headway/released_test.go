package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
)

const releasedDir = "../../testdata/released"

// forReleasedPolicies runs a test for each policy of the first release.
func forReleasedPolicies(t *testing.T, test func(t *testing.T, name string, setup cli.Setup)) {
	for _, name := range []string{"polytope", "caffnet", "clip", "none", "paper", "realistic", "embedded"} {
		t.Run(name, func(t *testing.T) {
			setup, err := cli.EpisodeFlags{Seed: 1}.SetupFor(filepath.Join(releasedDir, "policies", name+".json"))
			require.NoError(t, err)
			test(t, name, setup)
		})
	}
}

func TestReleasedPoliciesAskForTheSame(t *testing.T) {
	f, err := os.Open(filepath.Join(releasedDir, "requests.csv"))
	require.NoError(t, err)
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(rows), 600)

	forReleasedPolicies(t, func(t *testing.T, name string, setup cli.Setup) {
		controller, err := setup.Controller()
		require.NoError(t, err)
		controller.Reset()
		for _, row := range rows[1:] {
			cell := map[string]float64{}
			for i, column := range rows[0] {
				cell[column], err = strconv.ParseFloat(row[i], 64)
				require.NoError(t, err)
			}
			var obs sim.Observation
			obs.Time, obs.TimeGap, obs.GapToKeep = cell["time_s"], cell["time_gap_s"], cell["gap_to_keep_m"]
			obs.Speed, obs.Accel, obs.SetSpeed = cell["ego_speed_mps"], cell["ego_accel_mps2"], cell["set_speed_mps"]
			obs.HasLead, obs.NewLead = cell["has_lead"] == 1, cell["new_lead"] == 1
			obs.Gap, obs.LeadSpeed, obs.LeadAccel = cell["gap_m"], cell["lead_speed_mps"], cell["lead_accel_mps2"]
			obs.Interval = safety.Interval{Low: cell["low_mps2"], High: cell["high_mps2"]}
			obs.Comfort = safety.Interval{Low: cell["comfort_low_mps2"], High: cell["comfort_high_mps2"]}

			request, err := controller.Accel(obs)
			require.NoError(t, err)
			require.InDelta(t, cell[name], request, 1e-3, "at %g s", obs.Time)
		}
	})
}

func TestReleasedPoliciesDriveAsTheyDid(t *testing.T) {
	gentle, err := cli.CaseFlags{}.Pick(filepath.Join(releasedDir, "gentle.yaml"))
	require.NoError(t, err)

	forReleasedPolicies(t, func(t *testing.T, name string, setup cli.Setup) {
		f, err := os.Open(filepath.Join(releasedDir, "drives", name+".csv"))
		require.NoError(t, err)
		defer f.Close()
		then, err := tracefile.Read(f.Name(), f)
		require.NoError(t, err)
		runner := setup.Runner()
		_, now, err := runner.Drive(gentle)
		require.NoError(t, err)
		require.Len(t, now, len(then))

		gapTolerance, speedTolerance := 0.1, 0.02 // m, m/s
		if name == "realistic" {
			// Noise and hills are drawn anew, and that drive rode a cap that lay 2 m further back.
			gapTolerance, speedTolerance = 3, 0.6
		}
		for i := range then {
			if !assert.InDelta(t, then[i].Lead.Gap, now[i].Lead.Gap, gapTolerance, "gap at %g s", now[i].Time) ||
				!assert.InDelta(t, then[i].Ego.Speed, now[i].Ego.Speed, speedTolerance, "speed at %g s", now[i].Time) {
				break
			}
		}
	})
}
