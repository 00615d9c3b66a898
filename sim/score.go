package sim

import "math"

// A Score sums up many episodes. Unless its name says otherwise, each figure is
// the mean of that of [Result], over the episodes that have it.
type Score struct {
	Episodes     int     `json:"episodes"`
	Steps        int     `json:"steps"`
	Collisions   int     `json:"collisions"`
	SideContacts int     `json:"side_contacts"`
	MinGap       Measure `json:"min_gap_m"`
	Safety       Measure `json:"safety"`
	Discomfort   Measure `json:"discomfort"`
	Tracking     Measure `json:"tracking"`
	RMSJerk      Measure `json:"rms_jerk_mps3"`
	MeanTimeGap  Measure `json:"mean_time_gap_s"`
	// TTCBelow5 is the share of episodes whose time to collision falls under 5 s.
	TTCBelow5 float64 `json:"ttc_below_5s"`
	Overruled float64 `json:"overruled"`
	AtBound   float64 `json:"at_bound"`
	Emergency float64 `json:"emergency_s"`
	// Energy is that of all episodes over their whole distance.
	Energy Measure `json:"energy_wh_per_km"`
	// Contradicted counts the episodes in which the shield saw an assumption broken.
	Contradicted int `json:"contradicted"`
}

// Summarize returns the score of the episodes.
func Summarize(results []Result) Score {
	s := Score{Episodes: len(results), MinGap: Measure(math.Inf(1))}
	var safety, discomfort, tracking, jerk, timeGap, overruled, atBound, emergency mean
	nearMisses, energy, distance := 0, 0.0, 0.0
	for _, r := range results {
		s.Steps += r.Steps
		if r.Collision {
			s.Collisions++
		}
		if r.SideContact != nil {
			s.SideContacts++
		}
		if r.Contradicted != "" {
			s.Contradicted++
		}
		if r.MinTTC < 5 {
			nearMisses++
		}
		if r.MinGap < s.MinGap {
			s.MinGap = r.MinGap
		}
		if r.Energy.Exists() {
			energy, distance = energy+float64(r.Energy)*r.Distance/1000, distance+r.Distance
		}
		safety.addMeasure(r.Safety)
		discomfort.addMeasure(r.Discomfort)
		tracking.addMeasure(r.Tracking)
		timeGap.addMeasure(r.MeanTimeGap)
		jerk.add(r.RMSJerk)
		overruled.add(r.Overruled)
		atBound.add(r.AtBound)
		emergency.add(r.Emergency)
	}
	s.Safety, s.Discomfort, s.Tracking = safety.measure(), discomfort.measure(), tracking.measure()
	s.RMSJerk, s.MeanTimeGap = jerk.measure(), timeGap.measure()
	s.TTCBelow5 = float64(nearMisses) / float64(max(1, len(results)))
	s.Overruled, s.AtBound, s.Emergency = overruled.orZero(), atBound.orZero(), emergency.orZero()
	s.Energy = perKilometre(energy, distance)
	return s
}
