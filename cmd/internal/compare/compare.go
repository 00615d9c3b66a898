// Package compare sets controllers side by side on the same episodes.
package compare

import (
	"github.com/headway/headway/cmd/internal/stats"
	"github.com/headway/headway/sim"
)

// A Comparison has one entry for each controller. The first is the baseline.
type Comparison struct {
	Controllers []Entry `json:"controllers"`

	baseline []sim.Result
}

// An Entry holds one controller's figures.
type Entry struct {
	Name string `json:"name"`
	sim.Score
	// Intervals holds each metric, by its key.
	Intervals map[string]stats.Estimate `json:"intervals"`
	// Differences holds the same less the baseline's, episode by episode. That cancels
	// the luck of the traffic, which is most of each interval. The baseline has none.
	Differences map[string]stats.Estimate `json:"differences,omitempty"`
}

// A metric is a figure of an episode, to be averaged.
type metric struct {
	key, label string
	// unit is "%" for a share.
	unit string

	// Either measure or event is set.
	measure func(*sim.Result) sim.Measure
	event   func(*sim.Result) bool
}

// metrics lists what is compared.
var metrics = []metric{
	{key: "collision_rate", label: "episodes with a collision", unit: "%", event: func(r *sim.Result) bool { return r.Collision }},
	{key: "safety", label: "safety (higher is better)", measure: func(r *sim.Result) sim.Measure { return r.Safety }},
	{key: "discomfort", label: "discomfort", measure: func(r *sim.Result) sim.Measure { return r.Discomfort }},
	{key: "tracking", label: "tracking error", measure: func(r *sim.Result) sim.Measure { return r.Tracking }},
	{key: "rms_jerk_mps3", label: "RMS jerk", unit: "m/s³", measure: func(r *sim.Result) sim.Measure { return sim.Measure(r.RMSJerk) }},
	{key: "mean_time_gap_s", label: "mean time gap", unit: "s", measure: func(r *sim.Result) sim.Measure { return r.MeanTimeGap }},
	{key: "ttc_below_5s", label: "under 5 s to collision", unit: "%", event: func(r *sim.Result) bool { return r.MinTTC < 5 }},
	{key: "overruled", label: "steps the shield overruled", unit: "%", measure: func(r *sim.Result) sim.Measure { return sim.Measure(r.Overruled) }},
	{key: "at_bound", label: "steps at the shield's bound", unit: "%", measure: func(r *sim.Result) sim.Measure { return sim.Measure(r.AtBound) }},
	{key: "emergency_rate", label: "episodes with an emergency", unit: "%", event: func(r *sim.Result) bool { return r.Emergency > 0 }},
}

// isEvent says that an episode either has it or not, so that its interval is lopsided.
func (m metric) isEvent() bool { return m.event != nil }

func (m metric) of(r *sim.Result) sim.Measure {
	switch {
	case !m.isEvent():
		return m.measure(r)
	case m.event(r):
		return 1
	}
	return 0
}

func (m metric) estimate(results []sim.Result) stats.Estimate {
	if !m.isEvent() {
		return stats.Mean(len(results), func(i int) sim.Measure { return m.of(&results[i]) })
	}
	events := 0
	for i := range results {
		events += int(m.of(&results[i]))
	}
	return stats.Share(events, len(results))
}

// Add enters a controller's results, which are for the same episodes as the first's.
func (c *Comparison) Add(name string, results []sim.Result) {
	e := Entry{Name: name, Score: sim.Summarize(results), Intervals: map[string]stats.Estimate{}}
	for _, m := range metrics {
		e.Intervals[m.key] = m.estimate(results)
	}
	if len(c.Controllers) == 0 {
		c.baseline = results
	} else {
		e.Differences = map[string]stats.Estimate{}
		for _, m := range metrics {
			e.Differences[m.key] = stats.Mean(len(results), func(i int) sim.Measure { return m.of(&results[i]) - m.of(&c.baseline[i]) })
		}
	}
	c.Controllers = append(c.Controllers, e)
}
