package serve

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
)

// An outcome is a line of the protocol, as a client reads it.
type outcome struct {
	Observation           []float32
	Reward                float64
	Terminated, Truncated bool
	Info                  struct {
		High float64 `json:"high_mps2"`
	}
}

func serve(t *testing.T, cfg agent.Config, input string) (answers []outcome, err error) {
	env, err := train.NewEnvironment(cfg)
	require.NoError(t, err)
	var output bytes.Buffer
	err = Lines(env, strings.NewReader(input), &output, 1)

	lines := json.NewDecoder(&output)
	var hello greeting
	require.NoError(t, lines.Decode(&hello))
	require.Equal(t, cfg.Features.Len(), hello.ObservationSize)
	for lines.More() {
		var answer outcome
		require.NoError(t, lines.Decode(&answer))
		answers = append(answers, answer)
	}
	return answers, err
}

func TestServeGivesTheTrainingEnvironment(t *testing.T) {
	cfg := agent.DefaultConfig()
	answers, err := serve(t, cfg, "{\"reset\":true,\"seed\":7}\r\n\n{\"action\":5}\n{\"action\":-1}\n{\"accel_mps2\":0.1}\n{\"reset\":true}\n{\"reset\":true,\"seed\":7}")
	require.NoError(t, err)
	require.Len(t, answers, 6)

	env, err := train.NewEnvironment(cfg)
	require.NoError(t, err)
	env.Reset(train.TrainingEpisode(7, 0))
	for i, request := range []float64{99, -99, 0.1} {
		assert.Equal(t, env.Choice().High, answers[i].Info.High)
		reward, _ := env.Step(request)
		assert.InDelta(t, reward, answers[i+1].Reward, 1e-12)
		assert.InDeltaSlice(t, env.Features(), answers[i+1].Observation, 1e-6)
	}
	assert.NotEqual(t, answers[0], answers[4])
	assert.Equal(t, answers[0], answers[5])
}

func TestServeEndsEpisodes(t *testing.T) {
	cfg, err := agent.Preset("paper")
	require.NoError(t, err)
	for _, cfg.Shielded = range []bool{true, false} {
		answers, err := serve(t, cfg, `{"reset":true}`+strings.Repeat("\n"+`{"action":1}`, 4000))
		require.ErrorContains(t, err, "no episode is running")
		last := answers[len(answers)-1]
		assert.Equal(t, cfg.Shielded, last.Truncated)
		assert.Equal(t, !cfg.Shielded, last.Terminated)
	}
}

func TestServeRefusesBadLines(t *testing.T) {
	for _, line := range []string{
		`{}`, `null`, `step`, `{"acton":1}`, `{"action":NaN}`, `{"action":[1]}`, `{"action":1} {"action":1}`, `{"action":1,"accel_mps2":1}`,
		`{"reset":true,"action":1}`, `{"reset":true,"seed":-1}`, `{"action":1,"seed":1}`, strings.Repeat(" ", 1<<17) + "1",
	} {
		_, err := serve(t, agent.DefaultConfig(), `{"reset":true}`+"\n"+line)
		assert.ErrorContains(t, err, "line 2 of the input", "%.50s", line)
	}
	env, err := train.NewEnvironment(agent.DefaultConfig())
	require.NoError(t, err)
	assert.ErrorContains(t, Lines(env, strings.NewReader(`{"action":0}`), io.Discard, 1), "no episode is running")
}
