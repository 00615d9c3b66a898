package rundir

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/report"
)

// grace is how long scoring may go on after Ctrl-C. That is enough for a small
// network; a wide one can need minutes.
const grace = 700 * time.Millisecond

// conclude writes the best policy's report and its summary. If it is
// interrupted before it has the score, it leaves the run unfinished, and unscored.
func (r *Run) conclude(ctx context.Context, trainer *train.Trainer, checkpoints time.Duration) (*Summary, error) {
	best, curve := trainer.Best(), trainer.Curve()
	last := curve[len(curve)-1]
	summary := Summary{
		Dir: r.Dir, Finished: trainer.Done(), Updates: last.Updates - last.Refinements, Refinements: last.Refinements,
		BestUpdates: best.Updates, EnvSteps: last.EnvSteps,
		Seconds: last.Seconds, CheckpointSeconds: checkpoints.Seconds(), TrainingCollisions: last.Terminals,
	}
	if last.Updates > 0 {
		summary.UpdatesPerSecond = float64(summary.Updates) / last.Learning
	}
	if _, err := os.Stat(r.path(spareCurveFile)); err == nil {
		summary.Notes = append(summary.Notes, fmt.Sprintf(
			"%s could not be replaced, as when a spreadsheet has it open. The whole curve is in %s.", curveFile, r.path(spareCurveFile)))
	}

	type assessment struct {
		score     sim.Score
		page      report.Page
		shortfall string
		err       error
	}
	// An episode cannot be interrupted, so the work is left behind if need be. It writes nothing.
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, abandon) })()
	assessed := make(chan assessment, 1)
	go func(s Summary) {
		var a assessment
		if s.Eval, a.err = best.Score(work, scoreEpisodes, scoreSeed); a.err == nil {
			a.score = s.Eval
			a.page, a.err = r.page(&s, curve, best)
		}
		if a.err == nil && s.Finished {
			a.shortfall, a.err = trainer.Shortfall(work)
		}
		if work.Err() == nil {
			assessed <- a
		}
	}(summary)

	select {
	case a := <-assessed:
		if a.err != nil {
			return nil, a.err
		}
		if summary.Eval = a.score; a.shortfall != "" {
			summary.Notes = append(summary.Notes, a.shortfall)
		}
		if err := a.page.Save(r.path(ReportFile)); err != nil {
			return nil, err
		}
	case <-work.Done():
		summary.Finished, summary.Eval = false, sim.Summarize(nil)
	}
	return &summary, atomicfile.WriteJSON(r.path(summaryFile), summary)
}
