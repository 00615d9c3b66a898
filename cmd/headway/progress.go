package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/headway/headway/agent"
)

// progress shows how training goes: as a bar on a terminal, and as plain lines in a log.
type progress struct {
	steps  int
	status atomic.Pointer[string]
	screen *mpb.Progress // nil in a log
	bar    *mpb.Bar
}

func newProgress(dir string, steps int) *progress {
	fmt.Fprintf(os.Stderr, "Training into %s. Ctrl-C stops and keeps the best policy.\n", dir)
	p := &progress{steps: steps}
	p.status.Store(new(""))
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.screen = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithRefreshRate(250*time.Millisecond))
		p.bar = p.screen.AddBar(int64(steps), mpb.BarRemoveOnComplete(),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *p.status.Load() })))
	}
	return p
}

func (p *progress) show(point agent.Point) {
	left := "?"
	if point.Updates > 0 {
		seconds := point.Seconds * float64(p.steps-point.Updates) / float64(point.Updates)
		left = (time.Duration(seconds+0.5) * time.Second).String()
	}
	s := point.Score
	status := fmt.Sprintf("%s left  safety %s  discomfort %s  tracking %s  collisions %d",
		left, figure("%.2f", s.Safety), figure("%.2f", s.Discomfort), figure("%.2f", s.Tracking), point.Terminals)
	if p.screen == nil {
		fmt.Fprintf(os.Stderr, "update %d/%d  %s\n", point.Updates, p.steps, status)
		return
	}
	p.status.Store(&status)
	p.bar.SetCurrent(int64(point.Updates))
}

func (p *progress) close() {
	if p.screen != nil {
		p.bar.Abort(true)
		p.screen.Wait()
	}
}
