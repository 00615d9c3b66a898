package sim

import (
	"math"

	"github.com/headway/headway/safety"
)

// Sees says whether the present reading holds a confirmed report of the car with an ID,
// as it was at a step or later.
func (e *Episode) Sees(id, since int) bool {
	if delay := len(e.sensor.readings) - 1; max(0, e.step-delay) < since {
		return false
	}
	for _, o := range e.reading.Objects() {
		if o.ID == id && o.Confirmed {
			return true
		}
	}
	return false
}

// observe has the shield take the present reading, and fills in the observation and the decision.
func (e *Episode) observe() {
	now, obs := &e.now, &e.obs
	obs.Time, obs.Observation = now.Time, *e.shield.Observe(e.reading)
	obs.Objects, obs.Reading = e.shield.Tracks(obs.Objects[:0]), e.reading
	if now.Decision = e.shield.Decision(); !e.cfg.Shielded && !e.reading.HasPedal {
		obs.Interval = safety.Interval{Low: e.cfg.Vehicle.MinAccel, High: e.cfg.Vehicle.MaxAccel}
		now.Decision = safety.Decision{Interval: obs.Interval}
	}

	if e.cfg.Shielded {
		now.ShortestGap = obs.ShortestGap
	}

	// The shield allows for a lead that drives into range, but cannot know of any other until it is read.
	e.foreseen = now.HasLead && (now.Lead.Gap > e.sensor.sight || e.foreseen && now.Lead.ID == e.taken.Lead.ID)
	if now.Guaranteed && now.HasLead && !e.foreseen && !guarantees(obs.Objects, now.Lead.ID) {
		now.Guaranteed, now.Reason, now.Mode, now.Survives = false, safety.UnseenLead, max(now.Mode, safety.Recover), 0
	}
	if e.cfg.RawSensors {
		e.raw.replace(obs, e.reading, e.step == 0)
		obs.GapToKeep = e.cfg.Spacing.Gap(max(0, obs.Speed), obs.TimeGap)
	}
}

func guarantees(tracks []safety.Track, id int) bool {
	for i := range tracks {
		if tracks[i].ID == id {
			return tracks[i].Guaranteed
		}
	}
	return false
}

// rawView is what a controller gets in place of the shield's estimates under
// [Config.RawSensors]: the last reading that arrived, false targets and all.
type rawView struct {
	objects []safety.Track
	hadLead bool
	leadID  int
}

func (v *rawView) replace(obs *Observation, r *safety.Reading, first bool) {
	if !r.Blind {
		v.objects = v.objects[:0]
		scene := Scene{EgoSize: Size{r.Length, r.Width}}
		for _, o := range r.Objects() {
			if car := (Car{Lateral: o.Lateral, Size: Size{o.Length, o.Width}.OrDefault()}); !o.Left {
				v.objects = append(v.objects, safety.Track{
					ID: o.ID, Gap: o.Gap, Lateral: o.Lateral, Speed: o.Speed, Accel: o.Accel, Length: car.Length, Width: car.Width,
					InPath: o.Gap > -car.Length && scene.InPath(&car),
				})
			}
		}
	}
	obs.Objects = append(obs.Objects[:0], v.objects...)
	obs.State, obs.Second, obs.Entering = r.State, safety.Neighbour{}, safety.Neighbour{}
	lead := v.nearestBeyond(math.Inf(-1))
	if lead != nil {
		obs.HasLead, obs.NewLead = true, first || !v.hadLead || lead.ID != v.leadID
		obs.Gap, obs.LeadSpeed, obs.LeadAccel, v.leadID = lead.Gap, lead.Speed, lead.Accel, lead.ID
		if second := v.nearestBeyond(lead.Gap); second != nil {
			obs.Second = safety.Neighbour{Seen: true, Gap: second.Gap, Speed: second.Speed, Accel: second.Accel}
		}
	}
	v.hadLead = lead != nil
}

// nearestBeyond returns the nearest object in the ego's path past a gap, or nil.
func (v *rawView) nearestBeyond(gap float64) (nearest *safety.Track) {
	for i := range v.objects {
		if o := &v.objects[i]; o.InPath && o.Gap > gap && (nearest == nil || o.Gap < nearest.Gap) {
			nearest = o
		}
	}
	return nearest
}
