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
	// in the ego's path, would have hit it too.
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

func (w *Worker) analyseImpact(c scenarios.Case, hit *sim.Contact) (*Impact, error) {
	stop, err := w.BrakeInFull(c, hit.ID, w.latest.commands.len()-1)
	impact := &Impact{Time: hit.Time, Speed: max(0, hit.Speed), Spare: sim.Measure(stop.LeastGap), Pedal: stop.pedal}
	if stop.Hit != nil {
		impact.Unavoidable, impact.LeastSpeed = true, max(0, stop.Hit.Speed)
	}
	return impact, err
}

// A FullStop is what full braking for a car would have come to.
type FullStop struct {
	LeastGap float64      // m, to that car
	Hit      *sim.Contact // the collision with it, if any
	pedal    bool         // the driver took over behind it
}

// BrakeInFull repeats the latest drive, which was of this case, for a car that was the lead
// at a step. From the first confirmed reading since it came into the ego's path, as the
// lead or beyond it, the ego brakes in full until it rests, past the traffic's own end if need be.
func (w *Worker) BrakeInFull(c scenarios.Case, id, step int) (stop FullStop, err error) {
	if w.unshielded == nil {
		cfg := w.cfg
		cfg.Shielded = false // so that the commands reach the car as they did
		if w.unshielded, err = sim.NewEpisode(cfg); err != nil {
			return stop, err
		}
	}
	since := 0
	if _, err := w.repeat(c, func(i int, now *sim.Row) bool {
		if car, ok := now.Car(id); i < step && (!ok || car.Gap <= 0 || !now.InPath(&car)) {
			since, stop.pedal = i+1, false
		} else {
			stop.pedal = stop.pedal || now.HasPedal
		}
		return i == step
	}); err != nil {
		return stop, err
	}
	unread := math.Inf(1) // m, the least gap until that reading
	traffic, err := w.repeat(c, func(i int, now *sim.Row) bool {
		if car, ok := now.Car(id); ok && i >= since {
			unread = min(unread, car.Gap)
		}
		return w.unshielded.Sees(id, since)
	})
	if err != nil {
		return stop, err
	}
	traffic.only = &id
	stop.LeastGap, stop.Hit = w.brakeToRest(id, unread)
	return stop, nil
}

// repeat gives an unshielded car the commands of the latest drive, up to the step that until accepts, or the last.
func (w *Worker) repeat(c scenarios.Case, until func(step int, now *sim.Row) bool) (traffic *prolonged, err error) {
	traffic = &prolonged{Traffic: c.Traffic(), playsOn: c.PlaysOn}
	w.unshielded.Reset(traffic, w.Seed)
	for i, command := range w.latest.commands.all(&err) {
		if until(i, w.unshielded.Now()) || i == w.latest.commands.len()-1 {
			break
		}
		w.unshielded.Step(command)
	}
	return traffic, err
}

// brakeToRest returns the least gap to a car, in m, given that so far, and the collision with it, if any.
func (w *Worker) brakeToRest(id int, leastGap float64) (float64, *sim.Contact) {
	const longestStop = 300 // s; the weakest brakes need 200 from the highest speed
	car := &w.cfg.Vehicle
	for end := float64(w.latest.commands.len()-1) * car.Step; ; {
		row := w.unshielded.Step(car.MinAccel)
		if row.Collision() && row.Lead.ID == id {
			return 0, row.Contact
		}
		leads := row.HasLead && row.Lead.ID == id
		if leads {
			leastGap = min(leastGap, row.Lead.Gap)
		}
		settled := row.Ego.Speed == 0 && row.Time > end && !(leads && row.Lead.Speed < 0)
		if row.Last || settled || row.Time > end+longestStop {
			return leastGap, nil
		}
	}
}

// prolonged is traffic that has no end. If it cannot play on, its last lead holds its acceleration.
type prolonged struct {
	sim.Traffic
	playsOn  bool
	last     sim.Scene
	time, at float64 // of that scene, and the ego's position then
	only     *int    // if set, the ID of the one car that can be touched
	cars     []sim.Car
}

func (p *prolonged) Scene(time float64, ego sim.Ego) sim.Scene {
	if p.playsOn || !p.last.Last {
		p.last, p.time, p.at = p.Traffic.Scene(time, ego), time, ego.Position
		scene := p.isolate(p.last)
		scene.Last = false
		return scene
	}
	scene := p.isolate(p.last)
	scene.FindLead()
	scene.Last, scene.Cars = false, nil
	lead := vehicle.State{Position: p.at + scene.Lead.Gap, Speed: scene.Lead.Speed, Accel: scene.Lead.Accel}.Hold(time - p.time)
	scene.Lead.Gap, scene.Lead.Speed, scene.Lead.Accel = lead.Position-ego.Position, lead.Speed, lead.Accel
	return scene
}

// isolate makes ghosts of the other cars, so that a contact with one does not end the drive.
func (p *prolonged) isolate(scene sim.Scene) sim.Scene {
	if p.only != nil {
		p.cars = append(p.cars[:0], scene.Cars...)
		for i := range p.cars {
			p.cars[i].Ghost = p.cars[i].Ghost || p.cars[i].ID != *p.only
		}
		scene.Cars = p.cars
	}
	return scene
}
