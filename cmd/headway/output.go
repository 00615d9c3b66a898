package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/kballard/go-shellquote"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/report"
)

// stdout is where every command prints. It keeps its first error, which fails the
// command, so that no print need be checked.
var stdout = &stickyWriter{w: os.Stdout}

type stickyWriter struct {
	w   io.Writer
	err error
}

func (s *stickyWriter) Write(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.w.Write(p)
	}
	return n, s.err
}

// jsonFlag is embedded by every command that reports.
type jsonFlag struct {
	JSON bool `help:"Print one JSON object instead of text."`
}

// printedJSON says that standard output has had its one object.
var printedJSON bool

func printJSON[T any](report T) error {
	printedJSON = true
	out := json.NewEncoder(stdout)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(report)
}

// printError says why a command stopped. One that was asked for JSON, and has no
// report, still prints an object. The arguments tell, since they may not have parsed.
func printError(err error, args []string) {
	fmt.Fprintln(os.Stderr, "headway:", cli.Explain(err, args))
	if slices.Contains(args, "--json") && !printedJSON {
		_ = printJSON(map[string]string{"error": err.Error()}) // the exit status says enough
	}
}

// printTable prints rows of cells in aligned columns.
func printTable(rows [][]string) error {
	w := tabwriter.NewWriter(stdout, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i := range row {
			cells[i] = cli.Plain(row[i])
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	return w.Flush()
}

// printScores prints scores side by side, under their names if there are several.
func printScores(names []string, scores ...sim.Score) error {
	var rows [][]string
	if len(scores) > 1 {
		rows = append(rows, append([]string{""}, names...))
	}
	return printTable(append(rows, report.ScoreRows(scores...)...))
}

// printBarrierUse prints what a CAffNet policy's rows did, and nothing for nil.
func printBarrierUse(use *agent.BarrierUse) error {
	if use == nil {
		return nil
	}
	percent := func(n int) float64 { return 100 * float64(n) / float64(max(1, use.Steps)) }
	_, err := fmt.Fprintf(stdout, "\nBarrier rows changed the command in %.1f%% of the actor's %d steps, by up to %.2f m/s², and were relaxed in %.2f%%.\n",
		percent(use.Changed), use.Steps, use.MaxChange, percent(use.Relaxed))
	return err
}

// timeToCollision leaves out the digits of a time too long to mean anything.
func timeToCollision(ttc sim.Measure) string {
	if ttc.Exists() && ttc > 99 {
		return "> 99 s"
	}
	return ttc.Text("%.1f s")
}

// shellPath spells a path for a command that the user may paste. Slashes, which
// Windows takes too, need no quoting.
func shellPath(path string) string { return shellquote.Join(filepath.ToSlash(path)) }
