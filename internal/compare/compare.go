// Package compare sets controllers side by side on the same episodes.
package compare

import (
	"github.com/headway/headway/internal/stats"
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
	// Intervals holds each of [Metrics], by its key.
	Intervals map[string]stats.Estimate `json:"intervals"`
	// Differences holds the same less the baseline's, episode by episode. That cancels
	// the luck of the traffic, which is most of each interval. The baseline has none.
	Differences map[string]stats.Estimate `json:"differences,omitempty"`
}

// A Metric is a figure of an episode, to be averaged.
type Metric struct {
	Key, Label string
	// Unit is "%" for a share.
	Unit string

	// Either measure or event is set.
	measure func(*sim.Result) sim.Measure
	event   func(*sim.Result) bool
}

// Metrics lists what is compared.
var Metrics = []Metric{
	{Key: "collision_rate", Label: "episodes with a collision", Unit: "%", event: func(r *sim.Result) bool { return r.Collision }},
	{Key: "safety", Label: "safety (higher is better)", measure: func(r *sim.Result) sim.Measure { return r.Safety }},
	{Key: "discomfort", Label: "discomfort", measure: func(r *sim.Result) sim.Measure { return r.Discomfort }},
	{Key: "tracking", Label: "tracking error", measure: func(r *sim.Result) sim.Measure { return r.Tracking }},
	{Key: "rms_jerk_mps3", Label: "RMS jerk", Unit: "m/s³", measure: func(r *sim.Result) sim.Measure { return sim.Measure(r.RMSJerk) }},
	{Key: "mean_time_gap_s", Label: "mean time gap", Unit: "s", measure: func(r *sim.Result) sim.Measure { return r.MeanTimeGap }},
	{Key: "ttc_below_5s", Label: "under 5 s to collision", Unit: "%", event: func(r *sim.Result) bool { return r.MinTTC < 5 }},
	{Key: "overruled", Label: "steps the shield overruled", Unit: "%", measure: func(r *sim.Result) sim.Measure { return sim.Measure(r.Overruled) }},
	{Key: "emergency_rate", Label: "episodes with an emergency", Unit: "%", event: func(r *sim.Result) bool { return r.Emergency > 0 }},
}

// IsEvent says that an episode either has it or not, so that its interval is lopsided.
func (m Metric) IsEvent() bool { return m.event != nil }

func (m Metric) of(r *sim.Result) sim.Measure {
	switch {
	case !m.IsEvent():
		return m.measure(r)
	case m.event(r):
		return 1
	}
	return 0
}

func (m Metric) estimate(results []sim.Result) stats.Estimate {
	if !m.IsEvent() {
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
	for _, m := range Metrics {
		e.Intervals[m.Key] = m.estimate(results)
	}
	if len(c.Controllers) == 0 {
		c.baseline = results
	} else {
		e.Differences = map[string]stats.Estimate{}
		for _, m := range Metrics {
			e.Differences[m.Key] = stats.Mean(len(results), func(i int) sim.Measure { return m.of(&results[i]) - m.of(&c.baseline[i]) })
		}
	}
	c.Controllers = append(c.Controllers, e)
}
