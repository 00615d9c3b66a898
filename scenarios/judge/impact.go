package judge

import (
	"fmt"

	"github.com/headway/headway/sim"
)

// An Impact describes a collision.
type Impact struct {
	Time  float64 `json:"time_s"`
	Speed float64 `json:"speed_mps"` // the closing speed
	// Unavoidable says that full braking, from the first step at which the sensors
	// could show that car, would have hit it too.
	Unavoidable bool `json:"unavoidable"`
	// LeastSpeed is the closing speed of that impact, or 0 if there is none.
	LeastSpeed float64 `json:"least_speed_mps"`
}

func (i Impact) String() string {
	text := fmt.Sprintf("hit the lead at %s, closing at %.1f m/s (%.0f km/h)", seconds(i.Time), i.Speed, 3.6*i.Speed)
	if i.Unavoidable {
		return fmt.Sprintf("%s; unavoidable: full braking would have hit it at %.1f m/s", text, i.LeastSpeed)
	}
	return text + "; braking could have avoided it"
}

// studyImpact drives the traffic of a trace that ends in a collision again: with
// the same commands until the car that was hit is the lead, then braking in full.
func studyImpact(cfg sim.Config, traffic sim.Traffic, trace sim.Trace, seed uint64) (Impact, error) {
	first := len(trace) - 1
	hit := &trace[first]
	for first > 0 && trace[first-1].HasLead && trace[first-1].Lead.ID == hit.Lead.ID {
		first--
	}
	impact := Impact{Time: hit.Time, Speed: closingAtContact(&trace[max(first, len(trace)-2)], hit)}

	cfg.Shielded = false
	episode, err := sim.NewEpisode(cfg)
	if err != nil {
		return impact, err
	}
	episode.Reset(traffic, seed)
	for i := range min(first+cfg.NoticeSteps(trace[first].Lead), len(trace)-1) {
		episode.Step(trace[i].Command)
	}
	for before := *episode.Now(); ; {
		row := episode.Step(cfg.Vehicle.MinAccel)
		if row.Collision() && row.Lead.ID == hit.Lead.ID {
			impact.Unavoidable, impact.LeastSpeed = true, closingAtContact(&before, row)
		}
		if row.Last || row.Ego.Speed == 0 {
			return impact, nil
		}
		before = *row
	}
}

// closingAtContact returns the closing speed, in m/s, where the gap passes zero
// between two rows.
func closingAtContact(before, hit *sim.Row) float64 {
	closing := hit.Ego.Speed - hit.Lead.Speed
	if before.HasLead && before.Lead.Gap > 0 {
		overshoot := hit.Lead.Gap / (hit.Lead.Gap - before.Lead.Gap)
		closing += overshoot * (before.Ego.Speed - before.Lead.Speed - closing)
	}
	return max(0, closing)
}
