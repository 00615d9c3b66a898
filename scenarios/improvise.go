package scenarios

import (
	"slices"

	"github.com/headway/headway/vehicle"
)

// An Improvisation is traffic that plays a scenario while it is being written.
type Improvisation struct{ script }

// Improvise starts from a valid scenario.
func Improvise(s Scenario) *Improvisation {
	s.Events = slices.Clone(s.Events)
	return &Improvisation{*newScript(&s)}
}

// Add appends a valid event, which is no earlier than any other, and later than
// the last scene.
func (i *Improvisation) Add(e Event) {
	i.order, i.Events = append(i.order, len(i.Events)), append(i.Events, e)
}

// LeadAt returns the state at a time, in s, of the last scene's lead, if no event
// comes before that. Without a lead it returns the zero state.
func (i *Improvisation) LeadAt(time float64) vehicle.State {
	if lead := i.lastLead(); lead != nil {
		return lead.along.at(time)
	}
	return vehicle.State{}
}

// Until returns the scenario that replays the traffic up to a time.
func (i *Improvisation) Until(end Seconds) Scenario {
	s := *i.Scenario
	s.Duration = end
	s.Events = slices.DeleteFunc(slices.Clone(s.Events), func(e Event) bool { return e.At > end })
	return s
}
