package report

import (
	"fmt"
	"strconv"

	"github.com/headway/headway/sim"
)

// Figure formats a measure, or a dash if there was nothing to measure.
func Figure(format string, m sim.Measure) string {
	if !m.Exists() {
		return "-"
	}
	return fmt.Sprintf(format, float64(m))
}

// ScoreRows returns the rows of a table with a column for each score, after the labels.
func ScoreRows(scores ...sim.Score) (rows [][]string) {
	line := func(label string, cell func(sim.Score) string) {
		row := []string{label}
		for _, s := range scores {
			row = append(row, cell(s))
		}
		rows = append(rows, row)
	}
	line("episodes", func(s sim.Score) string { return fmt.Sprint(s.Episodes) })
	line("collisions", func(s sim.Score) string { return fmt.Sprint(s.Collisions) })
	line("least gap", func(s sim.Score) string { return Figure("%.2f m", s.MinGap) })
	line("safety (higher is better)", func(s sim.Score) string { return Figure("%.3f", s.Safety) })
	line("discomfort", func(s sim.Score) string { return Figure("%.3f", s.Discomfort) })
	line("tracking error", func(s sim.Score) string { return Figure("%.3f", s.Tracking) })
	line("RMS jerk", func(s sim.Score) string { return Figure("%.2f m/s³", s.RMSJerk) })
	line("mean time gap", func(s sim.Score) string { return Figure("%.2f s", s.MeanTimeGap) })
	line("under 5 s to collision", func(s sim.Score) string { return fmt.Sprintf("%.1f%%", 100*s.TTCBelow5) })
	return rows
}

// Count returns a fact that is good if it is zero, and otherwise bad.
func Count(label string, n int) Fact {
	if n > 0 {
		return Fact{label, strconv.Itoa(n), Bad}
	}
	return Fact{label, "0", Good}
}

// ScoresExplained says what the benchmark's three scores are.
const ScoresExplained = "H is twice the gap over the gap to keep, so its target is 2. Safety is the least H over 2, " +
	"up to 1. Tracking error is the mean of (H − 2)². Discomfort is the mean of acceleration² plus half that of jerk²."
