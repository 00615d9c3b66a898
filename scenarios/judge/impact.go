package judge

import (
	"fmt"
	"math"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// An Impact describes a collision.
type Impact struct {
	Time  float64 `json:"time_s"`
	Speed float64 `json:"speed_mps"` // the closing speed
	// Unavoidable says that full braking, from the first confirmed reading of that car
	// as the lead, would have hit it too.
	Unavoidable bool `json:"unavoidable"`
	// LeastSpeed is the closing speed of that impact, or 0 if there is none.
	LeastSpeed float64 `json:"least_speed_mps"`
	// Spare is the least gap that full braking would have left otherwise.
	Spare sim.Measure `json:"spare_gap_m"`
	// Pedal says that the driver took over behind that car, which overrides full braking too.
	Pedal bool `json:"pedal,omitempty"`
}

func (i Impact) String() string {
	text := fmt.Sprintf("hit the lead at %.2f s, closing at %.1f m/s (%.0f km/h)", i.Time, i.Speed, 3.6*i.Speed)
	if i.Unavoidable && i.Pedal {
		return text + "; unavoidable: braking in full whenever the driver was off the pedal would have hit it too"
	}
	if i.Unavoidable {
		return fmt.Sprintf("%s; unavoidable: full braking would have hit it at %.1f m/s", text, i.LeastSpeed)
	}
	if text += "; braking could have avoided it"; i.Spare.Exists() {
		text += i.Spare.Text(", by %.2f m")
	}
	return text
}

// A leadHistory says since when the lead has been the same car.
type leadHistory struct {
	present bool
	id      int
	since   int  // step
	pedal   bool // the driver has taken over since then
}

func (t *leadHistory) add(r *sim.Row, step int) {
	if !t.present || t.id != r.Lead.ID {
		t.since, t.pedal = step, false
	}
	t.present, t.id, t.pedal = r.HasLead, r.Lead.ID, t.pedal || r.HasPedal
}

func (w *Worker) analyseImpact(c scenarios.Case, hit *sim.Contact, lead leadHistory) (*Impact, error) {
	spare, again, err := w.BrakeInFull(c, hit.ID, lead.since)
	impact := &Impact{Time: hit.Time, Speed: max(0, hit.Speed), Spare: sim.Measure(spare), Pedal: lead.pedal}
	if again != nil {
		impact.Unavoidable, impact.LeastSpeed = true, max(0, again.Speed)
	}
	return impact, err
}

// BrakeInFull repeats the latest drive, which was of this case, up to the
// step at which a car became the lead. From the first confirmed reading of it, then or
// later, the ego brakes in full until it rests, past the traffic's own end if need be.
// It returns the least gap to that car, in m, and the collision with it, if any.
func (w *Worker) BrakeInFull(c scenarios.Case, id, since int) (leastGap float64, hit *sim.Contact, err error) {
	const longestStop = 300 // s; the weakest brakes need 200 from the highest speed
	cfg := w.cfg
	if w.unshielded == nil {
		cfg.Shielded = false // so that the commands reach the car as they did
		if w.unshielded, err = sim.NewEpisode(cfg); err != nil {
			return 0, nil, err
		}
	}
	episode := w.unshielded
	episode.Reset(&prolonged{Traffic: c.Traffic(), playsOn: c.PlaysOn}, w.Seed)
	last := w.latest.commands.len() - 1
	for i, command := range w.latest.commands.all(&err) {
		if i == last || i >= since && episode.Sees(id) {
			break
		}
		episode.Step(command)
	}
	if err != nil {
		return 0, nil, err
	}
	leastGap = math.Inf(1)
	for end := float64(last) * cfg.Vehicle.Step; ; {
		row := episode.Step(cfg.Vehicle.MinAccel)
		if row.Collision() && row.Lead.ID == id {
			return 0, row.Contact, nil
		}
		leads := row.HasLead && row.Lead.ID == id
		if leads {
			leastGap = min(leastGap, row.Lead.Gap)
		}
		settled := row.Ego.Speed == 0 && row.Time > end && !(leads && row.Lead.Speed < 0)
		if row.Last || settled || row.Time > end+longestStop {
			return leastGap, nil, nil
		}
	}
}

// prolonged is traffic that has no end. If it cannot play on, its last lead holds its acceleration.
type prolonged struct {
	sim.Traffic
	playsOn  bool
	last     sim.Scene
	time, at float64 // of that scene, and the ego's position then
}

func (p *prolonged) Scene(time float64, ego sim.Ego) sim.Scene {
	if p.playsOn || !p.last.Last {
		p.last, p.time, p.at = p.Traffic.Scene(time, ego), time, ego.Position
		scene := p.last
		scene.Last = false
		return scene
	}
	scene := p.last
	scene.FindLead()
	scene.Last, scene.Cars = false, nil
	lead := vehicle.State{Position: p.at + scene.Lead.Gap, Speed: scene.Lead.Speed, Accel: scene.Lead.Accel}.Hold(time - p.time)
	scene.Lead.Gap, scene.Lead.Speed, scene.Lead.Accel = lead.Position-ego.Position, lead.Speed, lead.Accel
	return scene
}
