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
