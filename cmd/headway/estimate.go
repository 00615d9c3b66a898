package main

import "github.com/headway/headway/internal/stats"

// estimate formats a mean and, if it has one, the margin of its interval.
func estimate(format string, e stats.Estimate) string {
	if !e.Margin().Exists() {
		return figure(format, e.Mean)
	}
	return figure(format, e.Mean) + " ± " + figure(format, e.Margin())
}

// percent scales a share for printing.
func percent(e stats.Estimate) stats.Estimate {
	e.Mean, e.Low, e.High = 100*e.Mean, 100*e.Low, 100*e.High
	return e
}
