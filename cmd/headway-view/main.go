// Headway-view shows cruise controllers and their shield at work, in a window.
// Run "headway-view --help" for its flags, and press H in the window for its keys.
package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/playlist"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/viz/viewer"
	"github.com/headway/headway/viz/window"
)

type command struct {
	playlist.Flags
	At         *float64         `help:"Start paused at this time of the first episode." placeholder:"SECONDS"`
	Screenshot string           `writes:"png" help:"Save one frame and exit." placeholder:"FILE.png"`
	Size       size             `default:"1280x720" help:"Size of the window or screenshot (default: ${default})." placeholder:"WxH"`
	Drive      bool             `help:"Start by trying to crash it: the keyboard drives the traffic."`
	Stats      bool             `help:"On closing, print the frame rate and the time to the first frame."`
	Version    kong.VersionFlag `help:"Print the version."`
}

type size image.Point

func (s *size) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(strings.ToLower(string(text))+"\n", "%dx%d\n", &s.X, &s.Y); err != nil {
		return fmt.Errorf("%q is not a size such as 1920x1080", text)
	}
	return errors.Join(check.Range("width", s.X, 320, 8192), check.Range("height", s.Y, 180, 8192))
}

func (c *command) Validate() error {
	if c.Screenshot != "" && !strings.EqualFold(filepath.Ext(c.Screenshot), ".png") {
		return fmt.Errorf("%s: the name of a screenshot must end in .png", c.Screenshot)
	}
	if c.Screenshot != "" && c.Stats {
		return errors.New("--stats needs a window, which --screenshot does not open")
	}
	if c.Drive && c.At != nil {
		return errors.New("--at has no use with --drive, which starts at 0 s")
	}
	if c.At != nil {
		return check.Range("--at", *c.At, 0, 1e12)
	}
	return nil
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	const exitBadInput = 2
	var c command
	parser := kong.Must(&c,
		kong.Name("headway-view"),
		kong.Description("Watch cruise controllers and their shield at work. Press H in the window for its keys."),
		kong.Vars{"version": cli.Version()},
	)
	_, err := cli.Parse(parser, args)
	if err == nil {
		err = c.show(cli.Interrupt())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "headway-view:", cli.Explain(err, args))
		return exitBadInput
	}
	return 0
}

func (c *command) show(ctx context.Context) (err error) {
	started := time.Now()
	var v *viewer.Viewer
	if err := cli.Promptly(ctx, func() error {
		list, ego, err := c.Open()
		if err == nil {
			v, err = viewer.New(list, ego)
		}
		return err
	}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.Close()) }()
	if c.Drive {
		v.Press('d')
	}
	if c.At != nil {
		v.PauseAt(*c.At)
	}
	if c.Screenshot != "" {
		return atomicfile.Write(c.Screenshot, func(w io.Writer) error { return v.Scene().WritePNG(w, image.Point(c.Size), v.View()) })
	}

	stats, err := window.Run(ctx, v, image.Point(c.Size))
	if err == nil && c.Stats {
		_, err = fmt.Printf("first frame after %.2f s, then %d frames at %.0f a second\n",
			stats.FirstFrame.Sub(started).Seconds(), stats.Frames, float64(stats.Frames)/max(stats.Playing.Seconds(), 1e-9))
	}
	return err
}
