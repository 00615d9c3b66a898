package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/export"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/scenarios"
)

type exportCmd struct {
	Controller string `arg:"" optional:"" default:"default" help:"Run directory or policy file (default: the built-in policy)."`
	Format     string `required:"" enum:"c,fmu,onnx" help:"c: policy and shield as a directory of C99; fmu: the same for FMI 2.0 co-simulation; onnx: the policy alone." placeholder:"c|fmu|onnx"`
	ShieldOnly bool   `help:"Leave the policy out, to put the shield around your own controller's request."`
	Out        string `writes:"{format}" into:"headway*.[ch]" required:"" help:"Directory or file to write." placeholder:"PATH"`
	Vectors    string `writes:"csv" help:"Also write Go's inputs and outputs over every built-in scenario, to check a port against." placeholder:"FILE.csv"`
	cli.SettingsFlags
}

func (c *exportCmd) Run() error {
	setup, err := c.SetupFor(c.Controller)
	if err != nil {
		return err
	}
	driver, err := export.New(setup.Kind, setup.Config.Config)
	if err != nil {
		return err
	}
	if c.ShieldOnly {
		driver = driver.ShieldOnly()
	}
	next, writeVectors := "To test it, run this there: cc -std=c99 -O2 *.c -lm -o headway_test && ./headway_test", driver.WriteCVectors
	switch compiler := export.Compiler(); {
	case c.Format == "c":
		err = driver.WriteC(c.Out)
	case c.Format == "fmu":
		next, writeVectors = "It holds its sources, and a binary for this system.", driver.WriteFMUVectors
		if compiler == nil {
			next = "It holds its sources but no binary, as no C compiler was found; CC names one."
		}
		err = atomicfile.Write(c.Out, func(w io.Writer) error { return driver.WriteFMU(w, compiler) })
	case c.ShieldOnly:
		err = errors.New("--shield-only needs --format c or fmu: ONNX holds no shield")
	default:
		cli.Ignore("ONNX holds no shield", "lead-model")
		if c.Preset != nil || c.Config != "" {
			cli.Tell([]string{"ONNX holds no shield, so most settings of --preset and --config have no effect on it."})
		}
		next, writeVectors = "It holds no shield: its inputs low_mps2 and high_mps2 must come from one.", driver.WriteONNXVectors
		err = atomicfile.Write(c.Out, driver.WriteONNX)
	}
	if err == nil && c.Vectors != "" {
		err = atomicfile.Write(c.Vectors, func(w io.Writer) error {
			cases, err := scenarios.BuiltIn(scenarios.Suites()...)
			if err != nil {
				return err
			}
			return writeVectors(w, cases)
		})
	}
	if err == nil {
		fmt.Fprintf(os.Stderr, "Wrote %s. %s\n", c.Out, next)
	}
	return err
}
