package tracefile

import (
	"fmt"
	"math"

	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

type row = sim.Row

// The limits of a trace file.
const (
	maxRows  = 5_000_000 // over five days
	maxValue = 1e12
)

var (
	lead    = part[sim.Lead]{func(r *row) *sim.Lead { return where(r.HasLead, &r.Lead) }, func(r *row) { r.HasLead = true }}
	grade   = part[float64]{func(r *row) *float64 { return where(r.HasGrade, &r.Grade) }, func(r *row) { r.HasGrade = true }}
	pedal   = part[float64]{func(r *row) *float64 { return where(r.HasPedal, &r.Pedal) }, func(r *row) { r.HasPedal = true }}
	contact = part[sim.Contact]{func(r *row) *sim.Contact { return r.Contact }, func(r *row) { r.Contact = new(sim.Contact) }}
	egoSize = part[sim.Size]{
		func(r *row) *sim.Size { return where(r.EgoSize != sim.Size{}, &r.EgoSize) },
		func(r *row) { r.EgoSize = r.EgoSize.OrDefault() },
	}
	cappedBy = part[int]{in: func(r *row) *int { return where(r.Cap == safety.ByGap || r.Cap == safety.ByEntering, &r.CappedBy) }}
	seen     = part[sim.Observation]{func(r *row) *sim.Observation { return r.Seen }, func(r *row) { openSeen(r) }}
	seenLead = part[sim.Observation]{
		func(r *row) *sim.Observation { return where(r.Seen != nil && r.Seen.HasLead, r.Seen) },
		func(r *row) { openSeen(r).HasLead = true },
	}
	whole = part[row]{in: func(r *row) *row { return r }}
)

func openSeen(r *row) *sim.Observation {
	if r.Seen == nil {
		r.Seen = new(sim.Observation)
	}
	return r.Seen
}

// required are the columns that a reader needs.
var required = []column{
	whole.number("time_s", func(r *row) *float64 { return &r.Time }),
	whole.number("ego_position_m", func(r *row) *float64 { return &r.Ego.Position }),
	whole.within("ego_speed_mps", 0, maxValue, func(r *row) *float64 { return &r.Ego.Speed }),
	whole.number("ego_accel_mps2", func(r *row) *float64 { return &r.Ego.Accel }),
	lead.number("gap_m", func(l *sim.Lead) *float64 { return &l.Gap }),
	lead.number("lead_speed_mps", func(l *sim.Lead) *float64 { return &l.Speed }),
	lead.number("lead_accel_mps2", func(l *sim.Lead) *float64 { return &l.Accel }).passive(),
	anyNumber("request_mps2", func(r *row) *float64 { return &r.Request }), // a controller that has failed may ask for NaN
	whole.number("low_mps2", func(r *row) *float64 { return &r.Low }),
	whole.number("high_mps2", func(r *row) *float64 { return &r.High }),
	whole.number("command_mps2", func(r *row) *float64 { return &r.Command }),
	word(whole, "mode", func(r *row) *safety.Mode { return &r.Mode }, safety.Mode.String, safety.ParseMode, "normal, recover or emergency"),
	whole.flag("guaranteed", func(r *row) *bool { return &r.Guaranteed }),
}

// usual are the other columns that are always written.
var usual = []column{
	setting("set_speed_mps", func(r *row) *float64 { return &r.SetSpeed }),
	setting("time_gap_s", func(r *row) *float64 { return &r.TimeGap }),
	setting("gap_to_keep_m", func(r *row) *float64 { return &r.GapToKeep }),
	lead.integer("lead_id", func(l *sim.Lead) *int { return &l.ID }).passive(),
	word(whole, "reason", func(r *row) *safety.Reason { return &r.Reason }, safety.Reason.String, safety.ParseReason, "empty, or a reason such as too-close"),
	whole.number("shortest_gap_m", func(r *row) *float64 { return &r.ShortestGap }),
	anyNumber("survives_mps2", func(r *row) *float64 { return &r.Survives }),
	word(whole, "cap", func(r *row) *safety.Cap { return &r.Cap }, safety.Cap.String, safety.ParseCap, "empty, set-speed, sight, gap or entering"),
	cappedBy.integer("cap_id", func(id *int) *int { return id }),
	whole.number("energy_wh", func(r *row) *float64 { return &r.Energy }),
}

// occasional returns the columns that are written only if a row has a value for
// them, for rows of up to so many cars, and objects seen.
func occasional(cars, objects int) []column {
	columns := []column{
		contact.integer("contact_id", func(c *sim.Contact) *int { return &c.ID }),
		contact.number("contact_time_s", func(c *sim.Contact) *float64 { return &c.Time }),
		contact.number("contact_speed_mps", func(c *sim.Contact) *float64 { return &c.Speed }),
		contact.flag("contact_side", func(c *sim.Contact) *bool { return &c.Side }),
		grade.within("grade", -1, 1, func(v *float64) *float64 { return v }),
		pedal.number("pedal_mps2", func(v *float64) *float64 { return v }),
		egoSize.within("ego_length_m", 0, maxValue, func(s *sim.Size) *float64 { return &s.Length }),
		egoSize.within("ego_width_m", 0, maxValue, func(s *sim.Size) *float64 { return &s.Width }),
		seen.number("seen_speed_mps", func(o *sim.Observation) *float64 { return &o.Speed }),
		seen.number("seen_accel_mps2", func(o *sim.Observation) *float64 { return &o.Accel }),
		seenLead.number("seen_gap_m", func(o *sim.Observation) *float64 { return &o.Gap }),
		seenLead.number("seen_lead_speed_mps", func(o *sim.Observation) *float64 { return &o.LeadSpeed }),
		seenLead.number("seen_lead_accel_mps2", func(o *sim.Observation) *float64 { return &o.LeadAccel }),
	}
	for i := range cars {
		car, prefix := element(whole, i, func(r *row) *[]sim.Car { return &r.Cars }), fmt.Sprintf("car%d_", i+1)
		columns = append(columns,
			car.integer(prefix+"id", func(c *sim.Car) *int { return &c.ID }),
			car.number(prefix+"gap_m", func(c *sim.Car) *float64 { return &c.Gap }),
			car.number(prefix+"lateral_m", func(c *sim.Car) *float64 { return &c.Lateral }),
			car.number(prefix+"speed_mps", func(c *sim.Car) *float64 { return &c.Speed }),
			car.number(prefix+"lateral_speed_mps", func(c *sim.Car) *float64 { return &c.LateralSpeed }),
			car.number(prefix+"accel_mps2", func(c *sim.Car) *float64 { return &c.Accel }),
			car.within(prefix+"length_m", 0, maxValue, func(c *sim.Car) *float64 { return &c.Length }),
			car.within(prefix+"width_m", 0, maxValue, func(c *sim.Car) *float64 { return &c.Width }),
			car.flag(prefix+"ghost", func(c *sim.Car) *bool { return &c.Ghost }),
			car.flag(prefix+"hidden", func(c *sim.Car) *bool { return &c.Hidden }),
		)
	}
	for i := range objects {
		object, prefix := element(seen, i, func(o *sim.Observation) *[]safety.Track { return &o.Objects }), fmt.Sprintf("seen%d_", i+1)
		columns = append(columns,
			object.integer(prefix+"id", func(t *safety.Track) *int { return &t.ID }),
			object.number(prefix+"gap_m", func(t *safety.Track) *float64 { return &t.Gap }),
			object.number(prefix+"lateral_m", func(t *safety.Track) *float64 { return &t.Lateral }),
			object.number(prefix+"speed_mps", func(t *safety.Track) *float64 { return &t.Speed }),
			object.number(prefix+"lateral_speed_mps", func(t *safety.Track) *float64 { return &t.LateralSpeed }),
			object.flag(prefix+"lost", func(t *safety.Track) *bool { return &t.Lost }),
		)
	}
	return columns
}

// blank is what a row holds where the file has no column.
var blank = row{Scene: sim.Scene{SetSpeed: math.Inf(1), TimeGap: math.NaN()}, GapToKeep: math.NaN(), Decision: safety.Decision{Survives: math.NaN()}}
