package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/cmd/internal/stats"
	"github.com/headway/headway/sim"
)

// Results sum up a sweep, as far as it has come.
type Results struct {
	Name     string `json:"name"`
	Dir      string `json:"dir"`
	Finished int    `json:"finished"`
	// Failed counts the runs that are not finished, for whatever reason.
	Failed   int   `json:"failed"`
	Variants []Row `json:"variants"`
}

// A Row has the means, over the finished runs of one variant, of their saved
// policies' scores and of what training took.
type Row struct {
	Name string `json:"name"`
	Scores
	TrainingCollisions stats.Estimate `json:"training_collisions"`
	Seconds            stats.Estimate `json:"seconds"`
	Runs               []Run          `json:"runs"`
	// Curve is the mean learning curve, on the validation episodes.
	Curve []Stage `json:"-"`
}

// Scores are means over seeds.
type Scores struct {
	CollisionRate stats.Estimate `json:"collision_rate"` // share of episodes
	Safety        stats.Estimate `json:"safety"`
	Discomfort    stats.Estimate `json:"discomfort"`
	Tracking      stats.Estimate `json:"tracking"`
}

// A Stage is one point of a mean learning curve.
type Stage struct {
	Updates, EnvSteps int
	Seconds           float64
	Scores
	Reward, TrainingCollisions stats.Estimate
}

// A Run is the outcome of one task: a summary if it finished, or else an error.
type Run struct {
	Seed    uint64          `json:"seed"`
	Dir     string          `json:"dir"`
	Summary *rundir.Summary `json:"summary,omitempty"`
	Error   string          `json:"error,omitempty"`

	curve []train.Point
}

// Collect reads the runs.
func (s *Sweep) Collect() (*Results, error) {
	if _, err := os.Stat(filepath.Join(s.Dir, copyFile)); err != nil {
		return nil, fmt.Errorf("%s holds no sweep", s.Dir)
	}
	results := &Results{Name: s.Name, Dir: s.Dir}
	for _, v := range s.variants {
		var runs []Run
		var summaries []*rundir.Summary
		var curves [][]train.Point
		for _, seed := range s.seeds {
			t := v.task(seed)
			run := Run{Seed: seed, Dir: s.path(t)}
			if summary, curve, err := readRun(run.Dir, t.cfg); err != nil {
				run.Error = err.Error()
			} else {
				run.Summary, run.curve = summary, curve
				summaries, curves = append(summaries, summary), append(curves, curve)
			}
			runs = append(runs, run)
		}
		n := len(summaries)
		results.Finished, results.Failed = results.Finished+n, results.Failed+len(runs)-n
		results.Variants = append(results.Variants, Row{
			Name: v.name, Runs: runs, Curve: meanCurve(curves, v.cfg.ValidationEpisodes),
			Scores:             meanScores(n, func(i int) sim.Score { return summaries[i].Eval }),
			TrainingCollisions: stats.Mean(n, func(i int) sim.Measure { return sim.Measure(summaries[i].TrainingCollisions) }),
			Seconds:            stats.Mean(n, func(i int) sim.Measure { return sim.Measure(summaries[i].Seconds) }),
		})
	}
	return results, nil
}

func readRun(dir string, cfg agent.Config) (*rundir.Summary, []train.Point, error) {
	if err := rundir.Fits(dir, cfg); err != nil {
		return nil, nil, err
	}
	summary, err := rundir.ReadSummary(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !summary.Finished {
		err = errors.New(cmp.Or(lastError(dir), "not finished"))
	}
	if err != nil {
		return nil, nil, err
	}
	curve, err := rundir.ReadCurve(dir)
	return summary, curve, err
}

// lastError returns the error with which a task's log ends, or "".
func lastError(dir string) string {
	log, _ := os.ReadFile(filepath.Join(dir, logFile)) // a task that never started has none
	text := strings.TrimSpace(string(log))
	if cause, ok := strings.CutPrefix(text[strings.LastIndex(text, "\n")+1:], errorPrefix); ok {
		return strings.Replace(cause, context.Canceled.Error(), "interrupted", 1)
	}
	return ""
}

func meanScores(n int, score func(i int) sim.Score) Scores {
	return Scores{
		CollisionRate: stats.Mean(n, func(i int) sim.Measure { return sim.Measure(score(i).Collisions) / sim.Measure(score(i).Episodes) }),
		Safety:        stats.Mean(n, func(i int) sim.Measure { return score(i).Safety }),
		Discomfort:    stats.Mean(n, func(i int) sim.Measure { return score(i).Discomfort }),
		Tracking:      stats.Mean(n, func(i int) sim.Measure { return score(i).Tracking }),
	}
}

// meanCurve averages stage by stage: runs with the same settings stop at the same updates.
func meanCurve(curves [][]train.Point, episodes int) (mean []Stage) {
	for k := 0; ; k++ {
		var points []train.Point
		for _, curve := range curves {
			if k < len(curve) {
				points = append(points, curve[k])
				points[len(points)-1].Score.Episodes = episodes
			}
		}
		n := len(points)
		if n == 0 {
			return mean
		}
		mean = append(mean, Stage{
			Updates: points[0].Updates, EnvSteps: points[0].EnvSteps,
			Seconds:            float64(stats.Mean(n, func(i int) sim.Measure { return sim.Measure(points[i].Seconds) }).Mean),
			Scores:             meanScores(n, func(i int) sim.Score { return points[i].Score }),
			Reward:             stats.Mean(n, func(i int) sim.Measure { return sim.Measure(points[i].Return) }),
			TrainingCollisions: stats.Mean(n, func(i int) sim.Measure { return sim.Measure(points[i].Terminals) }),
		})
	}
}
