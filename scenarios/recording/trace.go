package recording

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/headway/headway/internal/finite"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
	"github.com/headway/headway/vehicle"
)

// readTrace reads one of Headway's traces as one drive, and repairs nothing. Its samples
// hold the lead alone. If there is more to replay, it keeps the rows too.
func readTrace(file string, source io.Reader, leadAlone bool) (*Recording, error) {
	var (
		t            track
		scenes       sim.Trace
		before       sim.Row
		start, leads float64
	)
	none := car{speed: math.NaN(), gap: math.NaN()}
	err := tracefile.Scan(file, source, func(row *sim.Row) {
		if t.samples == nil {
			start = row.Time
		}
		if row.LeadChanged(&before) {
			leads++
		}
		s := sample{time: since(start, row.Time), follower: row.Ego.Speed, lead: none, second: none, setSpeed: math.NaN(), timeGap: row.TimeGap}
		if row.HasLead && row.Lead.Speed >= 0 {
			s.lead = car{row.Lead.Speed, row.Lead.Gap, leads}
		}
		if finite.Is(row.SetSpeed) {
			s.setSpeed = row.SetSpeed
		}
		t.add(s)
		if before = *row; !leadAlone {
			before.Cars = row.AllCars(nil)
			scenes = append(scenes, before)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("%w\nWith --columns time=time_s it is read as any other recording", err)
	}
	t.gather()
	d := newDrive(t.samples)
	if d.scenes = scenes; d.Duration() == 0 {
		return nil, fmt.Errorf("%s: there is no drive: that takes two rows or more", file)
	}
	return &Recording{Drives: []*Drive{d}}, nil
}

// A sceneReplay moves every car of a trace as it moved then, whatever the ego does now.
type sceneReplay struct {
	*Drive
	cfg            *sim.Config
	index          int      // of the last row that is not in the future
	placed, before []placed // the cars of this step, and of the last
	cars           []sim.Car
}

// A placed car is on the road, where the trace has it but for a shift.
type placed struct {
	sim.Car
	shift float64 // m, fixed when it joined the scene
	rear  float64 // m, from the ego's start
}

func (r *sceneReplay) Start(cfg *sim.Config) vehicle.State {
	r.cfg, r.index, r.placed = cfg, 0, r.placed[:0]
	return vehicle.State{Speed: r.scenes[0].Ego.Speed}
}

func (r *sceneReplay) Scene(time float64, ego sim.Ego) sim.Scene {
	for r.index+1 < len(r.samples) && r.samples[r.index+1].time <= time+tick {
		r.index++
	}
	row, dt := &r.scenes[r.index], r.cfg.Vehicle.Step
	scene := r.settings(&r.samples[r.index])
	scene.EgoSize, scene.HasGrade, scene.Grade, scene.HasPedal, scene.Pedal = row.EgoSize, row.HasGrade, row.Grade, row.HasPedal, row.Pedal
	scene.Last = time+dt > r.Duration()+tick

	r.placed, r.before, r.cars = r.before[:0], r.placed, r.cars[:0]
	for i := range row.Cars {
		p := placed{Car: r.carAt(&row.Cars[i], time), shift: r.shift(&row.Cars[i], ego.State)}
		p.Gap += row.Ego.Position + p.shift - ego.Position
		p.rear = ego.Position + p.Gap
		r.placed, r.cars = append(r.placed, p), append(r.cars, p.Car)
	}
	for _, p := range r.before { // no change of cars may hide a collision
		if _, stays := row.Car(p.ID); !stays && p.Gap > 0 && scene.InPath(&p.Car) {
			if p.Gap = p.rear + p.Speed*dt - ego.Position; p.Gap <= 0 {
				r.cars = append(r.cars, p.Car)
			}
		}
	}
	scene.Cars = r.cars
	return scene
}

// carAt moves a car of the present row on to a time before the next. Its gap stays that from the row's ego.
func (r *sceneReplay) carAt(from *sim.Car, time float64) sim.Car {
	c, elapsed := *from, time-r.samples[r.index].time
	if elapsed <= tick {
		return c
	}
	row, next := &r.scenes[r.index], &r.scenes[min(r.index+1, len(r.scenes)-1)]
	to, stays := next.Car(c.ID)
	if !stays || next == row { // it holds its acceleration, down to rest
		if c.Speed += c.Accel * elapsed; c.Speed*from.Speed < 0 {
			c.Speed = 0
		}
		c.Gap += (from.Speed + c.Speed) / 2 * elapsed
		return c
	}
	span := next.Time - row.Time
	share, covered := elapsed/span, next.Ego.Position+to.Gap-row.Ego.Position-from.Gap
	c.Gap += from.Speed*elapsed + (covered-from.Speed*span)*share*share
	c.Speed += (to.Speed - c.Speed) * share
	c.Lateral += (to.Lateral - c.Lateral) * share
	c.LateralSpeed += (to.LateralSpeed - c.LateralSpeed) * share
	return c
}

// shift returns that of a car of the present row. One that joins the scene does so
// at its recorded gap: from the lead if it is beyond that, and else from the ego.
func (r *sceneReplay) shift(c *sim.Car, ego vehicle.State) float64 {
	row := &r.scenes[r.index]
	find := func(id int) int { return slices.IndexFunc(r.before, func(p placed) bool { return p.ID == id }) }
	if i := find(c.ID); i >= 0 {
		return r.before[i].shift
	}
	shift := ego.Position - row.Ego.Position
	if !row.HasLead || !row.InPath(c) || c.Gap < row.Lead.Gap {
		return shift
	}
	if i := find(row.Lead.ID); i >= 0 {
		return r.before[i].shift
	}
	return shift + extraRoom(r.cfg, ego, row.Ego.Speed, max(0, row.Lead.Speed))
}
