package rundir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"time"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/internal/atomicfile"
)

// Train trains from the latest checkpoint, if there is one, and tells progress of
// each stage. If it is interrupted or diverges, it keeps the best policy so far,
// and returns its summary along with the error. A finished run is left as it is.
func (r *Run) Train(ctx context.Context, progress func(train.Point)) (*Summary, error) {
	if s, err := ReadSummary(r.Dir); err == nil && s.Finished {
		return s, r.dropCheckpoints()
	}
	trainer, err := r.restore()
	if err != nil {
		return nil, err
	}
	if len(trainer.Curve()) > 0 { // a killed process may have saved a better one than the checkpoint knows
		if err := trainer.Best().Save(r.path(agent.PolicyFileName)); err != nil {
			return nil, err
		}
	}
	events, err := openEvents(r.Dir, trainer.Curve())
	if err != nil {
		return nil, err
	}
	defer events.Close()

	var stopped error
	saver := checkpointer{dir: r.path(checkpointDir)}
	for !trainer.Done() {
		var point train.Point
		if point, stopped = trainer.Next(ctx); stopped != nil {
			break
		}
		if err := r.record(trainer, point, events); err != nil {
			return nil, err
		}
		if err := saver.offer(trainer); err != nil {
			return nil, err
		}
		progress(point)
	}
	if len(trainer.Curve()) == 0 {
		return nil, stopped
	}

	summary, err := r.conclude(ctx, trainer, saver.spent)
	if err != nil {
		return nil, errors.Join(stopped, err)
	}
	if !summary.Finished {
		return summary, cmp.Or(stopped, ctx.Err())
	}
	return summary, r.dropCheckpoints()
}

// restore returns the trainer of the latest checkpoint, or else a new one, and
// clears away what a kill left half written.
func (r *Run) restore() (*train.Trainer, error) {
	for _, dir := range []string{r.Dir, r.path(checkpointDir), r.path(snapshotDir)} {
		if err := removeAll(list(dir, atomicfile.TempPrefix)); err != nil {
			return nil, err
		}
	}
	checkpoints := list(r.path(checkpointDir), updatePrefix)
	if len(checkpoints) == 0 {
		return train.NewTrainer(r.cfg)
	}
	latest := checkpoints[len(checkpoints)-1]
	f, err := os.Open(latest)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	trainer, err := train.LoadTrainer(r.cfg, f)
	if err != nil {
		from := "the start"
		if len(checkpoints) > 1 {
			from = "the one before"
		}
		return nil, fmt.Errorf("%s: %w; delete it to resume from %s", latest, err, from)
	}
	return trainer, nil
}

func (r *Run) dropCheckpoints() error {
	err := removeAll(list(r.path(checkpointDir), updatePrefix))
	_ = os.Remove(r.path(checkpointDir)) // unless it is missing, or holds something else
	return err
}

// record writes what a stage has added.
func (r *Run) record(trainer *train.Trainer, point train.Point, events *eventLog) error {
	if point.Best {
		if err := trainer.Best().Save(r.path(agent.PolicyFileName)); err != nil {
			return err
		}
	}
	// A policy changes most at first, so snapshots thin out: stages 0, 1, 2, 4, 8...
	if stage := uint(len(trainer.Curve()) - 1); bits.OnesCount(stage) <= 1 || trainer.Done() {
		if err := trainer.Latest().Save(r.path(snapshotDir, updateName(point.Updates)+".json")); err != nil {
			return err
		}
	}
	if err := writeCurve(r.Dir, trainer.Curve()); err != nil {
		return err
	}
	return events.follow(trainer.Curve())
}

// Snapshots returns the policies that a run kept along the way, from the
// untrained one to the latest.
func Snapshots(dir string) ([]*agent.Policy, error) {
	var policies []*agent.Policy
	for _, path := range list(filepath.Join(dir, snapshotDir), updatePrefix) {
		p, err := agent.LoadPolicy(path)
		if err != nil {
			return nil, err
		}
		policies = append(policies, p)
	}
	return policies, nil
}

const updatePrefix = "update-"

// updateName sorts as its number does.
func updateName(updates int) string { return fmt.Sprintf("%s%010d", updatePrefix, updates) }

// A checkpointer saves after as many stages as it can afford, and keeps the last
// two checkpoints.
type checkpointer struct {
	dir   string
	spent time.Duration
	due   time.Time
}

func (c *checkpointer) offer(trainer *train.Trainer) error {
	const spacing = 40 // time between checkpoints, over the time that one takes

	start, updates := time.Now(), trainer.Latest().Updates
	if updates == 0 || trainer.Done() || start.Before(c.due) {
		return nil
	}
	earlier := list(c.dir, updatePrefix)
	if err := atomicfile.Write(filepath.Join(c.dir, updateName(updates)+".ckpt"), trainer.Save); err != nil {
		return err
	}
	if err := removeAll(earlier[:max(0, len(earlier)-1)]); err != nil {
		return err
	}
	took := time.Since(start)
	c.spent, c.due = c.spent+took, time.Now().Add(spacing*took)
	trainer.Charge(took)
	return nil
}
