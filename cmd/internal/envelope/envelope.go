// Package envelope says what the shield allows a car: how fast it may drive, how
// closely it may follow, and what each of its flaws costs.
package envelope

import (
	"reflect"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// An Envelope is what the shield allows a car.
type Envelope struct {
	// TopSpeed is the highest from which the car is sure to stop within its sensor's range.
	TopSpeed sim.Measure `json:"top_speed_mps"`
	// FullBraking is the deceleration that it is sure to reach.
	FullBraking float64 `json:"full_braking_mps2"`
	// CutInBraking is the braking of a new lead that it survives from the first step.
	CutInBraking float64 `json:"cut_in_braking_mps2"`
	ShortestGaps []Gap   `json:"shortest_gaps"`
	Costs        []Cost  `json:"costs"`
}

// A Gap is the shortest at which the car may follow a steady lead on a level road.
type Gap struct {
	Speed float64 `json:"speed_mps"`
	Gap   float64 `json:"gap_m"`
	// TimeGap is the driver's setting that asks for this gap. The shield overrides any below it.
	TimeGap sim.Measure `json:"time_gap_s"`
}

// A Cost is what the car would gain if one setting alone were the ideal car's.
type Cost struct {
	Key string `json:"key"`
	// Gaps holds one for each of the shortest gaps.
	Gaps     []float64   `json:"gaps_m"`
	TopSpeed sim.Measure `json:"top_speed_mps"`
}

// New returns the envelope at some speeds, in m/s, or else at every 5 m/s up to the top speed.
func New(c safety.Config, speeds []float64) (Envelope, error) {
	const spacing, fastest = 5, 45 // m/s
	shield, err := safety.New(c)
	if err != nil {
		return Envelope{}, err
	}
	if len(speeds) == 0 {
		for speed := 0.0; speed <= min(shield.TopSpeed(), fastest); speed += spacing {
			speeds = append(speeds, speed)
		}
	}
	e := Envelope{TopSpeed: sim.Measure(shield.TopSpeed()), FullBraking: c.Flaws.FullBraking(c.Vehicle), CutInBraking: c.CutInBraking(), Costs: []Cost{}}
	for _, speed := range speeds {
		gap := shield.ShortestGap(speed)
		e.ShortestGaps = append(e.ShortestGaps, Gap{speed, gap, sim.Measure(max(0, gap-c.Spacing.Gap(speed, 0)) / speed)})
	}
	for _, v := range variants(c) {
		better, err := safety.New(v.Config)
		if err != nil {
			continue // as when the ideal lag is shorter than the spread of this one
		}
		cost := Cost{Key: v.key, TopSpeed: sim.Measure(better.TopSpeed() - shield.TopSpeed())}
		for _, g := range e.ShortestGaps {
			cost.Gaps = append(cost.Gaps, max(0, g.Gap-better.ShortestGap(g.Speed)))
		}
		e.Costs = append(e.Costs, cost)
	}
	return e, nil
}

type variant struct {
	key string
	safety.Config
}

// variants returns the settings with each fault of the car taken away in turn.
func variants(c safety.Config) (all []variant) {
	add := func(key string, mend func(*safety.Config)) {
		v := variant{key, c}
		if mend(&v.Config); v.Config != c {
			all = append(all, v)
		}
	}
	ideal := safety.DefaultConfig().Vehicle
	add("vehicle.min_accel", func(c *safety.Config) { c.Vehicle.MinAccel = min(c.Vehicle.MinAccel, ideal.MinAccel) })
	add("vehicle.lag", func(c *safety.Config) { c.Vehicle.Lag = min(c.Vehicle.Lag, ideal.Lag) })
	add("vehicle.brake_lag", func(c *safety.Config) { c.Vehicle.BrakeLag = min(c.Vehicle.BrakeLag, ideal.Lag) })
	for field := range reflect.TypeFor[safety.Flaws]().Fields() {
		if field.IsExported() {
			add("flaws."+field.Tag.Get("yaml"), func(c *safety.Config) { reflect.ValueOf(&c.Flaws).Elem().FieldByIndex(field.Index).SetZero() })
		}
	}
	return all
}
