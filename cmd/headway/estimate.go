package main

import "github.com/headway/headway/internal/stats"

// estimate formats a mean and, if it has one, the margin of its interval.
func estimate(format string, e stats.Estimate) string {
	if !e.Margin().Exists() {
		return figure(format, e.Mean)
	}
	return figure(format, e.Mean) + " ± " + figure(format, e.Margin())
}

// percent is [estimate] for a share.
func percent(format string, e stats.Estimate) string {
	e.Mean, e.Low, e.High = 100*e.Mean, 100*e.Low, 100*e.High
	return estimate(format+"%%", e)
}
