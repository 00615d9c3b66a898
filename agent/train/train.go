package train

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
)

// TD3, validation, refinement and scoring draw their episodes from separate series.
const (
	trainingSeries = 1<<63 + iota
	validationSeries
	refinementSeries
)

// A Trainer learns a policy, one stage at a time: first by TD3, and then by refining
// TD3's best actor. After each stage it validates the actor, and it keeps the best.
type Trainer struct {
	cfg     agent.Config
	traffic trafficMix
	// One of these two is nil.
	learner *td3.Trainer
	refiner *refiner

	curve          []Point
	best           *agent.Policy
	bestValidation *validation // the best's; nil until this build has driven it
	latest         *agent.Policy
	charged        time.Duration // to the next stage
}

// A Point is the state of training after a stage.
type Point struct {
	// Stats counts the updates and steps of both phases. Its losses and its share at
	// the bounds are NaN in refinement.
	td3.Stats
	// Refinements is the number of those updates that refinement made.
	Refinements int
	// Seconds is the time spent so far, and Learning that in TD3's updates.
	Seconds, Learning float64
	// Score and Return, the mean reward of a step, are those of the validation episodes.
	Score  sim.Score
	Return float64
	// Best says that no earlier stage was better, or in refinement 3% better.
	Best bool
}

// Check reports the first reason why training with the settings cannot start, short of reading recordings.
func Check(cfg agent.Config) error {
	if err := cfg.Validate(); err != nil {
		return err
	}
	return cmp.Or(check.In("training", cfg.Training.Fits(problem(cfg, nil))), refinerFits(cfg))
}

// NewTrainer returns a trainer that has taken no step yet.
func NewTrainer(cfg agent.Config) (*Trainer, error) {
	if err := Check(cfg); err != nil {
		return nil, err
	}
	traffic, err := newTrafficMix(cfg)
	if err != nil {
		return nil, err
	}
	learner, err := newLearner(cfg, traffic)
	if err != nil {
		return nil, err
	}
	if cfg.From != "" {
		from, err := Origin(cfg)
		if err != nil {
			return nil, err
		}
		if err := learner.StartFrom(from.Network().Clone()); err != nil {
			return nil, err
		}
	}
	first := agent.NewPolicy(cfg, 0, learner.Actor())
	return &Trainer{cfg: cfg, traffic: traffic, learner: learner, best: first, latest: first}, nil
}

// Origin reads the policy that cfg.From names, and checks that its network suits the settings.
func Origin(cfg agent.Config) (*agent.Policy, error) {
	p, err := agent.LoadPolicy(cfg.From)
	if err != nil {
		return nil, err
	}
	shape := func(c agent.Config) string {
		return fmt.Sprintf("features %s, hidden layers %v and the guard %s with %d outputs",
			cmp.Or(c.Features, policy.V1), c.Training.Hidden, c.Guard, c.Policy().Outputs())
	}
	if shape(p.Config) != shape(cfg) {
		return nil, fmt.Errorf("%s has %s, so training from it cannot have %s", cfg.From, shape(p.Config), shape(cfg))
	}
	return p, nil
}

func newLearner(cfg agent.Config, traffic trafficMix) (*td3.Trainer, error) {
	return td3.New(problem(cfg, traffic), cfg.Training)
}

func problem(cfg agent.Config, traffic trafficMix) td3.Problem {
	newHead, constraint := head(&cfg)
	return td3.Problem{
		Observation: cfg.Features.Len(), Constraint: constraint, Action: 1,
		NewEnv: func() td3.Env {
			env, _ := newEnvironment(cfg, traffic) // the settings are valid
			return td3Env{env, sim.EpisodeSeed(cfg.Training.Seed, trainingSeries)}
		},
		NewHead:    newHead,
		ActionCost: actionCost(&cfg),
	}
}

// Train runs every stage and returns the best policy. If it is interrupted or
// diverges, it returns the best so far, along with the error.
func Train(ctx context.Context, cfg agent.Config) (*agent.Policy, error) {
	t, err := NewTrainer(cfg)
	if err != nil {
		return nil, err
	}
	for err == nil && !t.Done() {
		_, err = t.Next(ctx)
	}
	return t.Best(), err
}

// Done says whether the last stage is over.
func (t *Trainer) Done() bool { return t.latest.Updates == t.cfg.Training.Steps+t.cfg.Refinements() }

// Best returns the policy that has done best in validation.
func (t *Trainer) Best() *agent.Policy { return t.best }

// Latest returns the policy of the last stage.
func (t *Trainer) Latest() *agent.Policy { return t.latest }

// Curve returns the point of each stage so far.
func (t *Trainer) Curve() []Point { return t.curve }

// Next runs one stage. The first makes no update: it scores the first actor.
func (t *Trainer) Next(ctx context.Context) (point Point, err error) {
	start := time.Now().Add(-t.charged)
	t.charged = 0
	if len(t.curve) > 0 {
		point = t.curve[len(t.curve)-1]
		if t.bestValidation == nil {
			v, err := t.validate(ctx, t.best.Controller)
			if err != nil {
				return point, err
			}
			t.bestValidation = &v
		}
	}

	phase := t.learn
	if point.Updates >= t.cfg.Training.Steps {
		phase = t.refine
	}
	actor, err := phase(ctx, &point)
	if err != nil {
		return point, err
	}
	if point.Updates > 0 && point.Refinements == 0 {
		point.Learning += time.Since(start).Seconds()
	}

	p := agent.NewPolicy(t.cfg, point.Updates, actor)
	v, err := t.validate(ctx, p.Controller)
	if err != nil {
		return point, err
	}
	// Refinement gains steadily, but by less than a rare episode can add or take away.
	doubt := 0.0
	if point.Refinements > 0 {
		doubt = 0.03
	}
	point.Score, point.Return, point.Best = v.Score, v.Return, t.bestValidation == nil || !t.bestValidation.beats(v, doubt)
	point.Seconds += time.Since(start).Seconds()
	if t.latest = p; point.Best {
		t.best, t.bestValidation = p, &v
	}
	t.curve = append(t.curve, point)
	return point, nil
}

// learn takes a point one stage of TD3 further, and returns the actor.
func (t *Trainer) learn(ctx context.Context, point *Point) (_ *nn.Network, err error) {
	updates := 0
	if len(t.curve) > 0 {
		stage := min(max(t.cfg.Training.Steps/10, 500), 10_000)
		updates = point.Updates + stage - t.learner.Stats().Updates
	}
	point.Stats, err = t.learner.Run(ctx, updates)
	return t.learner.Actor(), err
}

// refine takes a point one stage of refinement further, and returns the actor.
func (t *Trainer) refine(ctx context.Context, point *Point) (*nn.Network, error) {
	if t.refiner == nil {
		t.learner, t.refiner = nil, newRefiner(t.cfg, t.traffic, t.best.Network().Clone())
	}
	r, all := t.refiner, t.cfg.Refinements()
	goal := min(point.Refinements+min(max(all/10, 10), 200), all)
	for r.Updates < goal {
		if err := r.update(ctx); err != nil {
			return nil, err
		}
	}
	done := r.Driven
	r.Driven = tally{}
	point.Stats = td3.Stats{
		Updates: t.cfg.Training.Steps + goal, EnvSteps: point.EnvSteps + done.Steps,
		Episodes: point.Episodes + done.Episodes, Terminals: point.Terminals + done.Collisions,
		Reward: done.Reward / float64(done.Steps), CriticLoss: math.NaN(), ActorLoss: math.NaN(), AtBound: math.NaN(),
	}
	point.Refinements = goal
	return r.net.Clone(), nil
}

// Shortfall says why learning has failed, or returns "" if it has not. It has failed
// if the best policy falls short of the classical controller "linear", on the validation
// episodes, by more than the whole size of that controller's return.
func (t *Trainer) Shortfall(ctx context.Context) (string, error) {
	kind, err := agent.Lookup("linear")
	if err != nil {
		return "", err
	}
	linear, err := t.validate(ctx, func() sim.Controller {
		c, _ := kind.New(agent.Options{Config: t.cfg.World()}) // only a program can fail to start
		return c
	})
	if err != nil || t.bestValidation == nil || t.bestValidation.Return >= linear.Return-math.Abs(linear.Return) {
		return "", err
	}
	return fmt.Sprintf("learning failed: the best policy earns %.3g a step, where the linear controller earns %.3g; "+
		"try lower learning rates, or more steps", t.bestValidation.Return, linear.Return), nil
}
