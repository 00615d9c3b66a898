package export

import (
	"fmt"
	"strings"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

// A signal is one number that goes into the C or comes out: a column of its test
// vectors, and a variable of the FMU.
type signal struct {
	column
	Variable    string // its name in the FMU
	Field       string // and in C
	Type        string // Real, Integer or Boolean, as FMI has them
	Start       float64
	Description string
}

// Output says whether it comes out.
func (s signal) Output() bool { return strings.HasPrefix(s.Field, "out.") }

// Unit is the one with which its variable's name ends, if any.
func (s signal) Unit() string {
	return map[string]string{"s": "s", "m": "m", "mps": "m/s", "mps2": "m/s2"}[s.Variable[strings.LastIndex(s.Variable, "_")+1:]]
}

// signals lists them. The objects come last, so that most rows of vectors end in zeros.
func signals(withRequest bool) (list []signal) {
	add := func(kind, field, variable, description string, start float64, of func(*step) float64) {
		name := strings.NewReplacer("in.state.", "", "in.", "", "out.safe.", "", "out.", "", "objects[", "object", "].", "_").Replace(field)
		list = append(list, signal{column{name, of}, variable, field, kind, start, description})
	}
	number := func(field, variable, description string, start float64, of func(*step) float64) {
		add("Real", field, variable, description, start, of)
	}
	whole := func(field, variable, description string, of func(*step) int) {
		add("Integer", field, variable, description, 0, func(s *step) float64 { return float64(of(s)) })
	}
	flag := func(field, variable, description string, of func(*step) bool) {
		add("Boolean", field, variable, description, 0, func(s *step) float64 { return bit(of(s)) })
	}

	number("in.state.speed", "ego_speed_mps", "The car's speed", 0, func(s *step) float64 { return s.reading.Speed })
	number("in.state.accel", "ego_accel_mps2", "The car's acceleration", 0, func(s *step) float64 { return s.reading.Accel })
	number("in.state.set_speed", "set_speed_mps", "The driver's set speed", 0, func(s *step) float64 { return s.reading.SetSpeed })
	flag("in.state.has_lead", "has_lead", "The sensor has chosen a lead; without one its signals are ignored", func(s *step) bool { return s.reading.HasLead })
	flag("in.state.new_lead", "new_lead", "For one step: another car has become the lead", func(s *step) bool { return s.reading.NewLead })
	number("in.state.gap", "gap_m", "To the lead, bumper to bumper", 0, func(s *step) float64 { return s.reading.Gap })
	number("in.state.lead_speed", "lead_speed_mps", "The lead's speed", 0, func(s *step) float64 { return s.reading.LeadSpeed })
	number("in.state.lead_accel", "lead_accel_mps2", "The lead's acceleration", 0, func(s *step) float64 { return s.reading.LeadAccel })
	number("in.time_gap", "time_gap_s", "The driver's time gap", sim.DefaultTimeGap, func(s *step) float64 { return s.reading.TimeGap })
	flag("in.blind", "blind", "No reading of the road has arrived", func(s *step) bool { return s.reading.Blind })
	flag("in.has_pedal", "has_pedal", "The driver overrides controller and shield", func(s *step) bool { return s.reading.HasPedal })
	number("in.pedal", "pedal_mps2", "What the driver then commands", 0, func(s *step) float64 { return s.reading.Pedal })
	number("in.length", "ego_length_m", "The car's length", safety.DefaultLength, func(s *step) float64 { return s.reading.Length })
	number("in.width", "ego_width_m", "The car's width", safety.DefaultWidth, func(s *step) float64 { return s.reading.Width })
	whole("in.object_count", "object_count", "How many of the objects are given", func(s *step) int { return len(s.reading.Objects()) })
	if withRequest {
		number("request", "request_mps2", "What your controller asks for", 0, func(s *step) float64 { return s.request })
	}

	number("out.safe.low", "low_mps2", "The lowest command that the shield allows", 0, func(s *step) float64 { return s.command.Low })
	number("out.safe.high", "high_mps2", "The highest command that the shield allows", 0, func(s *step) float64 { return s.command.High })
	number("out.command", "accel_mps2", "The command", 0, func(s *step) float64 { return s.command.Accel })
	number("out.send", "send_mps2", "For the actuators: the command less the estimated push of the road", 0, func(s *step) float64 { return s.command.Send })
	whole("out.mode", "mode", "0 normal, 1 recover, 2 emergency", func(s *step) int { return int(s.command.Mode) })
	flag("out.guaranteed", "guaranteed", "The least gap will be kept while the assumptions hold", func(s *step) bool { return s.command.Guaranteed })
	whole("out.reason", "reason", "Why not: headway_reason in headway_types.h", func(s *step) int { return int(s.command.Reason) })
	number("out.survives", "survives_mps2", "The hardest braking by the lead that is sure to be survived", 0, func(s *step) float64 { return s.command.Survives })

	for i := range safety.MaxObjects {
		field, variable := fmt.Sprintf("objects[%d].", i), fmt.Sprintf("objects[%d].", i+1)
		object := func(s *step) safety.Object {
			if objects := s.reading.Objects(); i < len(objects) {
				return objects[i]
			}
			return safety.Object{}
		}
		whole(field+"id", variable+"id", "The same for as long as the sensor follows it", func(s *step) int { return object(s).ID })
		number(field+"gap", variable+"gap_m", "From the car's front to its rear", 0, func(s *step) float64 { return object(s).Gap })
		number(field+"lateral", variable+"lateral_m", "Centre to centre, left positive", 0, func(s *step) float64 { return object(s).Lateral })
		number(field+"speed", variable+"speed_mps", "Along the road", 0, func(s *step) float64 { return object(s).Speed })
		number(field+"accel", variable+"accel_mps2", "Along the road", 0, func(s *step) float64 { return object(s).Accel })
		number(field+"length", variable+"length_m", "0 means that of a passenger car", 0, func(s *step) float64 { return object(s).Length })
		number(field+"width", variable+"width_m", "0 means that of a passenger car", 0, func(s *step) float64 { return object(s).Width })
		flag(field+"confirmed", variable+"confirmed", "It is known to be real", func(s *step) bool { return object(s).Confirmed })
		flag(field+"left", variable+"left", "It has been seen to leave the road", func(s *step) bool { return object(s).Left })
	}
	return list
}
