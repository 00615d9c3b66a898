// Package message holds what other programs are told of a step, as controllers or as
// agents in the training environment.
package message

import (
	"cmp"
	"math"
	"strconv"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// A Situation is a step as other programs get it. Its JSON has the [Signals], and its objects.
type Situation struct {
	sim.Observation
	First bool // of its episode
}

// A Signal is one number of a T. Its name ends in its unit, if it has one.
type Signal[T any] struct {
	Name string
	// Value is NaN where there is none, as for the gap on an empty road.
	Value func(*T) float64
	flag  bool // 1 stands for true, and 0 for false
}

// Signals are the numbers of a situation, in the order of its line.
var Signals = []Signal[Situation]{
	Number("time_s", func(s *Situation) float64 { return s.Time }),
	Flag("reset", func(s *Situation) bool { return s.First }),
	Number("ego_speed_mps", func(s *Situation) float64 { return s.Speed }),
	Number("ego_accel_mps2", func(s *Situation) float64 { return s.Accel }),
	Number("gap_m", func(s *Situation) float64 { return s.OfLead(s.Gap) }),
	Number("lead_speed_mps", func(s *Situation) float64 { return s.OfLead(s.LeadSpeed) }),
	Number("lead_accel_mps2", func(s *Situation) float64 { return s.OfLead(s.LeadAccel) }),
	Number("set_speed_mps", func(s *Situation) float64 { return s.SetSpeed }),
	Number("time_gap_s", func(s *Situation) float64 { return s.TimeGap }),
	Number("low_mps2", func(s *Situation) float64 { return s.Low }),
	Number("high_mps2", func(s *Situation) float64 { return s.High }),
	Number("gap_to_keep_m", func(s *Situation) float64 { return s.GapToKeep }),
	Flag("new_lead", func(s *Situation) bool { return s.NewLead }),
	Flag("blind", func(s *Situation) bool { return s.Report().Blind }),
}

// ObjectSignals are those of each of a situation's objects.
var ObjectSignals = []Signal[safety.Track]{
	Number("id", func(t *safety.Track) float64 { return float64(t.ID) }),
	Number("gap_m", func(t *safety.Track) float64 { return t.Gap }),
	Number("lateral_m", func(t *safety.Track) float64 { return t.Lateral }),
	Number("speed_mps", func(t *safety.Track) float64 { return t.Speed }),
	Number("lateral_speed_mps", func(t *safety.Track) float64 { return t.LateralSpeed }),
	Number("accel_mps2", func(t *safety.Track) float64 { return t.Accel }),
	Number("length_m", func(t *safety.Track) float64 { return t.Length }),
	Number("width_m", func(t *safety.Track) float64 { return t.Width }),
}

// Number returns a signal that JSON has as a number.
func Number[T any](name string, value func(*T) float64) Signal[T] {
	return Signal[T]{Name: name, Value: value}
}

// Flag returns a signal that JSON has as true or false.
func Flag[T any](name string, holds func(*T) bool) Signal[T] {
	return Signal[T]{Name: name, Value: func(of *T) float64 { return Truth(holds(of)) }, flag: true}
}

// Truth returns 1 or 0.
func Truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// noReading stands in where an observation did not come from an episode.
var noReading safety.Reading

// Report returns the sensor's own.
func (s *Situation) Report() *safety.Reading { return cmp.Or(s.Reading, &noReading) }

// OfLead returns v, or NaN on an empty road.
func (s *Situation) OfLead(v float64) float64 {
	if !s.HasLead {
		return math.NaN()
	}
	return v
}

// AppendLine appends the situation as a line of JSON.
func (s *Situation) AppendLine(b []byte) []byte { return append(s.appendJSON(b), '\n') }

func (s *Situation) appendJSON(b []byte) []byte {
	b = append(appendMembers(append(b, '{'), Signals, s), `,"objects":[`...)
	for i := range s.Objects {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(appendMembers(append(b, '{'), ObjectSignals, &s.Objects[i]), '}')
	}
	return append(b, "]}"...)
}

// appendMembers appends the signals as the members of a JSON object.
func appendMembers[T any](b []byte, signals []Signal[T], of *T) []byte {
	for i, signal := range signals {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(append(append(b, '"'), signal.Name...), `":`...)
		if v := signal.Value(of); signal.flag {
			b = strconv.AppendBool(b, v != 0)
		} else {
			b = appendNumber(b, v, 64)
		}
	}
	return b
}

// appendNumber appends the shortest decimal that tells a float of so many bits from all
// others, or null if it is not finite.
func appendNumber(b []byte, v float64, bits int) []byte {
	if !finite.Is(v) {
		return append(b, "null"...)
	}
	return strconv.AppendFloat(b, v, 'f', -1, bits)
}
