package external

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/headway/headway/sim"
)

// A Situation is an observation as other programs get it.
type Situation struct {
	Time  float64 `json:"time_s"`
	Reset bool    `json:"reset"`
	Speed float64 `json:"ego_speed_mps"`
	Accel float64 `json:"ego_accel_mps2"`
	// These three are null on an empty road.
	Gap       *float64 `json:"gap_m"`
	LeadSpeed *float64 `json:"lead_speed_mps"`
	LeadAccel *float64 `json:"lead_accel_mps2"`

	SetSpeed  float64 `json:"set_speed_mps"`
	TimeGap   float64 `json:"time_gap_s"`
	Low       float64 `json:"low_mps2"`
	High      float64 `json:"high_mps2"`
	GapToKeep float64 `json:"gap_to_keep_m"`
}

// Describe returns the situation of a step, which may be the first of its episode.
func Describe(obs sim.Observation, first bool) Situation {
	s := Situation{
		Time: obs.Time, Reset: first, Speed: obs.Speed, Accel: obs.Accel, SetSpeed: obs.SetSpeed,
		TimeGap: obs.TimeGap, Low: obs.Low, High: obs.High, GapToKeep: obs.GapToKeep,
	}
	if obs.HasLead {
		s.Gap, s.LeadSpeed, s.LeadAccel = &obs.Gap, &obs.LeadSpeed, &obs.LeadAccel
	}
	return s
}

// parseAnswer returns the request on a line from an outside controller. JSON has
// no number that is not finite.
func parseAnswer(line []byte) (float64, error) {
	var answer struct {
		Accel *float64 `json:"accel_mps2"`
	}
	if err := json.Unmarshal(line, &answer); err != nil || answer.Accel == nil {
		return 0, fmt.Errorf(`answered %#.200q; an answer is one line with a finite number, such as {"accel_mps2":-0.2}, `+
			"and anything else belongs on standard error", bytes.TrimSpace(line))
	}
	return *answer.Accel, nil
}
