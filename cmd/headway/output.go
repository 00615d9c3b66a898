package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/headway/headway/sim"
)

// jsonFlag is embedded by every command that reports.
type jsonFlag struct {
	JSON bool `help:"Print one JSON object instead of text."`
}

func printJSON[T any](report T) error {
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(report)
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
func figure(format string, m sim.Measure) string {
	if !m.Exists() {
		return "-"
	}
	return fmt.Sprintf(format, float64(m))
}

// printScores prints scores side by side, under their names if there are several.
func printScores(names []string, scores ...sim.Score) error {
	var rows [][]string
	if len(scores) > 1 {
		rows = append(rows, append([]string{""}, names...))
	}
	line := func(label string, cell func(sim.Score) string) {
		row := []string{label}
		for _, s := range scores {
			row = append(row, cell(s))
		}
		rows = append(rows, row)
	}
	line("episodes", func(s sim.Score) string { return fmt.Sprint(s.Episodes) })
	line("collisions", func(s sim.Score) string { return fmt.Sprint(s.Collisions) })
	line("least gap", func(s sim.Score) string { return figure("%.2f m", s.MinGap) })
	line("safety (higher is better)", func(s sim.Score) string { return figure("%.3f", s.Safety) })
	line("discomfort", func(s sim.Score) string { return figure("%.3f", s.Discomfort) })
	line("tracking error", func(s sim.Score) string { return figure("%.3f", s.Tracking) })
	line("RMS jerk", func(s sim.Score) string { return figure("%.2f m/s³", s.RMSJerk) })
	line("mean time gap", func(s sim.Score) string { return figure("%.2f s", s.MeanTimeGap) })
	line("under 5 s to collision", func(s sim.Score) string { return fmt.Sprintf("%.1f%%", 100*s.TTCBelow5) })
	return printTable(rows)
}

// shellWord quotes text, if need be, for a command that the user may paste.
func shellWord(text string) string {
	if !strings.ContainsAny(text, " \t\n'\"$&|;<>()*?[]{}#~!`") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
