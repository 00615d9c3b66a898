package agent

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/sim"
)

func TestAnyWeightsAskWithinTheInterval(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for episode, scale := range []float32{0, 1, 10, 1e3, 1e12, math.MaxFloat32} {
		p := &Policy{Config: DefaultConfig(), net: nn.New(rng, policy.NumFeatures, 16, 1)}
		for i := range p.net.Params() {
			p.net.Params()[i] *= scale
		}
		trace, err := sim.Run(sim.DefaultConfig(), sim.Everyday.Traffic(uint64(episode)), p.Controller(), 0)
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
		"p.json:1: not a valid policy: the file ends too soon": "",
		"the file ends too soon":                               text[:len(text)/2],
		"p.json:3: not a valid policy: invalid character":      replace(`"version": 1`, `"version": one`),
		`p.json:4: not a valid policy: unexpected string`:      replace(`"updates": `, `"updates": "", "updates": `),
		"p.json: not a policy":                                 `{"updates": 3}`,
		"has version 2, but this Headway reads version 1":      replace(`"version": 1`, `"version": 2`),
		"settings.vehicle.lag must be from":                    replace(`"lag": 0.5`, `"lag": -1`),
		`unknown field "lagg"`:                                 replace(`"lag":`, `"lagg":`),
		"answers its own example":                              replace(`"gap_m": 45`, `"gap_m": 25`),
		"the network maps 15 inputs to 1 outputs":              replace(`"guard": "polytope"`, `"guard": "caffnet"`),
	} {
		_, err := ReadPolicy("p.json", strings.NewReader(damaged))
		assert.ErrorContains(t, err, want)
	}
}

func TestDefaultPolicyIsThatOfTheDefaultSettings(t *testing.T) {
	policy, err := DefaultPolicy()
	require.NoError(t, err)
	assert.NoError(t, policy.Config.Matches(DefaultConfig()), "run go generate ./agent")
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
