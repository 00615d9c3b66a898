package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/headway/headway/internal/cli"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/viz/report"
)

// jsonFlag is embedded by every command that reports.
type jsonFlag struct {
	JSON bool `help:"Print one JSON object instead of text."`
}

// printedJSON says that standard output has had its one object.
var printedJSON bool

func printJSON[T any](report T) error {
	printedJSON = true
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(report)
}

// printError says why a command stopped. One that was asked for JSON, and has no
// report, still prints an object. The arguments tell, since they may not have parsed.
func printError(err error, args []string) {
	fmt.Fprintln(os.Stderr, "headway:", err)
	if slices.Contains(args, "--json") && !printedJSON {
		_ = printJSON(map[string]string{"error": err.Error()}) // the exit status says enough
	}
}

// spare refuses an output that would replace an input, or a scenario that was
// meant as one, as in "headway test --junit *.yaml".
func spare(flag, output string, inputs ...string) error {
	old, err := os.Stat(output)
	if err != nil || !old.Mode().IsRegular() {
		return nil
	}
	isOld := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, old)
	}
	if cli.IsScenario(output) || slices.ContainsFunc(inputs, isOld) {
		return fmt.Errorf("%s would overwrite %s; name the file to write after it", flag, output)
	}
	return nil
}

// printTable prints rows of cells in aligned columns.
func printTable(rows [][]string) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	return w.Flush()
}

// figure formats a measure, or a dash if there was nothing to measure.
var figure = report.Figure

// printScores prints scores side by side, under their names if there are several.
func printScores(names []string, scores ...sim.Score) error {
	var rows [][]string
	if len(scores) > 1 {
		rows = append(rows, append([]string{""}, names...))
	}
	return printTable(append(rows, report.ScoreRows(scores...)...))
}

// shellWord quotes text, if need be, for a command that the user may paste.
func shellWord(text string) string {
	if !strings.ContainsAny(text, " \t\n'\"$&|;<>()*?[]{}#~!`") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
