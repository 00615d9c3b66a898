package main

import (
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
	Format     string `required:"" enum:"c,onnx" help:"c: policy and shield as a directory of C99; onnx: the policy alone, as one file." placeholder:"c|onnx"`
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
	next, writeVectors := "To test it, run this there: cc -std=c99 -O2 *.c -lm -o headway_test && ./headway_test", driver.WriteCVectors
	if c.Format == "c" {
		err = driver.WriteC(c.Out)
	} else {
		cli.Moot("ONNX holds no shield", "lead-model")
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
