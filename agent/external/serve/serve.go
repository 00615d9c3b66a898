// Package serve offers the training environment to other programs: one environment
// in [Lines] of JSON, or many in binary [Frames]. docs/studies.md has both protocols.
package serve

import (
	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/external/internal/message"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/td3"
)

const protocol = 1

// A greeting is the line of JSON with which either protocol starts.
type greeting struct {
	Protocol        int     `json:"protocol"`
	ObservationSize int     `json:"observation_size"`
	Step            float64 `json:"step_s"`
	// Info names the numbers in a frame that follow the reward and the two ends.
	Info []string `json:"info,omitempty"`
}

func greet(e *train.Environment) greeting {
	return greeting{Protocol: protocol, ObservationSize: len(e.Features()), Step: e.Config().Vehicle.Step}
}

// Task returns a preset with the version 1 task. That stays the same whatever
// Headway's own policy comes to learn from, so that users' agents go on working.
func Task(preset string) (agent.Config, error) {
	cfg, err := agent.Preset(preset)
	cfg.Features, cfg.Guard = policy.V1, policy.Polytope
	cfg.EpisodeTime, cfg.Reward = 100, agent.Reward{
		Kind: agent.SmoothReward, Gap: 1, Far: 1.5, Settle: 0.9, Anticipation: 4, Close: 3,
		Accel: 0.7, Surge: 30, Jerk: 0.8, Looming: 250, Approach: 2, Crash: 10,
	}
	if preset == "paper" {
		cfg.EpisodeTime, cfg.Reward = 80, agent.Reward{
			Kind: agent.SmoothReward, Gap: 1, Far: 10, Anticipation: 3, Close: 30, Margin: 0.17,
			Accel: 1.2, Jerk: 0.6, Crash: 10,
		}
	}
	return cfg, err
}

// A session is an environment, with the outcome of its last reset or step.
type session struct {
	env            *train.Environment
	seed, episodes uint64 // the series, and how many of it have started
	running        bool
	outcome        message.Outcome
}

// reset starts the next episode of the series.
func (s *session) reset() {
	s.env.Reset(train.TrainingEpisode(s.seed, s.episodes))
	s.episodes++
	s.report(0, td3.Running)
	s.outcome.Info.First = true
}

// reseed starts the first episode of another series.
func (s *session) reseed(seed uint64) {
	s.seed, s.episodes = seed, 0
	s.reset()
}

func (s *session) act(action float64) { s.step(message.Request(action, s.env.Choice())) }

func (s *session) step(request float64) { s.report(s.env.Step(request)) }

func (s *session) report(reward float64, end td3.End) {
	s.running = end == td3.Running
	o := &s.outcome
	o.Observation, o.Reward, o.Terminated, o.Truncated = s.env.Features(), reward, end == td3.Terminal, end == td3.TimeLimit
	o.Info.Observation, o.Info.First = *s.env.Observation(), false
	o.Info.Interval = s.env.Choice()
}
