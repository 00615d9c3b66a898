// Headway trains, tests and compares adaptive cruise controllers that drive
// behind a safety shield. Run "headway --help" for its commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/alecthomas/kong"

	"github.com/headway/headway/cmd/internal/cli"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Train     trainCmd     `cmd:"" help:"Learn a controller."`
	Run       runCmd       `cmd:"" help:"Drive one scenario or recording."`
	Eval      evalCmd      `cmd:"" help:"Score a controller over many episodes."`
	Test      testCmd      `cmd:"" help:"Judge a controller against scenarios and their expectations."`
	Scenarios scenariosCmd `cmd:"" help:"List the built-in scenarios, or print one to start from."`
	Platoon   platoonCmd   `cmd:"" help:"Drive a line of cars behind one leader, and see whether a wave grows."`
	Falsify   falsifyCmd   `cmd:"" help:"Search for the traffic that brings a controller closest to a crash."`
	Compare   compareCmd   `cmd:"" help:"Set controllers side by side on the same episodes."`
	Sweep     sweepCmd     `cmd:"" help:"Train many settings and seeds, here or on Slurm."`
	Plot      plotCmd      `cmd:"" help:"Plot a trace, learning curves or a policy."`
	Video     videoCmd     `cmd:"" help:"Film what headway-view would show, without a display."`
	Env       envCmd       `cmd:"" help:"Serve the training environment to your own agent."`
	Fit       fitCmd       `cmd:"" help:"Find a car's settings from a log of a drive."`
	Car       carCmd       `cmd:"" help:"Say how fast a car may drive and how closely it may follow, and why."`
	Export    exportCmd    `cmd:"" help:"Write a policy with its shield as C or an FMU, or alone as ONNX."`
}

// Exit statuses.
const (
	exitFailed      = 1 // a test failed
	exitBadInput    = 2
	exitInterrupted = 130
)

// errFailed is returned by a command that has reported a failed test.
var errFailed = errors.New("a test failed")

func main() {
	// The ballast is never touched, so it takes no memory, but it counts towards the heap. That
	// spares a short command the collections at 4, 8 and 16 MB, which take a tenth of its time.
	ballast := make([]byte, 12<<20)
	status := run(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func newParser(ctx context.Context) *kong.Kong {
	return kong.Must(&commands{},
		kong.Name("headway"),
		kong.Description("Learn and test adaptive cruise controllers behind a safety shield. While that says \"guaranteed\", the gap stays "+
			"at 2 m or more, for any lead that brakes at up to 10 m/s², if car and sensors keep within their declared errors."),
		kong.Writers(stdout, os.Stderr),
		kong.Exit(func(status int) { // after --help or --version
			if stdout.err != nil {
				status = exitBadInput
			}
			os.Exit(status)
		}),
		kong.Vars{"version": cli.Version()},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	)
}

func run(args []string) int {
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(1, len(args)):], "--help")
	}
	ctx := cli.Interrupt()
	command, err := cli.Parse(newParser(ctx), args)
	if err != nil {
		printError(err, args)
		if e, ok := errors.AsType[*kong.ParseError](err); ok {
			fmt.Fprintf(os.Stderr, "Run \"%s --help\" for usage.\n", cmp.Or(e.Context.Selected(), e.Context.Model.Node).FullPath())
		}
		return exitBadInput
	}

	// These two tidy up after Ctrl-C themselves: a summary to write, jobs to withdraw.
	if name := command.Selected().Name; name == "train" || name == "sweep" {
		err = command.Run()
	} else if err = cli.Promptly(ctx, func() error { return command.Run() }); errors.Is(err, cli.ErrAbandoned) {
		printError(errors.New("interrupted"), args)
		return exitInterrupted
	}
	if stdout.err != nil && !errors.Is(err, stdout.err) {
		err = stdout.err // a verdict that nobody could read is none
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return exitFailed
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		printError(errors.New("interrupted"), args)
		return exitInterrupted
	default:
		printError(err, args)
		return exitBadInput
	}
}
