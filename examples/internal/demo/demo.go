// Package demo is what the papers' examples share: flags, output, and the
// penalty method that the guards are compared with.
package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"github.com/headway/headway/internal/fanout"
	"github.com/headway/headway/viz/plots"
)

// Flags is embedded by every [Experiment].
type Flags struct {
	JSON bool   `help:"Print one JSON object instead of a table."`
	Seed uint64 `default:"1" help:"Seed of the data and the weights."`
	Plot string `default:"runs/examples/${name}.png" placeholder:"FILE" help:"Where to save the plot, as PNG, SVG or PDF (${default})."`
}

// Common returns the flags themselves, from a struct that embeds them.
func (f Flags) Common() Flags { return f }

// Rand returns one of the seed's independent random streams.
func (f Flags) Rand(stream int) *rand.Rand { return rand.New(rand.NewPCG(f.Seed, uint64(stream))) }

// An Experiment is a struct of flags that runs.
type Experiment interface {
	Common() Flags
	Run() (Report, error)
}

// A Report is an experiment's result. Its exported fields are its JSON.
type Report interface {
	Lines() []string // with tabs between a table's columns
	Figure() plots.Figure
}

// Main parses the command line into e, runs it, and prints its report.
func Main(name, description string, e Experiment) {
	parser := kong.Must(e, kong.Name(name), kong.Description(description), kong.Vars{"name": name})
	_, err := parser.Parse(os.Args[1:])
	if err == nil {
		err = run(e)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(2)
	}
}

func run(e Experiment) error {
	if _, err := plots.FormatOf(e.Common().Plot); err != nil {
		return err
	}
	report, err := e.Run()
	if err != nil {
		return err
	}
	if err := show(report, e.Common().JSON); err != nil {
		return err
	}
	if err := report.Figure().Save(e.Common().Plot); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Saved the plot as", e.Common().Plot)
	return nil
}

func show(report Report, asJSON bool) error {
	if asJSON {
		out := json.NewEncoder(os.Stdout)
		out.SetIndent("", "  ")
		return out.Encode(report)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, line := range report.Lines() {
		fmt.Fprintln(table, line)
	}
	return table.Flush()
}

// Each returns the results of jobs 0 to n − 1, which it runs on every core, or
// the error of the first that fails.
func Each[T any](n int, job func(i int) (T, error)) ([]T, error) {
	results, errs := make([]T, n), make([]error, n)
	fanout.Each(n, func(i int) { results[i], errs[i] = job(i) })
	return results, cmp.Or(errs...)
}
