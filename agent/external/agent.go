package external

import (
	"encoding/json"
	"os/exec"

	"github.com/headway/headway/agent/external/internal/message"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/sim"
)

// Agent returns the constructor of the controller named "agent:COMMAND". The command
// is sent each observation as a line of JSON, and answers as it would answer the
// training environment, whose features, cruising and hold it has. It gets no reward.
func Agent(name string) (Constructor, error) {
	words, err := commandOf(name)
	return func(o Options) (_ sim.Controller, err error) {
		a := &agent{features: o.Features, guard: o.Guard}
		a.Reconfigure(o.Config)
		if a.process, err = start(name, exec.Command(words[0], words[1:]...), jsonLines(a.parseAction), o); err != nil {
			return nil, err
		}
		return a, nil
	}, err
}

type agent struct {
	*process
	features policy.FeatureSet
	guard    policy.Guard
	actor    policy.Actor
	outcome  message.Outcome
	line     []byte
}

// Reconfigure keeps the process, which can take seconds to start.
func (a *agent) Reconfigure(cfg sim.Config) {
	settings := policy.Settings{Vehicle: cfg.Vehicle, Shield: cfg.Shield, Spacing: cfg.Spacing, Features: a.features, Guard: a.guard}
	a.actor = policy.NewActor(settings, a.features.Hold())
}

func (a *agent) Reset() {
	a.actor.Reset()
	a.outcome.Info.First = true
}

func (a *agent) Accel(obs sim.Observation) (float64, error) {
	a.actor.See(&obs.Observation)
	obs.Interval = a.actor.Choice
	a.outcome.Observation, a.outcome.Info.Observation = a.actor.Features[:a.features.Len()], obs
	a.line = a.outcome.AppendLine(a.line[:0])
	a.outcome.Info.First = false
	return a.ask(obs.Time, a.line)
}

func (a *agent) parseAction(line []byte) (float64, error) {
	var said reply
	switch err := json.Unmarshal(line, &said); {
	case err != nil || (said.Action == nil) == (said.Accel == nil):
		return 0, badAnswer(line, `{"action":0.5}`)
	case said.Accel != nil:
		return a.outcome.Info.Clamp(*said.Accel), nil
	}
	return message.Request(*said.Action, a.outcome.Info.Interval), nil
}
