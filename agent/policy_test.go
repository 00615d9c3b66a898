package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

func TestAnyWeightsAskWithinTheInterval(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for episode, scale := range []float32{0, 1, 10, 1e3, 1e12, math.MaxFloat32} {
		cfg := DefaultConfig()
		net := nn.New(rng, cfg.Features.Len(), 16, 1)
		for i := range net.Params() {
			net.Params()[i] *= scale
		}
		trace, err := sim.Run(sim.DefaultConfig(), sim.Everyday.Traffic(uint64(episode)), NewPolicy(cfg, 0, net).Controller(), 0)
		require.NoError(t, err)
		for _, row := range trace {
			require.True(t, row.Low <= row.Request && row.Request <= row.High, "scale %g: %+v", scale, row)
		}
	}
}

func writtenDefault(t *testing.T) string {
	policy, err := DefaultPolicy()
	require.NoError(t, err)
	var text bytes.Buffer
	require.NoError(t, policy.Write(&text))
	return text.String()
}

func TestPolicyFileRoundTrips(t *testing.T) {
	text := writtenDefault(t)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		policy, err := ReadPolicy("p.json", strings.NewReader(saved))
		require.NoError(t, err)
		var again bytes.Buffer
		require.NoError(t, policy.Write(&again))
		assert.Equal(t, text, again.String())
	}
}

func TestDamagedPolicyFilesAreRefused(t *testing.T) {
	text := writtenDefault(t)
	replace := func(old, with string) string {
		require.Contains(t, text, old)
		return strings.Replace(text, old, with, 1)
	}
	for want, damaged := range map[string]string{
		"p.json:1: not a valid policy: the file ends too soon":  "",
		"the file ends too soon":                                text[:len(text)/2],
		"p.json:3: not a valid policy: invalid character":       replace(`"version": 2`, `"version": one`),
		`p.json:4: not a valid policy: unexpected string`:       replace(`"updates": `, `"updates": "", "updates": `),
		"p.json: not a policy":                                  `{"updates": 3}`,
		"has version 3, but this Headway reads versions 1 to 2": replace(`"version": 2`, `"version": 3`),
		"settings.vehicle.lag must be from":                     replace(`"lag": 0.5`, `"lag": -1`),
		"hold.braking must be from":                             replace(`"braking": 1.5`, `"braking": 0`),
		"settings.features must be one of":                      replace(`"features": "`, `"features": "no-`),
		"answers its own example":                               replace(`"gap_m": 45`, `"gap_m": 25`),
		"inputs to 1 outputs":                                   replace(`"guard": "polytope"`, `"guard": "caffnet"`),
	} {
		_, err := ReadPolicy("p.json", strings.NewReader(damaged))
		assert.ErrorContains(t, err, want)
	}
}

func TestDefaultPolicyIsThatOfTheDefaultSettings(t *testing.T) {
	policy, err := DefaultPolicy()
	require.NoError(t, err)
	assert.NoError(t, policy.Config.Matches(DefaultConfig()), "run go generate ./agent/policy")
}

func TestAControlStepAllocatesNothing(t *testing.T) {
	step := controlStep(t)
	assert.Zero(t, testing.AllocsPerRun(1000, step))
}

// BenchmarkControlStep times the policy, the shield, the car and the traffic.
func BenchmarkControlStep(b *testing.B) {
	step := controlStep(b)
	for b.Loop() {
		step()
	}
}

func controlStep(t require.TestingT) func() {
	policy, err := DefaultPolicy()
	require.NoError(t, err)
	episode, err := sim.NewEpisode(sim.DefaultConfig())
	require.NoError(t, err)
	controller, traffic := policy.Controller(), sim.Paper.Traffic(1)
	episode.Reset(traffic, 1)
	return func() {
		request, _ := controller.Accel(*episode.Observation())
		if episode.Step(request).Last {
			episode.Reset(traffic, 1)
		}
	}
}

func TestAVersion1PolicyNeedsNoKeyThatHadItsDefault(t *testing.T) {
	text, err := os.ReadFile("../testdata/released/policies/embedded.json")
	require.NoError(t, err)
	whole, err := ReadPolicy("whole", bytes.NewReader(text))
	require.NoError(t, err)

	var file map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(text, &file))
	file["settings"] = json.RawMessage(`{"retired": 1, "training": {"also_retired": [2]}, "shield": {"min_gap": 2}}`)
	text, err = json.Marshal(file)
	require.NoError(t, err)
	sparse, err := ReadPolicy("sparse", bytes.NewReader(text))
	require.NoError(t, err)
	assert.Equal(t, whole.Config, sparse.Config)
	assert.Equal(t, whole.NewFollower().Actor, sparse.NewFollower().Actor)
}

func TestAPolicyKeepsTheHoldThatItWasTrainedWith(t *testing.T) {
	p, err := ReadPolicy("p.json", strings.NewReader(strings.Replace(writtenDefault(t), `"cruise_rise": `, `"cruise_rise": 0.125, "was": `, 1)))
	require.NoError(t, err)
	var emptyRoad sim.Observation
	emptyRoad.Interval = safety.Interval{Low: -2, High: 2}
	_, err = p.Controller().Accel(emptyRoad)
	require.ErrorContains(t, err, "lacks GapToKeep")

	emptyRoad.GapToKeep = 4
	request, err := p.Controller().Accel(emptyRoad)
	require.NoError(t, err)
	assert.Equal(t, 0.125, request)
}

func TestABatchDrivesEachEpisodeAsThePolicyDoesAlone(t *testing.T) {
	p, err := DefaultPolicy()
	require.NoError(t, err)
	batch := p.Batch(29, 3)
	batch.Threads = 1
	together, err := batch.Run(t.Context())
	require.NoError(t, err)
	batch.Controller = func() (sim.Controller, error) { return struct{ sim.Controller }{p.Controller()}, nil } // no Cloner
	alone, err := batch.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprint(alone), fmt.Sprint(together))
}

func TestMatchesNamesTheWholeKey(t *testing.T) {
	for want, change := range map[string]func(*Config){
		`"shield.jerk.fast: 2.5", not "shield.jerk.fast: 2"`:      func(c *Config) { c.Shield.Jerk.Fast = 2 },
		`"training.hidden: [32, 32]", not "training.hidden: [8]"`: func(c *Config) { c.Training.Hidden = []int{8} },
		`"from: ''", not "from: runs/1"`:                          func(c *Config) { c.From = "runs/1" },
	} {
		other := DefaultConfig()
		change(&other)
		assert.EqualError(t, DefaultConfig().Matches(other), "was made with "+want)
	}
}
