package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/playlist"
	"github.com/headway/headway/cmd/internal/rundir"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/plots"
	"github.com/headway/headway/viz/report"
	"github.com/headway/headway/viz/scene"
)

// A plotFile is where to save a plot, if anywhere. A wrong extension is refused
// before any work is done.
type plotFile string

func (p *plotFile) UnmarshalText(text []byte) error {
	*p = plotFile(text)
	_, err := plots.FormatOf(string(text))
	return err
}

func (p plotFile) save(figure func() plots.Figure) error {
	if p == "" {
		return nil
	}
	return figure().Save(string(p))
}

// A videoFile is where to save a video, if anywhere.
type videoFile string

func (v *videoFile) UnmarshalText(text []byte) error {
	if *v = videoFile(text); !strings.EqualFold(filepath.Ext(string(text)), ".gif") {
		return fmt.Errorf("%s: the name of a video must end in .gif", text)
	}
	return nil
}

func (v videoFile) save(ctx context.Context, rate int, build func() *scene.Scene) error {
	if v == "" {
		return nil
	}
	return atomicfile.Write(string(v), func(w io.Writer) error { return build().WriteGIF(ctx, w, rate) })
}

// tradeoffFlag is embedded by the commands that set controllers against each other.
type tradeoffFlag struct {
	Plot plotFile `writes:"png,svg,pdf" help:"Plot comfort against tracking, as PNG, SVG or PDF." placeholder:"FILE"`
}

// pictureFlags are embedded by the commands that drive one episode.
type pictureFlags struct {
	Plot  plotFile  `writes:"png,svg,pdf" help:"Plot the episode, as PNG, SVG or PDF." placeholder:"FILE"`
	Video videoFile `writes:"gif" help:"Film the episode. This needs no display." placeholder:"FILE.gif"`
}

// picture writes the plot and the video that the flags ask for.
func (c *runCmd) picture(ctx context.Context, setup cli.Setup, driven scenarios.Case, o judge.Outcome, trace sim.Trace) error {
	cfg, err := driven.Config(setup.Config.Config)
	if err != nil {
		return err
	}
	return errors.Join(
		c.Plot.save(func() plots.Figure { return plots.Episode(o.Name, trace, report.Moments(o)...) }),
		c.Video.save(ctx, scene.FrameRate, func() *scene.Scene {
			return scene.New(o.Name, scene.Car{Name: setup.Kind.Name, Trace: trace, Config: cfg})
		}),
	)
}

// picture writes the plot of the wave, and the video, that the flags ask for.
func (c *platoonCmd) picture(ctx context.Context, setup cli.Setup, driven scenarios.Case, cars playlist.Platoon) error {
	cfg, err := driven.Config(setup.Config.Config)
	if err != nil {
		return err
	}
	title := cars.Title(driven.Name, setup.Kind.Name)
	return errors.Join(
		c.Plot.save(func() plots.Figure { return plots.Wave(title, cars) }),
		c.Video.save(ctx, scene.FrameRate, func() *scene.Scene { return cars.Scene(title, cfg) }),
	)
}

// alsoShow has the runner show each trace to one more function.
func alsoShow(runner *judge.Runner, show func(judge.Outcome, sim.Trace) error) {
	if before := runner.Trace; before != nil {
		runner.Trace = func(o judge.Outcome, trace sim.Trace) error { return errors.Join(before(o, trace), show(o, trace)) }
	} else {
		runner.Trace = show
	}
}

type videoCmd struct {
	Out videoFile `writes:"gif" required:"" help:"The video." placeholder:"FILE.gif"`
	FPS int       `default:"20" help:"Frames a second; fewer make a smaller file (default: ${default})." placeholder:"N"`
	playlist.Flags
}

func (c *videoCmd) Validate() error { return check.Range("--fps", c.FPS, 1, 50) }

func (c *videoCmd) Run(ctx context.Context) error {
	list, _, err := c.Open()
	if err != nil {
		return err
	}
	first, _, err := list.Seek(0, 1)
	if err != nil {
		return err
	}
	return c.Out.save(ctx, c.FPS, func() *scene.Scene { return first })
}

type plotCmd struct {
	Episode  plotEpisodeCmd  `cmd:"" help:"Plot a trace."`
	Learning plotLearningCmd `cmd:"" help:"Plot learning curves, with the spread over seeds."`
	Policy   plotPolicyCmd   `cmd:"" help:"Plot a controller's command over gap and closing speed, with the safe region."`
}

type plotOutFlag struct {
	Out plotFile `writes:"png,svg,pdf" required:"" help:"The plot, as PNG, SVG or PDF." placeholder:"FILE"`
}

type plotEpisodeCmd struct {
	Trace string `arg:"" help:"A trace, as written by --trace or --traces."`
	plotOutFlag
}

func (c *plotEpisodeCmd) Run() error {
	trace, err := playlist.ReadTrace(c.Trace)
	if err != nil {
		return err
	}
	return plots.Episode(filepath.Base(c.Trace), trace).Save(string(c.Out))
}

type plotLearningCmd struct {
	Dirs    []string       `arg:"" sep:"none" help:"Runs, or directories of runs such as a sweep. Runs that differ only in their seed share a curve."`
	Against plots.Progress `enum:"updates,steps,seconds" default:"updates" help:"The horizontal axis: ${enum} (default: ${default})." placeholder:"X"`
	plotOutFlag
}

func (c *plotLearningCmd) Run() error {
	variants, err := rundir.Variants(c.Dirs...)
	if err != nil {
		return err
	}
	return plots.Learning("", c.Against, variants...).Save(string(c.Out))
}

type plotPolicyCmd struct {
	Controller string  `arg:"" default:"default" help:"A run directory, a policy file, or any other controller."`
	Speed      float64 `default:"25" help:"The car's speed, in m/s (default: ${default})." placeholder:"SPEED"`
	TimeGap    float64 `default:"1.5" help:"The time gap to keep, in s (default: ${default})." placeholder:"SECONDS"`
	plotOutFlag
	cli.EpisodeFlags
}

func (c *plotPolicyCmd) Validate() error {
	if err := check.Range("--speed", c.Speed, 0, 60); err != nil {
		return err
	}
	return check.Range("--time-gap", c.TimeGap, sim.MinTimeGap, sim.MaxTimeGap)
}

func (c *plotPolicyCmd) Run() error {
	setup, err := c.SetupFor(c.Controller)
	if err != nil {
		return err
	}
	figure, err := plots.Policy(setup.Kind.Name, setup.Config.Config, setup.Controller, plots.Cruise{Speed: c.Speed, TimeGap: c.TimeGap})
	if err != nil {
		return err
	}
	return figure.Save(string(c.Out))
}
