package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/sim"
)

// progress shows how training goes: as a bar on a terminal, and as plain lines in a log.
type progress struct {
	steps, refinements int
	// weight is about how many of TD3's updates take as long as one of refinement.
	weight float64
}

func newProgress(cfg agent.Config) progress {
	perEpisode := 20.0
	if cfg.Traffic == sim.Paper { // whose episodes are three times as long
		perEpisode *= 3
	}
	return progress{cfg.Training.Steps, cfg.Refinements(), perEpisode * float64(cfg.Refine.Episodes)}
}

func (p progress) show(point train.Point) {
	weight := p.weight
	if point.Refinements > 0 {
		weight = (point.Seconds - point.Learning) / float64(point.Refinements) * float64(p.steps) / point.Learning
	}
	done := (float64(point.Updates-point.Refinements) + weight*float64(point.Refinements)) / (float64(p.steps) + weight*float64(p.refinements))
	left := "?"
	if done > 0 {
		left = (time.Duration(point.Seconds*(1-done)/done+0.5) * time.Second).String()
	}
	s := point.Score
	status := fmt.Sprintf("%s left  safety %s  discomfort %s  tracking %s  collisions %d",
		left, s.Safety.Text("%.2f"), s.Discomfort.Text("%.2f"), s.Tracking.Text("%.2f"), point.Terminals)
	if width, ok := lineWidth(); ok {
		fmt.Fprintf(os.Stderr, "\r%-*.*s", width, width, bar(int(1000*done), 1000, width-len(status))+status)
	} else {
		fmt.Fprintf(os.Stderr, "update %d/%d  %s\n", point.Updates, p.steps+p.refinements, status)
	}
}

// close wipes the bar.
func (progress) close() {
	if width, ok := lineWidth(); ok {
		fmt.Fprintf(os.Stderr, "\r%*s\r", width+ctrlCWidth, "")
	}
}

// ctrlCWidth is that of the "^C" that a terminal echoes after the bar.
const ctrlCWidth = 2

// lineWidth returns the columns for a line that never wraps, if there is a terminal.
func lineWidth() (int, bool) {
	columns, _, err := term.GetSize(int(os.Stderr.Fd()))
	if columns == 0 { // a new pseudo-terminal has no size
		columns = 80
	}
	return max(0, columns-ctrlCWidth-1), err == nil
}

// bar draws done out of total in at most so many columns.
func bar(done, total, columns int) string {
	cells := min(columns-len("[] "), 40)
	if cells < 3 {
		return ""
	}
	return fmt.Sprintf("[%-*s] ", cells, strings.Repeat("=", cells*done/total))
}
