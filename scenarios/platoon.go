package scenarios

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/headway/headway/sim"
	"github.com/headway/headway/vehicle"
)

// A Platoon is how a line of cars fared behind one leader.
type Platoon struct {
	Name       string `json:"name"`
	Source     string `json:"source"`
	Collisions int    `json:"collisions"`
	// Amplification is the last car's swing over the leader's. It does not exist
	// behind a leader of constant speed.
	Amplification sim.Measure `json:"amplification"`
	LeaderSwing   float64     `json:"leader_swing_mps"`
	// Cars are the followers, from the front.
	Cars []Follower `json:"cars,omitempty"`
}

// A Follower is one car of a platoon.
type Follower struct {
	// Swing is its highest speed less its lowest.
	Swing float64 `json:"swing_mps"`
	sim.Result
}

// Platoon drives cars in line behind the case's leader. Each starts at the
// leader's speed and at the gap to keep. A collision ends the episode for that
// car and all behind it. [Runner.Trace] is shown each car, from the front, with
// positions measured from its own start.
func (r Runner) Platoon(c Case, cars int) (_ Platoon, err error) {
	w := worker{Runner: r}
	defer func() { err = errors.Join(err, w.close()) }()
	if err := w.prepare(c); err != nil {
		return Platoon{}, err
	}

	first := &lineUp{Traffic: c.Traffic()}
	if first.Start(&w.cfg); !first.hasLead {
		return Platoon{}, fmt.Errorf("%s starts on an empty road, and a platoon needs a leader", c.Name)
	}
	p := Platoon{Name: c.Name, Source: c.Source}
	var traffic sim.Traffic = first
	var ahead sim.Trace
	for i := range cars {
		// No car looks behind it, so each can drive the whole way before the next.
		if err := w.record(traffic, sim.EpisodeSeed(r.Seed, uint64(i))); err != nil {
			return Platoon{}, err
		}
		if i == 0 {
			p.LeaderSwing = swing(w.trace, func(row *sim.Row) (float64, bool) { return row.Lead.Speed, row.HasLead })
		}
		car := Follower{Result: w.trace.Result(), Swing: swing(w.trace, func(row *sim.Row) (float64, bool) { return row.Ego.Speed, true })}
		if p.Cars = append(p.Cars, car); car.Collision {
			p.Collisions++
		}
		p.Amplification = sim.Measure(car.Swing / p.LeaderSwing)
		if r.Trace != nil {
			if err := r.Trace(Outcome{Index: i, Name: fmt.Sprint("car ", i+1), Source: c.Source, Result: car.Result}, w.trace); err != nil {
				return Platoon{}, err
			}
		}
		ahead, w.trace = w.trace, ahead
		traffic = &wake{ahead: ahead}
	}
	return p, nil
}

// WorstPlatoon drives a platoon in each case of the set. It returns the case with
// the most collisions, or else the most amplification, and every result less its cars.
func (r Runner) WorstPlatoon(ctx context.Context, set Set, cars int) (worst Case, all []Platoon, err error) {
	var most Platoon
	for i := 0; i < set.Len && ctx.Err() == nil; i++ {
		c, err := set.Case(i)
		if errors.Is(err, ErrSkip) {
			continue
		} else if err != nil {
			return Case{}, nil, err
		}
		p, err := r.Platoon(c, cars)
		if err != nil {
			return Case{}, nil, err
		}
		if p.Cars = nil; len(all) == 0 || p.worseThan(most) {
			worst, most = c, p
		}
		all = append(all, p)
	}
	if len(all) == 0 && ctx.Err() == nil {
		return Case{}, nil, errAllSkipped
	}
	return worst, all, ctx.Err()
}

func (p Platoon) worseThan(q Platoon) bool {
	if p.Collisions != q.Collisions {
		return p.Collisions > q.Collisions
	}
	return p.Amplification.Exists() && (!q.Amplification.Exists() || p.Amplification > q.Amplification)
}

// swing returns the range of a speed over the rows that have it.
func swing(trace sim.Trace, speed func(*sim.Row) (float64, bool)) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for i := range trace {
		if v, ok := speed(&trace[i]); ok {
			low, high = min(low, v), max(high, v)
		}
	}
	return high - low
}

// lineUp is traffic with the ego moved to the lead's speed and the gap to keep.
type lineUp struct {
	sim.Traffic
	hasLead bool
	offset  float64 // m; where the traffic takes the ego to have started
}

func (l *lineUp) Start(cfg *sim.Config) vehicle.State {
	scene := l.Traffic.Scene(0, sim.Ego{State: l.Traffic.Start(cfg)})
	l.hasLead, l.offset = scene.HasLead, scene.Lead.Gap-cfg.Spacing.Gap(scene.Lead.Speed, scene.TimeGap)
	l.Traffic.Start(cfg)
	return vehicle.State{Speed: scene.Lead.Speed}
}

func (l *lineUp) Scene(time float64, ego sim.Ego) sim.Scene {
	ego.Position += l.offset
	return l.Traffic.Scene(time, ego)
}

func (l *lineUp) Err() error { return faultOf(l.Traffic) }

// A wake is the traffic behind a car that has driven already, with its driver's settings.
type wake struct {
	ahead sim.Trace
	next  int
}

func (w *wake) Start(*sim.Config) vehicle.State {
	w.next = 0
	return vehicle.State{Speed: w.ahead[0].Ego.Speed}
}

func (w *wake) Scene(_ float64, ego sim.Ego) sim.Scene {
	row := &w.ahead[w.next]
	w.next++
	scene := row.Scene
	scene.HasLead = true
	scene.Lead = sim.Lead{Gap: w.ahead[0].GapToKeep + row.Ego.Position - ego.Position, Speed: row.Ego.Speed, Accel: row.Ego.Accel}
	return scene
}
