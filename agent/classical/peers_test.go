//go:build peers

// These tests need outside programs; the scripts in .ci/checks install them.

package classical

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

func TestMPCAgreesWithOSQP(t *testing.T) {
	type problem struct {
		H, A         [][]float64
		F, Low, High []float64
		Give, Plan   []float64
	}
	var input bytes.Buffer
	eachPlan(t, func(c *mpc, _ *sim.Observation, plan []float64) {
		low := slices.Clone(c.low[:])
		for i := range low {
			low[i] = max(low[i], -1e30) // OSQP's infinity
		}
		require.NoError(t, json.NewEncoder(&input).Encode(problem{c.hessian, c.rows, c.gradient[:], low, c.high[:], mpcGives(), plan}))
	})
	python := exec.Command("python", "testdata/osqp_check.py")
	python.Stdin = &input
	out, err := python.CombinedOutput()
	t.Logf("%s", out)
	require.NoError(t, err)
}

// A sumoStep is one instant of SUMO's floating car data.
type sumoStep struct {
	Cars []sumoCar `xml:"vehicle"` // by ID: the ego, then the lead
}

type sumoCar struct {
	Position float64 `xml:"pos,attr"`
	Speed    float64 `xml:"speed,attr"`
}

const (
	sumoCarLength = 5  // m
	sumoMargin    = 5  // m that SUMO 1.15 keeps at rest, with a minGap of 0
	sumoSetSpeed  = 33 // m/s
)

func (s sumoStep) gap() float64 { return s.Cars[1].Position - s.Cars[0].Position - sumoCarLength }

// sumoLeader replays the lead of a SUMO run.
type sumoLeader []sumoStep

func (l sumoLeader) Start(*sim.Config) vehicle.State { return vehicle.State{Speed: l[0].Cars[0].Speed} }

func (l sumoLeader) Scene(time float64, ego sim.Ego) sim.Scene {
	i := int(math.Round(10 * time))
	lead := sim.Lead{Gap: l[i].gap() + l[i].Cars[0].Position - l[0].Cars[0].Position - ego.Position, Speed: l[i].Cars[1].Speed}
	return sim.Scene{HasLead: true, Lead: lead, SetSpeed: sumoSetSpeed, TimeGap: 1, Last: i == len(l)-1}
}

func TestSumoACCAgreesWithSUMO(t *testing.T) {
	net, output := filepath.Join(t.TempDir(), "net.xml"), filepath.Join(t.TempDir(), "fcd.xml")
	for _, command := range [][]string{
		{"netgenerate", "--grid", "--grid.x-number=2", "--grid.y-number=1", "--grid.length=9000", "--default.speed=33", "-o", net},
		{"sumo", "-n", net, "-r", "testdata/sumo.rou.xml", "--step-length=0.1", "--step-method.ballistic", "--end=240",
			"--xml-validation=never", "--xml-validation.net=never", "--xml-validation.routes=never",
			"--precision=6", "--fcd-output", output},
	} {
		out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	data, err := os.ReadFile(output)
	require.NoError(t, err)
	var run struct {
		Steps sumoLeader `xml:"timestep"`
	}
	require.NoError(t, xml.Unmarshal(data, &run))
	require.Len(t, run.Steps, 2400)

	avoids := func(s sumoStep) bool { return s.gap() < sumoMargin-0.5+s.Cars[0].Speed }
	require.True(t, slices.ContainsFunc(run.Steps, avoids), "the run must go through cruising, closing and avoiding")

	// SUMO's car has no lag and no limit on jerk, and the shield is not its.
	cfg := sim.DefaultConfig()
	cfg.Shielded, cfg.Vehicle.Lag, cfg.Spacing.Standstill = false, 0.01, sumoMargin
	cfg.Shield.Jerk, cfg.Shield.Accel, cfg.Shield.CruiseGain = safety.Limit{Slow: 100, Fast: 100}, safety.Limit{Slow: 4, Fast: 4}, 2
	stray := func(name string) (gap, speed float64) {
		trace, err := sim.Run(cfg, run.Steps, builtInController(t, name, cfg), 0)
		require.NoError(t, err)
		for i, row := range trace {
			gap = max(gap, math.Abs(row.Lead.Gap-run.Steps[i].gap()))
			speed = max(speed, math.Abs(row.Ego.Speed-run.Steps[i].Cars[0].Speed))
		}
		t.Logf("%s strays from SUMO by at most %.3f m and %.3f m/s", name, gap, speed)
		return gap, speed
	}
	gap, speed := stray("sumo-acc")
	assert.Less(t, gap, 0.25)
	assert.Less(t, speed, 0.1)
	gap, _ = stray("linear")
	assert.Greater(t, gap, 5.0, "another law must not pass for it")
}
