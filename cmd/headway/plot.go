package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/cmd/internal/sweep"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
	"github.com/headway/headway/viz/plots"
)

type plotCmd struct {
	Episode  plotEpisodeCmd  `cmd:"" help:"Plot a trace."`
	Learning plotLearningCmd `cmd:"" help:"Plot learning curves, with the spread over seeds."`
	Policy   plotPolicyCmd   `cmd:"" help:"Plot a controller's command over gap and closing speed, with the safe region."`
}

type plotOutFlag struct {
	Out plotFile `writes:"png,svg,pdf" required:"" help:"The plot, as PNG, SVG or PDF." placeholder:"FILE"`
}

type plotEpisodeCmd struct {
	Trace string  `arg:"" help:"A trace, as written by --trace or --traces."`
	Title *string `help:"Title above the plot, which may be empty (default: the file's name)." placeholder:"TEXT"`
	plotOutFlag
}

func (c *plotEpisodeCmd) Run() error {
	trace, err := tracefile.Load(c.Trace)
	if err != nil {
		return err
	}
	return plots.Episode(*cmp.Or(c.Title, new(filepath.Base(c.Trace))), trace).Save(string(c.Out))
}

type plotLearningCmd struct {
	Dirs    []string       `arg:"" sep:"none" help:"Runs, or directories of runs such as a sweep. Runs that differ only in their seed share a curve. LABEL=DIR names it."`
	Show    []plots.Curve  `default:"reward,training_collisions,discomfort,tracking" help:"Columns of curve.csv to plot, a panel each (default: ${default})." placeholder:"NAME"`
	Title   string         `help:"Title above the plot." placeholder:"TEXT"`
	Against plots.Progress `enum:"updates,steps,seconds" default:"updates" help:"The horizontal axis: ${enum} (default: ${default})." placeholder:"X"`
	plotOutFlag
}

func (c *plotLearningCmd) Run() error {
	var sources []rundir.Source
	for _, arg := range c.Dirs {
		source := labelled(arg)
		variants := sweep.Variants(source.Dir)
		if source.Label != "" || variants == nil {
			variants = []rundir.Source{source}
		}
		sources = append(sources, variants...)
	}
	variants, err := rundir.Variants(sources...)
	if err != nil {
		return err
	}
	figure, err := plots.Curves(c.Title, c.Against, c.Show, variants...)
	if err != nil {
		return fmt.Errorf("--show: %w", err)
	}
	return figure.Save(string(c.Out))
}

// labelled splits LABEL=DIR. Both may hold "=", so the shortest label that leaves a directory wins.
func labelled(arg string) rundir.Source {
	for dir, more := arg, true; more; _, dir, more = strings.Cut(dir, "=") {
		if _, err := os.Stat(dir); err == nil {
			return rundir.Source{Label: strings.TrimSuffix(strings.TrimSuffix(arg, dir), "="), Dir: dir}
		}
	}
	return rundir.Source{Dir: arg}
}

type plotPolicyCmd struct {
	Controller string            `arg:"" default:"default" help:"A run directory, a policy file, or any other controller."`
	Speed      scenarios.Speed   `default:"25" help:"The car's speed: m/s, or as in 100km/h (default: ${default})." placeholder:"SPEED"`
	TimeGap    scenarios.Seconds `default:"1.5" help:"The time gap to keep, in s (default: ${default})." placeholder:"SECONDS"`
	plotOutFlag
	cli.EpisodeFlags
}

func (c *plotPolicyCmd) Validate() error {
	return cmp.Or(check.Range("--speed, in m/s,", c.Speed, 0, 60), check.Range("--time-gap", c.TimeGap, sim.MinTimeGap, sim.MaxTimeGap))
}

func (c *plotPolicyCmd) Run() error {
	setup, err := c.SetupFor(c.Controller)
	if err != nil {
		return err
	}
	figure, err := plots.Policy(setup.Kind.Name, setup.Config.Config, setup.Controller, plots.Cruise{Speed: float64(c.Speed), TimeGap: float64(c.TimeGap)})
	if err != nil {
		return err
	}
	return figure.Save(string(c.Out))
}
