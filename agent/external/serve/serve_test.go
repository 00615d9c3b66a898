package serve

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/sim"
)

func environment(t *testing.T, preset string) *train.Environment {
	cfg, err := Task(preset)
	require.NoError(t, err)
	env, err := train.NewEnvironment(cfg)
	require.NoError(t, err)
	return env
}

// play returns the lines that answer a reset with the seed and then the actions.
func play(t *testing.T, env *train.Environment, seed uint64, actions []float64) []string {
	input := fmt.Sprintf(`{"reset":true,"seed":%d}`, seed)
	for _, action := range actions {
		input += fmt.Sprintf("\n{\"action\":%v}", action)
	}
	var output strings.Builder
	require.NoError(t, Lines(env, strings.NewReader(input), &output, 1))
	return strings.Split(strings.TrimSpace(output.String()), "\n")[1:]
}

func wave(n int) (actions []float64) {
	for i := range n {
		actions = append(actions, 1.1*math.Sin(float64(i)/20))
	}
	return actions
}

func TestAgentDrivesAsItLearned(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the agent is a shell script")
	}
	t.Chdir(t.TempDir())
	actions := wave(200)
	require.NoError(t, os.WriteFile("actions", []byte(strings.Join(strings.Fields(strings.Trim(fmt.Sprint(actions), "[]")), "\n")+"\n"), 0o600))
	kind, err := agent.Lookup(`agent:sh -c 'while read -r line; do echo "$line" >&4; read -r a <&3; echo "{\"action\":$a}"; done 3<actions 4>seen'`)
	require.NoError(t, err)

	overridden := 0
	for _, preset := range []string{"default", "paper", "realistic"} {
		for seed := range uint64(4) {
			cfg, err := Task(preset)
			require.NoError(t, err)
			cfg.Shield.SensorRange = 40 + 40*float64(seed) // so that the road is sometimes empty
			sets := policy.FeatureSets()
			cfg.Features, cfg.RawSensors = sets[int(seed)%len(sets)], seed == 2
			env, err := train.NewEnvironment(cfg)
			require.NoError(t, err)
			want := play(t, env, seed, actions)

			c, err := kind.New(agent.Options{Config: cfg.Config, Features: cfg.Features})
			require.NoError(t, err)
			episode, err := sim.NewEpisode(cfg.Config)
			require.NoError(t, err)
			episodeSeed := train.TrainingEpisode(seed, 0)
			episode.Reset(cfg.Traffic.Traffic(episodeSeed), episodeSeed)
			c.Reset()
			for range actions {
				request, err := c.Accel(*episode.Observation())
				require.NoError(t, err)
				episode.Step(request)
			}
			require.NoError(t, sim.Release(c))

			seen, err := os.ReadFile("seen")
			require.NoError(t, err)
			lines := strings.Split(strings.TrimSpace(string(seen)), "\n")
			require.Len(t, lines, len(actions))
			for i, line := range lines {
				require.Equal(t, reward.ReplaceAllString(want[i], `"reward":0`), line, "%s, seed %d, step %d", preset, seed, i)
				overridden += strings.Count(line, `"gap_m":null`)
			}
		}
	}
	assert.Positive(t, overridden, "some steps are cruising")
}

var reward = regexp.MustCompile(`"reward":[^,]*`)

// A frameOrder is an order as a client writes it.
type frameOrder struct{ Kind, Argument uint64 }

func act(action float64) frameOrder { return frameOrder{orderAct, math.Float64bits(action)} }

func frames(t *testing.T, n int, orders ...frameOrder) (*bytes.Buffer, error) {
	var input, output bytes.Buffer
	require.NoError(t, binary.Write(&input, binary.LittleEndian, orders))
	return &output, Frames(environment(t, "realistic"), n, &input, &output)
}

func TestFramesSayWhatLinesSay(t *testing.T) {
	actions := wave(50)
	orders := []frameOrder{{orderReset, 7}, {orderReset, 8}}
	for _, action := range actions {
		orders = append(orders, frameOrder{Kind: orderWait}, act(action))
	}
	output, err := frames(t, 2, orders...)
	require.NoError(t, err)
	first, err := output.ReadBytes('\n')
	require.NoError(t, err)
	var hello greeting
	require.NoError(t, json.Unmarshal(first, &hello))

	waiting := play(t, environment(t, "realistic"), 7, nil)[0]
	for _, acting := range play(t, environment(t, "realistic"), 8, actions) {
		for _, line := range []string{waiting, acting} {
			var want struct {
				Observation []float32
				Reward      float64
				Info        map[string]json.RawMessage
			}
			require.NoError(t, json.Unmarshal([]byte(line), &want))
			numbers, observation := make([]float64, 3+len(hello.Info)), make([]float32, hello.ObservationSize)
			require.NoError(t, binary.Read(output, binary.LittleEndian, numbers))
			require.NoError(t, binary.Read(output, binary.LittleEndian, observation))
			assert.Equal(t, want.Observation, observation)
			assert.Equal(t, []float64{want.Reward, 0, 0}, numbers[:3])
			for i, key := range hello.Info {
				asNumber := strings.NewReplacer("null", "NaN", "true", "1", "false", "0").Replace(string(want.Info[key]))
				assert.Equal(t, asNumber, strconv.FormatFloat(numbers[3+i], 'f', -1, 64), key)
			}
		}
	}
	assert.Zero(t, output.Len())
}

func TestFramesRefuseBadOrders(t *testing.T) {
	start := frameOrder{Kind: orderReset}
	for want, orders := range map[string][]frameOrder{
		"frame 1 of the input, environment 1: no episode is running": {start, act(0)},
		"frame 2 of the input, environment 0: the action is NaN":     {start, start, act(math.NaN()), act(0)},
		"order 3 is none of":                   {start, {Kind: 3}},
		"frame 2 of the input: unexpected EOF": {start, start, start},
	} {
		_, err := frames(t, 2, orders...)
		assert.ErrorContains(t, err, want)
	}
}

// The values are those of the first release, on which users' agents have learned.
func TestTaskKeepsItsReward(t *testing.T) {
	var from, to sim.Row
	from.Ego.Speed, from.Ego.Accel = 25, 1.2
	to.Time, to.Ego.Speed, to.Ego.Accel, to.SetSpeed, to.GapToKeep = 0.1, 25, 1.5, 40, 41.5
	to.HasLead, to.Lead.Speed, to.Lead.Accel = true, 20, -1
	for preset, want := range map[string]map[float64]float64{
		"default": {0: -10.2704781318, 25: -0.1461170580, 120: -0.1862078313},
		"paper":   {0: -11.5727340151, 25: -0.3842596357, 120: -0.2216250000},
	} {
		cfg, err := Task(preset)
		require.NoError(t, err)
		for gap, reward := range want {
			to.Lead.Gap = gap
			assert.InDelta(t, reward, cfg.Reward.Of(&from, &to, 0), 1e-9, "%s at %g m", preset, gap)
		}
		assert.Equal(t, 15, cfg.Features.Len())
	}
}
