package report

import (
	"fmt"

	"github.com/headway/headway/sim"
)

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
	line("least gap", func(s sim.Score) string { return s.MinGap.Text("%.2f m") })
	line("safety (higher is better)", func(s sim.Score) string { return s.Safety.Text("%.3f") })
	line("discomfort", func(s sim.Score) string { return s.Discomfort.Text("%.3f") })
	line("tracking error", func(s sim.Score) string { return s.Tracking.Text("%.3f") })
	line("RMS jerk", func(s sim.Score) string { return s.RMSJerk.Text("%.2f m/s³") })
	line("mean time gap", func(s sim.Score) string { return s.MeanTimeGap.Text("%.2f s") })
	line("energy", func(s sim.Score) string { return s.Energy.Text("%.0f Wh/km") })
	line("under 5 s to collision", func(s sim.Score) string { return fmt.Sprintf("%.1f%%", 100*s.TTCBelow5) })
	line("overruled by the shield", func(s sim.Score) string { return fmt.Sprintf("%.1f%% of steps", 100*s.Overruled) })
	line("at the shield's bound", func(s sim.Score) string { return fmt.Sprintf("%.1f%% of steps", 100*s.AtBound) })
	return rows
}

// ScoresExplained says what the benchmark's three scores are.
const ScoresExplained = "H is twice the gap over the gap to keep, so its target is 2. Safety is the least H over 2, " +
	"up to 1. Tracking error is the mean of (H − 2)². Discomfort is the mean of acceleration² plus half that of jerk²."
