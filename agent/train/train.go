package train

import (
	"context"
	"time"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/td3"
)

// Training, validation and scoring draw their episodes from separate series.
const (
	trainingSeries = 1<<63 + iota
	validationSeries
)

// A Trainer learns a policy, one stage at a time. After each stage it validates
// the actor, and it keeps the best.
type Trainer struct {
	cfg     agent.Config
	traffic curriculum
	learner *td3.Trainer
	curve   []Point
	best    *agent.Policy
	bar     *Point // how the best did in validation; nil until this build has seen that
	latest  *agent.Policy
	charged time.Duration // to the next stage
}

// A Point is the state of training after a stage.
type Point struct {
	td3.Stats
	// Seconds is the time spent so far, and Learning that without validation.
	Seconds, Learning float64
	// Score and Return, the mean reward of a step, are those of the validation episodes.
	Score  sim.Score
	Return float64
	// Best says that no earlier stage was better.
	Best bool
}

// NewTrainer returns a trainer that has learned nothing yet.
func NewTrainer(cfg agent.Config) (*Trainer, error) {
	traffic, err := newCurriculum(cfg)
	if err != nil {
		return nil, err
	}
	newHead, constraint := head(&cfg)
	learner, err := td3.New(td3.Problem{
		Observation: cfg.Features.Len(), Constraint: constraint, Action: 1,
		NewEnv: func() td3.Env {
			env, _ := newEnvironment(cfg, traffic) // the settings are valid
			return td3Env{env, sim.EpisodeSeed(cfg.Training.Seed, trainingSeries)}
		},
		NewHead:    newHead,
		ActionCost: actionCost(&cfg),
	}, cfg.Training)
	if err != nil {
		return nil, err
	}
	untrained := agent.NewPolicy(cfg, 0, learner.Actor())
	return &Trainer{cfg: cfg, traffic: traffic, learner: learner, best: untrained, latest: untrained}, nil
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
func (t *Trainer) Done() bool { return t.latest.Updates == t.cfg.Training.Steps }

// Best returns the policy that has done best in validation.
func (t *Trainer) Best() *agent.Policy { return t.best }

// Latest returns the policy of the last stage.
func (t *Trainer) Latest() *agent.Policy { return t.latest }

// Curve returns the point of each stage so far.
func (t *Trainer) Curve() []Point { return t.curve }

// Next runs one stage. The first makes no update: it scores the untrained actor.
func (t *Trainer) Next(ctx context.Context) (Point, error) {
	var point Point
	updates := 0
	if len(t.curve) > 0 {
		point = t.curve[len(t.curve)-1]
		updates = point.Updates + t.stage() - t.learner.Stats().Updates
	}

	start := time.Now().Add(-t.charged)
	t.charged = 0
	stats, err := t.learner.Run(ctx, updates)
	if err != nil {
		return point, err
	}
	point.Stats = stats
	if updates > 0 {
		point.Learning += time.Since(start).Seconds()
	}

	if t.bar == nil && len(t.curve) > 0 {
		var bar Point
		if bar.Score, bar.Return, err = t.validate(ctx, t.best); err != nil {
			return point, err
		}
		t.bar = &bar
	}
	p := agent.NewPolicy(t.cfg, stats.Updates, t.learner.Actor())
	if point.Score, point.Return, err = t.validate(ctx, p); err != nil {
		return point, err
	}
	point.Seconds += time.Since(start).Seconds()
	point.Best = t.bar == nil || !t.bar.beats(point)
	if t.latest = p; point.Best {
		t.best, t.bar = p, &point
	}
	t.curve = append(t.curve, point)
	return point, nil
}

// stage is the number of updates between validations.
func (t *Trainer) stage() int { return min(max(t.cfg.Training.Steps/20, 500), 10_000) }

func (p Point) beats(q Point) bool {
	if p.Score.Collisions != q.Score.Collisions {
		return p.Score.Collisions < q.Score.Collisions
	}
	return p.Return > q.Return
}

// validate drives the same episodes at every stage.
func (t *Trainer) validate(ctx context.Context, p *agent.Policy) (score sim.Score, meanReward float64, err error) {
	rewards := make([]float64, t.cfg.ValidationEpisodes)
	batch := p.Batch(len(rewards), sim.EpisodeSeed(t.cfg.Training.Seed, validationSeries))
	batch.Traffic = t.traffic.series(batch.Seed)
	batch.Trace = func(episode int, trace sim.Trace) error {
		sum := 0.0
		for i := 1; i < len(trace); i++ {
			sum += t.cfg.Reward.Of(&trace[i-1], &trace[i], trace[max(0, i-2)].Command)
		}
		rewards[episode] = sum
		return nil
	}
	results, err := batch.Run(ctx)
	score = sim.Summarize(results)
	for _, r := range rewards {
		meanReward += r / float64(max(1, score.Steps))
	}
	return score, meanReward, err
}
