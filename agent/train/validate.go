package train

import (
	"context"
	"iter"
	"math"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/internal/parallel"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// cars holds the environments of refinement and validation: that of the settings,
// and the same with the flaws of the realistic preset.
type cars struct {
	declared, realistic *Environment
	share               float64 // of the episodes that the second drives
}

// newCars takes valid settings.
func newCars(cfg agent.Config, traffic trafficMix) *cars {
	c := new(cars)
	c.declared, _ = newEnvironment(cfg, traffic)
	if cfg.Refine.Enabled && cfg.Flaws == (safety.Flaws{}) {
		cfg.Flaws = sim.RealisticConfig().Flaws
		if env, err := newEnvironment(cfg, traffic); err == nil { // not every car can have them
			c.realistic, c.share = env, cfg.Refine.Realistic
		}
	}
	return c
}

// reset starts an episode of a series. The cars take turns.
func (c *cars) reset(series uint64, episode int) *Environment {
	env := c.declared
	if math.Floor(c.share*float64(episode+1)) > math.Floor(c.share*float64(episode)) {
		env = c.realistic
	}
	env.Reset(sim.EpisodeSeed(series, uint64(episode)))
	return env
}

// A validation is how a controller did on the validation episodes, which are the same at every stage.
type validation struct {
	Score  sim.Score
	Return float64 // the mean reward of a step
}

// beats says that v has fewer collisions, or else a return that is higher by a share of its size.
func (v validation) beats(w validation, share float64) bool {
	if v.Score.Collisions != w.Score.Collisions {
		return v.Score.Collisions < w.Score.Collisions
	}
	return v.Return-share*math.Abs(v.Return) > w.Return
}

// validate drives those episodes, with a controller for each thread.
func (t *Trainer) validate(ctx context.Context, newController func() sim.Controller) (v validation, err error) {
	series, n := sim.EpisodeSeed(t.cfg.Training.Seed, validationSeries), t.cfg.ValidationEpisodes
	results, rewards := make([]sim.Result, n), make([]float64, n)
	err = parallel.Share(ctx, n, t.cfg.Training.Threads, func(ctx context.Context, episodes iter.Seq[int]) (err error) {
		cars, controller := newCars(t.cfg, t.traffic), newController()
		for i := range episodes {
			if results[i], rewards[i], err = cars.reset(series, i).drive(ctx, controller); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	v.Score = sim.Summarize(results)
	for _, r := range rewards {
		v.Return += r / float64(max(1, v.Score.Steps))
	}
	return v, err
}

// drive lets a controller drive the whole episode, and returns its figures and the sum of its rewards.
func (e *Environment) drive(ctx context.Context, c sim.Controller) (_ sim.Result, reward float64, _ error) {
	var meter sim.Meter
	c.Reset()
	for ctx.Err() == nil {
		request, err := c.Accel(*e.Observation())
		if err != nil {
			return sim.Result{}, 0, err
		}
		last := e.episode.Now().Last
		r := e.apply(request)
		if meter.Add(e.from); last {
			break
		}
		reward += r
	}
	return meter.Result(), reward, ctx.Err()
}
