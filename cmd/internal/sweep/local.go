package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/headway/headway/internal/proctree"
)

// errorPrefix starts the line of a task's log that says why it stopped.
const errorPrefix = "headway: "

// Run trains the unfinished tasks with the headway program, jobs of them at a time,
// or with 0 as many as the cores take. A task that fails is no error here; it
// shows in [Sweep.Collect].
func (s *Sweep) Run(ctx context.Context, program string, jobs int, progress io.Writer) error {
	pending, claim, err := s.prepare()
	if err != nil {
		return err
	}
	defer claim.Close()

	total := len(s.variants) * len(s.seeds)
	done := total - len(pending)
	jobs = cmp.Or(jobs, max(1, runtime.GOMAXPROCS(0)/threads(pending)))
	fmt.Fprintf(progress, "%d of %d runs to train into %s, %d at a time.\n", len(pending), total, s.Dir, jobs)

	var group errgroup.Group
	var mu sync.Mutex
	group.SetLimit(jobs)
	for _, t := range pending {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			start := time.Now()
			err := s.train(ctx, program, t)
			outcome := fmt.Sprintf("finished in %.1f s", time.Since(start).Seconds())
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				outcome = "FAILED: " + cmp.Or(lastError(s.path(t)), err.Error())
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			fmt.Fprintf(progress, "[%d/%d] %s: %s\n", done, total, t.name, outcome)
			return nil
		})
	}
	return group.Wait()
}

// train runs one task. If ctx ends it kills it, which its checkpoints are made for.
func (s *Sweep) train(ctx context.Context, program string, t task) error {
	log, err := os.OpenFile(filepath.Join(s.path(t), logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()

	cmd := exec.CommandContext(ctx, program, "train", "--resume", "--out="+s.path(t), "--threads", strconv.Itoa(t.cfg.Training.Threads))
	cmd.Stderr = log
	tree, err := proctree.Start(cmd)
	if err != nil {
		return err
	}
	defer tree.Kill()
	if err = cmd.Wait(); err != nil && !cmd.ProcessState.Exited() {
		fmt.Fprintf(log, "%s%v\n", errorPrefix, cmp.Or(ctx.Err(), err)) // it had no chance to say so
	}
	return err
}
