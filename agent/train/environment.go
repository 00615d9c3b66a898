package train

import (
	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
	"github.com/headway/headway/vehicle"
)

// An Environment is the task that an actor learns: episodes of traffic, seen
// through the features and paid by the reward. Its steps allocate nothing.
type Environment struct {
	cfg             agent.Config
	traffic         trafficMix
	episode         *sim.Episode
	actor           policy.Actor
	load            sim.RoadLoad
	inputs, outputs int

	from        *sim.Row // the last step's
	lastCommand float64  // of the step before that
}

// NewEnvironment returns an environment, to be reset before its first step.
func NewEnvironment(cfg agent.Config) (*Environment, error) {
	traffic, err := newTrafficMix(cfg)
	if err != nil {
		return nil, err
	}
	return newEnvironment(cfg, traffic)
}

func newEnvironment(cfg agent.Config, traffic trafficMix) (*Environment, error) {
	episode, err := sim.NewEpisode(cfg.World())
	if err != nil {
		return nil, err
	}
	return &Environment{
		cfg: cfg, traffic: traffic, episode: episode, actor: policy.NewActor(cfg.Policy(), cfg.Features.Hold()),
		load: cfg.Body.RoadLoad(), inputs: cfg.Features.Len(), outputs: cfg.Policy().Outputs(),
	}, nil
}

// Reset starts the episode that the seed draws.
func (e *Environment) Reset(seed uint64) {
	e.episode.Reset(e.traffic(seed), seed)
	e.from, e.lastCommand = nil, 0
	e.actor.Reset()
	e.actor.See(&e.episode.Observation().Observation)
}

// Features returns the actor's input, which the next step overwrites.
func (e *Environment) Features() []float32 { return e.actor.Features[:e.inputs] }

// Choice returns the commands among which the actor now chooses. It is a single
// command in an emergency, on an empty road and at a standstill.
func (e *Environment) Choice() safety.Interval { return e.actor.Choice }

// Step applies a request, in m/s², which is first clamped to [Environment.Choice].
// A collision is terminal; the end of the episode's time is not.
func (e *Environment) Step(request float64) (reward float64, end td3.End) {
	reward, to := e.apply(e.actor.Choice.Clamp(request)), e.episode.Now()
	e.actor.See(&e.episode.Observation().Observation)
	switch {
	case to.Collision():
		return reward, td3.Terminal
	case to.Last || to.Time >= e.cfg.EpisodeTime:
		return reward, td3.TimeLimit
	}
	return reward, td3.Running
}

// apply takes a step, which the actor does not see, and returns its reward.
func (e *Environment) apply(request float64) float64 {
	if e.from != nil {
		e.lastCommand = e.from.Command
	}
	e.from = e.episode.Step(request)
	return e.reward()
}

// reward is that of the last step.
func (e *Environment) reward() float64 {
	return e.cfg.Reward.Of(e.from, e.episode.Now(), e.lastCommand)
}

// A td3Env is an environment in td3's terms. Its action is u − a, the part of the
// command that changes anything, which is easier for a critic to value than u.
type td3Env struct {
	*Environment
	series uint64
}

func (l td3Env) Reset(episode uint64, obs, constraint []float32) {
	l.Environment.Reset(sim.EpisodeSeed(l.series, episode))
	l.show(obs, constraint)
}

func (l td3Env) Step(action, obs, constraint []float32) (float32, td3.End) {
	reward, end := l.Environment.Step(l.episode.Observation().Accel + float64(action[0]))
	l.show(obs, constraint)
	return float32(reward), end
}

func (l td3Env) show(obs, constraint []float32) {
	copy(obs, l.Features())
	constrain(constraint, &l.actor, l.episode.Observation().Accel)
}

// actionCost is the reward's cost of jerk, as a cost of the td3Env's action.
func actionCost(c *agent.Config) float64 {
	if c.Reward.Kind != agent.SmoothReward || c.Reward.Func != nil || c.Guard == policy.Clip { // a clipped action is not the one that is paid for
		return 0
	}
	car := vehicle.New(c.Vehicle)
	return agent.CostScale * c.Reward.Jerk * (car.Response() / car.Step * (car.Response() / car.Step))
}

// TrainingEpisode returns the seed of an episode that training with the given seed would meet.
func TrainingEpisode(seed, episode uint64) uint64 {
	return sim.EpisodeSeed(sim.EpisodeSeed(seed, trainingSeries), episode)
}

// Observation returns what a controller would now be told.
func (e *Environment) Observation() *sim.Observation { return e.episode.Observation() }

// Config returns the environment's settings.
func (e *Environment) Config() agent.Config { return e.cfg }

// Another returns a new environment with the same settings, which shares this one's recordings.
func (e *Environment) Another() (*Environment, error) { return newEnvironment(e.cfg, e.traffic) }
