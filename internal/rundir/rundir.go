// Package rundir trains into a run directory, and knows what such a directory holds.
package rundir

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/sim"
)

// The files of a run, beside [agent.PolicyFileName].
const (
	ConfigFile  = "config.yaml"
	SummaryFile = "summary.json"
)

// The saved policy is scored on the episodes that "headway eval" drives by
// default, none of which it was trained or chosen on.
const (
	ScoreEpisodes = 1000
	ScoreSeed     = 1
)

// A Summary is the outcome of a run.
type Summary struct {
	Dir                string    `json:"dir"`
	Finished           bool      `json:"finished"`
	Updates            int       `json:"updates"`
	BestUpdates        int       `json:"best_updates"` // where the saved policy is from
	EnvSteps           int       `json:"env_steps"`
	Seconds            float64   `json:"seconds"`
	UpdatesPerSecond   float64   `json:"updates_per_second"` // less start-up and evaluation
	TrainingCollisions int       `json:"training_collisions"`
	Eval               sim.Score `json:"eval"`
}

// Create makes the directory for a new run: path, which must be new or empty, or
// else, if path is "", the first free one of runs/1, runs/2 and so on.
func Create(path string) (string, error) {
	if path != "" {
		if entries, _ := os.ReadDir(path); len(entries) > 0 {
			return "", fmt.Errorf("%s is not empty, and a run is never overwritten; choose another --out", path)
		}
		return path, os.MkdirAll(path, 0o777)
	}
	if err := os.MkdirAll("runs", 0o777); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		path = filepath.Join("runs", strconv.Itoa(n))
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

// Train trains into dir, and tells progress of each stage. If it is interrupted
// or diverges, it keeps the best policy so far, and returns its summary along
// with the error.
func Train(ctx context.Context, dir string, cfg agent.Config, progress func(agent.Point)) (*Summary, error) {
	trainer, err := agent.NewTrainer(cfg)
	if err != nil {
		return nil, err
	}
	settings, err := yaml.Dump(cfg)
	if err != nil {
		return nil, err
	}
	if err := atomicfile.WriteBytes(filepath.Join(dir, ConfigFile), settings); err != nil {
		return nil, err
	}

	var last agent.Point
	var stopped error
	for !trainer.Done() {
		var point agent.Point
		if point, stopped = trainer.Next(ctx); stopped != nil {
			break
		}
		if last = point; point.Best {
			if err := trainer.Best().Save(filepath.Join(dir, agent.PolicyFileName)); err != nil {
				return nil, err
			}
		}
		progress(point)
	}
	if len(trainer.Curve()) == 0 {
		return nil, stopped
	}

	best := trainer.Best()
	score, err := best.Score(context.WithoutCancel(ctx), ScoreEpisodes, ScoreSeed)
	if err != nil {
		return nil, err
	}
	summary := &Summary{
		Dir: dir, Finished: stopped == nil, Updates: last.Updates, BestUpdates: best.Updates, EnvSteps: last.EnvSteps,
		Seconds: last.Seconds, TrainingCollisions: last.Terminals, Eval: score,
	}
	if last.Updates > 0 {
		summary.UpdatesPerSecond = float64(last.Updates) / last.Learning
	}
	text, err := json.MarshalIndent(summary, "", "  ")
	if err != nil {
		return nil, err
	}
	return summary, errors.Join(stopped, atomicfile.WriteBytes(filepath.Join(dir, SummaryFile), append(text, '\n')))
}
