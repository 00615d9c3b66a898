package policy_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

func newController(t testing.TB, car safety.Config) *policy.Controller {
	learned, err := policy.Default()
	require.NoError(t, err)
	acc, err := learned.NewController(car)
	require.NoError(t, err)
	return acc
}

func following() safety.Reading {
	return safety.Reading{State: safety.State{Speed: 25, SetSpeed: 30, HasLead: true, Gap: 42, LeadSpeed: 25}, TimeGap: 1.5}
}

func TestAControllerDrivesAsTheSimulatorDoes(t *testing.T) {
	learned, err := agent.DefaultPolicy()
	require.NoError(t, err)
	for _, cfg := range []sim.Config{sim.DefaultConfig(), sim.RealisticConfig()} {
		acc := newController(t, cfg.Safety())
		episode, err := sim.NewEpisode(cfg)
		require.NoError(t, err)
		for seed := range uint64(4) {
			simulated := learned.Controller()
			acc.Reset()
			episode.Reset(sim.Everyday.Traffic(seed), seed)
			for last := false; !last; {
				command, err := acc.Step(episode.Reading())
				require.NoError(t, err)
				request, _ := simulated.Accel(*episode.Observation())
				row := episode.Step(request)
				require.Equal(t, row.Command, command.Accel)
				last = row.Last
			}
		}
	}
}

func TestAHalfFilledReadingIsAnErrorAndBrakes(t *testing.T) {
	car := safety.DefaultConfig()
	for want, forget := range map[string]func(*safety.Reading){
		"TimeGap":  func(r *safety.Reading) { r.TimeGap = 0 },
		"SetSpeed": func(r *safety.Reading) { r.SetSpeed = 0 },
		"HasLead":  func(r *safety.Reading) { r.HasLead = false },
		"no Gap":   func(r *safety.Reading) { r.Gap = 0 },
		"HasPedal": func(r *safety.Reading) { r.Pedal = 1 },
	} {
		r := following()
		forget(&r)
		command, err := newController(t, car).Step(&r)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, car.Vehicle.MinAccel, command.Send, want)
		assert.False(t, command.Guaranteed, want)
	}
	learned, err := policy.Default()
	require.NoError(t, err)
	_, err = learned.NewController(safety.Config{Vehicle: car.Vehicle})
	assert.ErrorContains(t, err, "shield.")
}

func TestAStepAllocatesNothing(t *testing.T) {
	acc, r := newController(t, safety.DefaultConfig()), following()
	assert.Zero(t, testing.AllocsPerRun(100, func() { _, _ = acc.Step(&r) }))
}

func TestItNeedsOnlyTheStandardLibrary(t *testing.T) {
	for _, target := range []string{"GOOS=linux GOARCH=amd64", "GOOS=darwin GOARCH=arm64", "GOOS=js GOARCH=wasm"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".")
		list.Env = append(os.Environ(), strings.Fields(target)...)
		out, err := list.CombinedOutput()
		require.NoError(t, err, "%s", out)
		for path := range strings.FieldsSeq(string(out)) {
			assert.Regexp(t, `/headway/(agent/policy|(safety|nn)(/internal/\w+)?|vehicle|internal/(check|fanout|finite))$`, path)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	acc, r := newController(b, safety.DefaultConfig()), following()
	for b.Loop() {
		if command, _ := acc.Step(&r); !command.Guaranteed {
			b.Fatal(command.Reason)
		} else {
			acc.Amend(0) // as the reading goes on saying
		}
	}
}
