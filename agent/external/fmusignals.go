package external

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/headway/headway/agent/external/internal/message"
	"github.com/headway/headway/internal/fmi"
	"github.com/headway/headway/safety"
)

// outputSignal names an FMU's request.
const outputSignal = "accel_mps2"

// emptyRoad is the gap, in m, that an FMU gets if there is no lead.
const emptyRoad = 1000

// fmuSignals returns what an FMU's variables can be bound to. None is ever NaN: an
// empty road has a lead far ahead, at the ego's speed.
func fmuSignals() []message.Signal[message.Situation] {
	onEmptyRoad := map[string]func(*message.Situation) float64{
		"gap_m":          func(*message.Situation) float64 { return emptyRoad },
		"lead_speed_mps": func(s *message.Situation) float64 { return s.Speed },
	}
	signals := slices.Concat(message.Signals, []message.Signal[message.Situation]{
		message.Flag("has_lead", func(s *message.Situation) bool { return s.HasLead }),
		message.Number("relative_speed_mps", func(s *message.Situation) float64 { return s.OfLead(s.LeadSpeed - s.Speed) }),
		message.Flag("has_pedal", func(s *message.Situation) bool { return s.Report().HasPedal }),
		message.Number("pedal_mps2", func(s *message.Situation) float64 { return s.Report().Pedal }),
		message.Number("ego_length_m", func(s *message.Situation) float64 { return cmp.Or(s.Report().Length, safety.DefaultLength) }),
		message.Number("ego_width_m", func(s *message.Situation) float64 { return cmp.Or(s.Report().Width, safety.DefaultWidth) }),
		message.Number("object_count", func(s *message.Situation) float64 { return float64(len(s.Objects)) }),
	})
	for i := range safety.MaxObjects {
		prefix := fmt.Sprintf("objects[%d].", i+1)
		for _, signal := range message.ObjectSignals {
			signals = append(signals, message.Number(prefix+signal.Name, func(s *message.Situation) float64 {
				if i >= len(s.Objects) {
					return 0
				}
				return signal.Value(&s.Objects[i])
			}))
		}
		signals = append(signals,
			message.Flag(prefix+"confirmed", func(s *message.Situation) bool { return i < len(s.Objects) && s.Report().Objects()[i].Confirmed }),
			message.Flag(prefix+"left", func(s *message.Situation) bool { return i < len(s.Objects) && s.Report().Objects()[i].Left }),
		)
	}
	for i, signal := range signals {
		otherwise := onEmptyRoad[signal.Name]
		signals[i].Value = func(s *message.Situation) float64 {
			switch v := signal.Value(s); {
			case !math.IsNaN(v):
				return v
			case otherwise != nil:
				return otherwise(s)
			}
			return 0
		}
	}
	return signals
}

// ofReport says that only the sensor's own report has a signal. An FMU that takes
// one tracks the objects itself, as an exported one does.
func ofReport(signal string) bool {
	return strings.HasSuffix(signal, ".confirmed") || strings.HasSuffix(signal, ".left")
}

// showReport puts the sensor's report in the place of the lead and the objects, whose storage it reuses.
func showReport(s *message.Situation, objects []safety.Track) {
	s.State, s.Objects = s.Report().State, objects[:0]
	for _, o := range s.Report().Objects() {
		s.Objects = append(s.Objects, safety.Track{
			ID: o.ID, Gap: o.Gap, Lateral: o.Lateral, Speed: o.Speed, Accel: o.Accel, Length: o.Length, Width: o.Width,
		})
	}
}

// showForemost copies the objects, with those in the ego's path or moving into it first, and
// then the nearest. An FMU with few places for them so gets those that matter.
func showForemost(s *message.Situation, objects []safety.Track) {
	objects = append(objects[:0], s.Objects...)
	slices.SortStableFunc(objects, func(a, b safety.Track) int {
		return cmp.Or(cmp.Compare(message.Truth(b.InPath || b.Entering), message.Truth(a.InPath || a.Entering)), cmp.Compare(math.Abs(a.Gap), math.Abs(b.Gap)))
	})
	s.Objects = objects[:min(len(objects), safety.MaxObjects)]
}

// unitOf returns the SI unit in which a signal's name ends, or the unit 1.
func unitOf(signal string) fmi.Unit {
	if u := fmi.ParseUnit(signal[strings.LastIndexByte(signal, '_')+1:]); u.Factor != 0 {
		return u
	}
	return fmi.ParseUnit("1")
}

// conversion returns the unit of a variable, if it can hold the signal. A variable
// with no unit is taken to be in the signal's.
func conversion(signal string, v *fmi.Variable, given string) (fmi.Unit, error) {
	si, unit := unitOf(signal), v.Unit
	if given != "" {
		unit = fmi.ParseUnit(given)
	}
	switch {
	case unit == (fmi.Unit{}):
		return si, nil
	case unit.Factor == 0:
		return unit, fmt.Errorf("%q is in the unknown unit %q; name one such as km/h, ft or m/s2, as in --signals %q",
			v.Name, unit.Name, signal+"="+v.Name+":"+si.Name)
	case unit.Dimension != si.Dimension:
		return unit, fmt.Errorf("%q is in %q, so it cannot be %s", v.Name, unit.Name, signal)
	}
	return unit, nil
}
