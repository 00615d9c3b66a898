package agent

import (
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
	"github.com/headway/headway/vehicle"
)

// An Environment is the task that an actor learns: episodes of traffic, seen
// through the features and paid by the reward. Its steps allocate nothing.
type Environment struct {
	cfg     Config
	traffic curriculum
	episode *sim.Episode
	pilot   pilot
	command float64 // of the last step
}

// NewEnvironment returns an environment, to be reset before its first step.
func NewEnvironment(cfg Config) (*Environment, error) {
	traffic, err := cfg.curriculum()
	if err != nil {
		return nil, err
	}
	return newEnvironment(cfg, traffic)
}

func newEnvironment(cfg Config, traffic curriculum) (*Environment, error) {
	episode, err := sim.NewEpisode(cfg.World())
	return &Environment{cfg: cfg, traffic: traffic, episode: episode, pilot: pilot{guard: cfg.Guard, car: cfg.Vehicle}}, err
}

// Reset starts the episode that the seed draws.
func (e *Environment) Reset(seed uint64) {
	e.episode.Reset(e.traffic(seed), seed)
	e.command = 0
	e.pilot.reset()
	e.pilot.see(e.episode.Observation())
}

// Features returns the actor's input, which the next step overwrites.
func (e *Environment) Features() []float32 { return e.pilot.features[:] }

// Choice returns the commands among which the actor now chooses. It is a single
// command in an emergency, on an empty road and at a standstill.
func (e *Environment) Choice() safety.Interval { return e.pilot.choice }

// Step applies a request, in m/s², which is first clamped to [Environment.Choice].
// A collision is terminal; the end of the episode's time is not.
func (e *Environment) Step(request float64) (reward float64, end td3.End) {
	from, to := e.episode.Step(e.pilot.choice.Clamp(request)), e.episode.Now()
	reward, e.command = e.cfg.Reward.of(from, to, e.command), from.Command
	e.pilot.see(e.episode.Observation())
	switch {
	case to.Collision():
		return reward, td3.Terminal
	case to.Last || to.Time >= e.cfg.EpisodeTime:
		return reward, td3.TimeLimit
	}
	return reward, td3.Running
}

// A lesson is an environment in td3's terms. Its action is u − a, the part of the
// command that changes anything, which is easier for a critic to value than u.
type lesson struct {
	*Environment
	series uint64
}

func (l lesson) Reset(episode uint64, obs, constraint []float32) {
	l.Environment.Reset(sim.EpisodeSeed(l.series, episode))
	l.show(obs, constraint)
}

func (l lesson) Step(action, obs, constraint []float32) (float32, td3.End) {
	reward, end := l.Environment.Step(l.episode.Observation().Accel + float64(action[0]))
	l.show(obs, constraint)
	return float32(reward), end
}

func (l lesson) show(obs, constraint []float32) {
	copy(obs, l.Features())
	l.cfg.constrain(constraint, l.episode.Observation(), l.Choice())
}

// constrain writes what the head needs to keep an action to the choice.
func (c *Config) constrain(constraint []float32, obs *sim.Observation, choice safety.Interval) {
	constraint[0], constraint[1] = float32(choice.Low-obs.Accel), float32(choice.High-obs.Accel)
	if c.Guard == CAffNet {
		c.showBarriers(constraint, &obs.State)
	}
}

func (c *Config) constraintLen() int {
	if c.Guard == CAffNet {
		return barrierConstraint
	}
	return 2
}

// actionCost is the reward's cost of jerk, as a cost of the lesson's action.
func (c *Config) actionCost() float64 {
	if c.Reward.Kind != SmoothReward || c.Guard == Clip { // a clipped action is not the one that is paid for
		return 0
	}
	car := vehicle.New(c.Vehicle)
	return costScale * c.Reward.Jerk * square(car.Response()/car.Step)
}

// head returns the guard as a layer that td3 can train through.
func (c *Config) head() td3.Head {
	if c.Guard == CAffNet {
		return newBarrierLayer(c.CAffNet)
	}
	return td3.Interval{}
}
