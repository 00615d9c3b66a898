package external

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
	number("time_s", func(s *Situation) float64 { return s.Time }),
	flag("reset", func(s *Situation) bool { return s.First }),
	number("ego_speed_mps", func(s *Situation) float64 { return s.Speed }),
	number("ego_accel_mps2", func(s *Situation) float64 { return s.Accel }),
	number("gap_m", func(s *Situation) float64 { return s.ofLead(s.Gap) }),
	number("lead_speed_mps", func(s *Situation) float64 { return s.ofLead(s.LeadSpeed) }),
	number("lead_accel_mps2", func(s *Situation) float64 { return s.ofLead(s.LeadAccel) }),
	number("set_speed_mps", func(s *Situation) float64 { return s.SetSpeed }),
	number("time_gap_s", func(s *Situation) float64 { return s.TimeGap }),
	number("low_mps2", func(s *Situation) float64 { return s.Low }),
	number("high_mps2", func(s *Situation) float64 { return s.High }),
	number("gap_to_keep_m", func(s *Situation) float64 { return s.GapToKeep }),
	flag("new_lead", func(s *Situation) bool { return s.NewLead }),
	flag("blind", func(s *Situation) bool { return s.reading().Blind }),
}

// objectSignals are those of each of a situation's objects.
var objectSignals = []Signal[safety.Track]{
	number("id", func(t *safety.Track) float64 { return float64(t.ID) }),
	number("gap_m", func(t *safety.Track) float64 { return t.Gap }),
	number("lateral_m", func(t *safety.Track) float64 { return t.Lateral }),
	number("speed_mps", func(t *safety.Track) float64 { return t.Speed }),
	number("lateral_speed_mps", func(t *safety.Track) float64 { return t.LateralSpeed }),
	number("accel_mps2", func(t *safety.Track) float64 { return t.Accel }),
	number("length_m", func(t *safety.Track) float64 { return t.Length }),
	number("width_m", func(t *safety.Track) float64 { return t.Width }),
}

func number[T any](name string, value func(*T) float64) Signal[T] {
	return Signal[T]{Name: name, Value: value}
}

func flag[T any](name string, holds func(*T) bool) Signal[T] {
	return Signal[T]{Name: name, Value: func(of *T) float64 { return truth(holds(of)) }, flag: true}
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// noReading stands in where an observation did not come from an episode.
var noReading safety.Reading

func (s *Situation) reading() *safety.Reading { return cmp.Or(s.Reading, &noReading) }

func (s *Situation) ofLead(v float64) float64 {
	if !s.HasLead {
		return math.NaN()
	}
	return v
}

func (s *Situation) appendJSON(b []byte) []byte {
	b = append(appendMembers(append(b, '{'), Signals, s), `,"objects":[`...)
	for i := range s.Objects {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(appendMembers(append(b, '{'), objectSignals, &s.Objects[i]), '}')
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
